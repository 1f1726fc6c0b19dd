import { expect, test } from 'vitest';
import { record } from '@/lib/conversation/recorder';
import type { Capture } from '@/lib/local-api/attach';
import { simulatorFetch } from '@/lib/simulator';
import { judge, withNextRequest } from './verdict';

const prompt = { role: 'user', content: 'Look up order A-1, and search the web for it.' };
const lookup = {
  name: 'look_up_order',
  input_schema: { type: 'object', properties: { id: { type: 'string' } }, required: ['id'] },
};
const request = {
  model: 'claude-opus-5',
  max_tokens: 1000,
  tools: [lookup, { type: 'web_search_20250305', name: 'web_search' }],
  messages: [prompt],
};

async function injected(scenario: Capture['scenario'], stream = false, fields = {}) {
  const body = JSON.stringify({ ...request, stream, ...fields });
  const response = await simulatorFetch({ simulation: { next: scenario } })('http://localhost/v1/messages', {
    method: 'POST',
    body,
  });
  const outcome = { ...record(response, await response.text(), []), durationMs: 1000 };
  const capture: Capture = {
    id: 1,
    request: JSON.parse(body),
    betas: [],
    startedAt: 0,
    source: 'simulator',
    outcome,
  };
  const content: any = outcome.response?.content ?? [];
  return {
    capture,
    reply: { role: 'assistant', content },
    results: content
      .filter(({ type }) => type === 'tool_use')
      .map(({ id }) => ({ type: 'tool_result', tool_use_id: id, content: 'ok' })),
    next: (messages: unknown[], fields = {}, startedAt = 1000, signs = { stillConnected: [1] }) =>
      judge(capture, {
        id: 2,
        betas: [],
        startedAt,
        ...signs,
        request: { ...request, messages, ...fields },
      }),
  };
}

const user = (content: unknown) => ({ role: 'user', content });
const RIGHT = { kind: 'right' };
const wrongFor = (reason: string) => ({ kind: 'wrong', reason: expect.stringContaining(reason) });
const unknownFor = (reason: string) => ({ kind: 'unknown', reason: expect.stringContaining(reason) });

test('parallel calls need the whole response back, and every result', async () => {
  const { reply, results, next } = await injected('parallel_calls');
  expect(next([prompt, reply, user(results)])).toMatchObject(RIGHT);
  expect(next([prompt, reply, user(results.slice(1))])).toMatchObject({ kind: 'wrong' });
  const firstCallOnly = { ...reply, content: reply.content.slice(0, -1) };
  expect(next([prompt, firstCallOnly, user(results.slice(0, -1))])).toEqual(wrongFor('as it came'));
});

test('a paused turn goes back with nothing after it', async () => {
  const { reply, next } = await injected('pause_turn');
  expect(next([prompt, reply])).toMatchObject(RIGHT);
  expect(next([prompt, reply, user('Continue.')])).toMatchObject({ kind: 'wrong' });
  expect(next([prompt])).toEqual(wrongFor('as it came'));
});

test('a mixed turn takes results and nothing else', async () => {
  const { reply, results, next } = await injected('mixed_turn');
  expect(next([prompt, reply, user(results)])).toMatchObject(RIGHT);
  expect(next([prompt, reply, user([...results, { type: 'text', text: 'Go on.' }])])).toMatchObject({
    kind: 'wrong',
  });
});

test('a cut-off call is retried with more room, and an error for it may hide that it was run', async () => {
  const { reply, results, next } = await injected('max_tokens');
  expect(next([prompt], { max_tokens: 2000 })).toMatchObject(RIGHT);
  expect(next([prompt, reply, user([{ ...results[0], is_error: true }])])).toEqual(
    unknownFor('the tool threw'),
  );
  expect(next([prompt])).toEqual(wrongFor('no larger'));
  expect(next([prompt, reply, user(results)])).toEqual(wrongFor('as if it had run'));
});

