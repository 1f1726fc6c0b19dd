import { expect, test } from 'vitest';
import { newTool } from '@/lib/conversation/setup';
import { example, webSearch } from '@/lib/lessons/examples/build';
import { GET_WEATHER } from '@/lib/lessons/examples/tools';
import { TestRunner } from '@/lib/loop/test-runner';
import { SCENARIOS } from './scenarios';

const strict = {
  ...GET_WEATHER,
  strict: true,
  input_schema: { ...GET_WEATHER.input_schema, additionalProperties: false },
};
const EVERY_KIND = [
  newTool(strict),
  newTool({ ...GET_WEATHER, name: 'get_tides', allowed_callers: ['code_execution_20260120'] }),
  webSearch(),
  newTool({ type: 'code_execution_20260120', name: 'code_execution' }),
];

async function play(
  next,
  tools = EVERY_KIND,
  params = { model: 'claude-sonnet-4-6', stop_sequences: ['END'] },
) {
  const conversation = example({ title: '', prompt: 'Weather in Oslo?', tools, params });
  const host = new TestRunner({ ...conversation, simulation: { next } });
  await host.step();
  return host;
}

const stops = (stop_reason, ...types) => ({
  response: { stop_reason, content: types.map((type) => ({ type })) },
});

const EXPECTED = {
  parallel_calls: stops('tool_use', 'text', 'tool_use', 'tool_use'),
  server_tool: stops('tool_use', 'text', 'server_tool_use', 'web_search_tool_result', 'text', 'tool_use'),
  pause_turn: stops('pause_turn', 'text', 'server_tool_use'),
  mixed_turn: stops('tool_use', 'text', 'tool_use', 'server_tool_use'),
  programmatic_call: stops('tool_use', 'text', 'server_tool_use', 'tool_use'),
  broken_json: { ...stops('tool_use', 'text', 'tool_use'), fragments: { 1: '{"city":"Oslo",}' } },
  max_tokens: { ...stops('max_tokens', 'text', 'tool_use'), fragments: { 1: '{"city":"O' } },
  empty_turn: stops('end_turn'),
  stop_sequence: { response: { stop_reason: 'stop_sequence', stop_sequence: 'END' } },
  refusal: stops('refusal', 'text'),
  model_context_window_exceeded: stops('model_context_window_exceeded', 'text'),
  schema_enforcement_failed: stops('schema_enforcement_failed', 'text', 'tool_use'),
  compaction: stops('compaction', 'compaction'),
  server_timeout: stops('server_timeout', 'text'),
  rate_limit: { failure: { status: 429, type: 'rate_limit_error', retryAfterSeconds: 5 } },
  overloaded: { failure: { status: 529, type: 'overloaded_error' } },
  stream_error: { failure: { type: 'overloaded_error' }, response: { role: 'assistant' } },
  stream_dropped: { failure: { type: 'stream_cut' }, response: { role: 'assistant' } },
};

test.each(Object.keys(SCENARIOS))('plays %s', async (scenario) => {
  const { exchange, response } = await play(scenario);
  expect({ ...exchange, response }).toMatchObject(EXPECTED[scenario]);
});

test.each(['max_tokens', 'broken_json'])(
  '%s strikes the call, and not the thinking before it',
  async (scenario) => {
    const { exchange, response } = await play(scenario, EVERY_KIND, {});
    expect(response.content.map(({ type }) => type)).toEqual(['thinking', 'text', 'tool_use']);
    expect(Object.keys(exchange.fragments)).toEqual(['2']);
  },
);

test('broken JSON is followed by the call as it should have been', async () => {
  const host = await play('broken_json');
  await host.run();
  expect(host.calls.map(({ block }) => block.input)).toEqual([{}, { city: 'Oslo' }]);
});

test('parallel calls to a single tool differ in their input', async () => {
  const { calls } = await play('parallel_calls', [newTool(GET_WEATHER)]);
  expect(calls.map(({ block }) => block.input.city)).toEqual(['Oslo', 'Tokyo']);
});

test.each([
  ['server_tool', 'add a server tool'],
  ['mixed_turn', 'add a server tool'],
  ['programmatic_call', 'allowed_callers'],
  ['schema_enforcement_failed', '"strict": true'],
  ['stop_sequence', 'add `stop_sequences`'],
])('says what %s lacks', async (scenario, remedy) => {
  const { exchange } = await play(scenario, [newTool(GET_WEATHER)], {});
  expect(exchange.failure.message).toContain(remedy);
});
