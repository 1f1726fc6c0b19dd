import { expect, test } from 'vitest';
import { forkWithMessages } from '@/lib/conversation/branches';
import { withSetup } from '@/lib/conversation/conversation';
import { newTool, withTool } from '@/lib/conversation/setup';
import { definition, example } from '@/lib/lessons/examples/build';
import { GET_WEATHER } from '@/lib/lessons/examples/tools';
import { TestRunner } from '@/lib/loop/test-runner';

const SCRIPTED = 'Take an umbrella.';

function scripted(expectation = { returns: { sky: 'rain' } }) {
  const moves = [
    { calls: [{ name: 'get_weather', input: { city: 'Oslo' }, ...expectation }] },
    { say: SCRIPTED },
  ];
  return new TestRunner(
    example({ title: '', prompt: 'Weather in Oslo?', tools: [newTool(GET_WEATHER)], moves }),
  );
}

test.each([
  [{ returns: { sky: 'rain' } }, { content: '{ "sky": "rain" }' }, true],
  [{ returns: { sky: 'rain' } }, { content: '{ "sky": "clear" }' }, false],
  [{ includes: 'rain' }, { content: 'Heavy rain' }, true],
  [{ includes: 'rain' }, { content: 'Sun' }, false],
  [{}, { content: 'No such city', isError: true }, false],
  [{ fails: true }, { content: 'Sun' }, false],
])('a script that relies on %j, given %j, holds: %s', async (expectation, output, holds) => {
  const host = scripted(expectation);
  await host.runAnswering(() => output);
  expect(host.text === SCRIPTED).toBe(holds);
  expect(host.response.stop_reason).toBe('end_turn');
});

test('a changed prompt is improvised', async () => {
  const host = scripted();
  host.update((conversation) =>
    forkWithMessages(conversation, [{ role: 'user', content: 'Weather in Rome?' }]),
  );
  await host.step();
  expect(host.calls[0].block.input).toEqual({ city: 'Rome' });
});

test('a changed schema is improvised', async () => {
  const host = scripted();
  const change = { definition: definition('get_weather', '', { place: '' }) };
  host.update((conversation) =>
    withSetup(conversation, (setup) => withTool(setup, setup.tools[0].key, change)),
  );
  await host.step();
  expect(host.calls[0].block.input).toEqual({ place: 'Oslo' });
});
