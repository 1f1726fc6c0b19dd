import { expect, test } from 'vitest';
import { withSetup } from '@/lib/conversation/conversation';
import errors from '@/lib/lessons/examples/errors';
import { TestRunner } from '@/lib/loop/test-runner';
import { sendRequest } from '@/lib/model/client';
import { simulatorSource } from '.';
import { SCENARIOS } from './scenarios';

/** As another program reaches it. */
function overText(conversation) {
  const source = simulatorSource(conversation);
  return { ...source, fetch: (url, init) => source.fetch(url, init) };
}

const cached = (setup) => ({
  ...setup,
  params: { ...setup.params, system: 'Be brief. '.repeat(2000), cache_control: { type: 'ephemeral' } },
});

test.each([undefined, ...Object.keys(SCENARIOS)])(
  'the same bytes come back as over text: %s',
  async (next) => {
    const start = withSetup(errors('Errors'), cached);
    const [direct, sent] = await Promise.all(
      [simulatorSource, overText].map(async (modelFor) => {
        const runner = new TestRunner({ ...start, simulation: { ...start.simulation, next } }, modelFor);
        await runner.run();
        return runner.conversation.tree.exchanges.map(({ sse, failure, requestId }) => [
          sse,
          failure,
          requestId,
        ]);
      }),
    );
    expect(direct).not.toEqual([]);
    expect(direct).toEqual(sent);
  },
);

test('a field that is unset counts for nothing, as if it had been written out', async () => {
  const content = [{ type: 'text', text: 'Hello', citations: undefined }];
  const body = { model: 'claude-haiku-4-5', max_tokens: 99, messages: [{ role: 'user', content }] };
  const [direct, sent] = await Promise.all(
    [simulatorSource(), overText({})].map((source) => sendRequest(source, { body })),
  );
  expect(direct.response.usage.input_tokens).toBeGreaterThan(0);
  expect(direct.response).toEqual(sent.response);
});