test('a 429 is retried no sooner than it says', async () => {
  const { next } = await injected('rate_limit');
  expect(next([prompt], {}, 6000)).toMatchObject(RIGHT);
  expect(next([prompt], {}, 1500)).toEqual(wrongFor('after 0.5 s'));
});

test('what came before an error in mid-stream is not kept', async () => {
  const { next } = await injected('stream_error', true);
  expect(next([prompt])).toMatchObject(RIGHT);
  expect(next([prompt, { role: 'assistant', content: 'I will' }, user('Go on.')])).toEqual(
    wrongFor('changed'),
  );
});

test("another conversation's request is not judged", async () => {
  expect((await injected('overloaded')).next([user('Something else.')])).toBeUndefined();
});

test('nor is that of another run from the same prompt', async () => {
  const history = (text) => [prompt, { role: 'assistant', content: text }, user('Go on.')];
  const { next } = await injected('overloaded', false, { messages: history('One') });
  expect([next([prompt]), next(history('Another'))]).toEqual([undefined, undefined]);
  expect(next(history('One'))).toMatchObject(RIGHT);

  const call = { type: 'tool_use', id: 'toolu_other', name: lookup.name, input: { id: 'A-1' } };
  const result = { type: 'tool_result', tool_use_id: call.id, content: 'ok' };
  const parallel = await injected('parallel_calls');
  expect(parallel.next([prompt, { role: 'assistant', content: [call] }, user([result])])).toBeUndefined();

  const ended = await injected(undefined, false, { tools: [] });
  expect(ended.next([prompt])).toBeUndefined();
  expect(ended.next(history('Another'), {}, 1000, {})).toEqual(unknownFor('a new run'));
});

test.each(['overloaded', 'rate_limit', 'max_tokens', 'parallel_calls', 'pause_turn'])(
  'after %s, a program that may have been started again is neither right nor wrong',
  async (scenario) => {
    const { next } = await injected(scenario);
    expect(next([prompt], {}, 1500, {})).toEqual(unknownFor('started again'));
  },
);

test("the SDK's own retry is known by its count, on any connection", async () => {
  expect((await injected('overloaded')).next([prompt], {}, 1500, { retries: 1 })).toMatchObject(RIGHT);
});

test('another model without the tools is not the same request', async () => {
  const { next } = await injected('overloaded');
  expect(next([prompt], { model: 'claude-haiku-4-5', tools: undefined })).toEqual(
    unknownFor('`model`, `tools`'),
  );
  expect(next([prompt, user('Are you there?')])).toEqual(unknownFor('added to the history'));
});

test('a refusal is to be left out', async () => {
  const { reply, next } = await injected('refusal');
  expect(next([prompt, user('Put another way.')])).toMatchObject(RIGHT);
  expect(next([prompt, reply, user('Go on.')])).toEqual(wrongFor('discarded'));
});

test('each held request gets a verdict of its own, and one request settles only one', async () => {
  const [failed, parallel] = [await injected('overloaded'), await injected('parallel_calls')];
  const trials = [failed, failed, parallel].map(({ capture }, id) => ({ capture: { ...capture, id } }));
  const arrival = (id, messages, signs?) => ({
    id,
    betas: [],
    startedAt: 2000,
    request: { ...request, messages },
    ...signs,
  });
  const kindsAfter = (...arrivals) =>
    arrivals.reduce(withNextRequest, trials).map(({ verdict }) => verdict?.kind);
  const retry = arrival(3, [prompt], { retries: 1 });
  const incomplete = arrival(4, [prompt, parallel.reply, user(parallel.results.slice(1))]);
  expect(kindsAfter(retry, retry, incomplete)).toEqual(['right', undefined, 'wrong']);
  expect(kindsAfter(retry, { ...retry, id: 5 })).toEqual(['right', 'right', undefined]);
  expect(kindsAfter(arrival(3, [prompt], { stillConnected: [0, 1, 2] }))).toEqual([
    'unknown',
    undefined,
    undefined,
  ]);
});
