import { expect, test } from 'vitest';
import { readConversations } from '@/lib/formats/read';
import { checkConversation } from './conversation';
import { assistant, call, exampleBody, QUESTION, result, tool, user } from './examples';
import { dotted } from './path';

const text = (value) => ({ type: 'text', text: value });
const logged = (request, content, stop_reason = 'end_turn', usage = {}) => ({
  request: exampleBody(request),
  response: { type: 'message', role: 'assistant', content, stop_reason, usage },
});

async function findingsIn(...lines) {
  const blob = new Blob([lines.map((line) => JSON.stringify(line)).join('\n')]);
  const { conversations } = await readConversations([{ name: 'log.jsonl', blob }]);
  return conversations.flatMap((conversation) => checkConversation(conversation));
}
const placesIn = async (...lines) =>
  (await findingsIn(...lines)).map(({ rule, path }) => `${rule} ${dotted(path)}`);

const ANSWERED = [QUESTION, assistant(call()), user(result())];

test('a call that was cut off is not blamed on its schema', async () => {
  expect(await placesIn(logged({}, [call({ input: {} })], 'max_tokens'))).toEqual([
    'cut-off-call messages.1.content.0',
  ]);
  expect(await placesIn(logged({}, [call(), text('And')], 'max_tokens'))).toEqual([]);
});

test('`tool_use` without a call', async () => {
  expect(await placesIn(logged({}, [text('One moment.')], 'tool_use'))).toEqual([
    'stop-without-call messages.1',
  ]);
});

test('an empty response after results names text that followed them', async () => {
  expect(await placesIn(logged({ messages: ANSWERED }, []))).toEqual(['empty-response messages.3']);
  expect(
    await findingsIn(logged({ messages: ANSWERED.with(2, user(result(), 'Go on.')) }, [])),
  ).toMatchObject([{ cause: expect.stringContaining('Text was added') }]);
});

test.each([
  ['kept', ['a', 'b'], ['a', 'b'], []],
  ['made afresh', ['c', 'd'], ['c', 'd'], ['changed-ids messages.2.content.0']],
  ['swapped', ['a', 'b'], ['b', 'a'], ['changed-ids messages.2.content.0']],
])('ids that are %s', async (_, callIds, resultIds, expected) => {
  const history = (calls, results) => [
    QUESTION,
    assistant(...calls.map((id, index) => call({ id, input: { city: `City ${index}` } }))),
    user(...results.map((tool_use_id, index) => result({ tool_use_id, content: `${index} °C` }))),
  ];
  const first = logged({ messages: history(['a', 'b'], ['a', 'b']) }, [text('Cold.')]);
  const second = logged({ messages: [...history(callIds, resultIds), assistant('Cold.'), user('Thanks.')] }, [
    text('Bye.'),
  ]);
  expect(await placesIn(first, second)).toEqual(expected);
});

test('ids that are made afresh for every request of a loop', async () => {
  const turn = (step, id) => call({ id, input: { city: `City ${step}` } });
  const history = (length) =>
    Array.from({ length }, (_, step) => [
      assistant(turn(step, `own_${length}_${step}`)),
      user(result({ tool_use_id: `own_${length}_${step}`, content: `${step} °C` })),
    ]).flat();
  const log = [0, 1, 2].map((step) =>
    logged({ messages: [QUESTION, ...history(step)] }, [turn(step, `toolu_${step}`)], 'tool_use'),
  );
  expect(await placesIn(...log)).toEqual(['changed-ids messages.2.content.0']);
});

const TIDES = tool({ name: 'tides', description: 'Lists the hours of high and low water at a harbour.' });
const CACHED = { tools: [tool(), TIDES], system: 'It is 9:00.', cache_control: { type: 'ephemeral' } };

test.each([
  [{ tools: [TIDES, tool()] }, 'tools.0', 'changed order'],
  [{ system: 'It is 9:01.' }, 'system.0', 'first differs'],
  [{ cache_control: undefined }, 'messages.3', 'no `cache_control`'],
])('a lost cache is traced to its cause: %#', async (change, place, words) => {
  const findings = await findingsIn(
    logged(CACHED, [call()], 'tool_use', { cache_creation_input_tokens: 5000 }),
    logged({ ...CACHED, ...change, messages: ANSWERED }, [text('Rain.')], 'end_turn', { input_tokens: 5100 }),
  );
  expect(findings.map(({ path, message }) => [dotted(path), message])).toEqual([
    [place, expect.stringContaining(words)],
  ]);
});
