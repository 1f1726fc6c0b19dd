import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { appendMessage } from '@/lib/conversation/append';
import { fork } from '@/lib/conversation/branches';
import { newConversation, withBranch } from '@/lib/conversation/conversation';
import { historyOf } from '@/lib/conversation/history';
import { BLANK_SETUP } from '@/lib/conversation/setup';
import { applyChanges, toolStateAt } from '@/lib/conversation/tool-state';
import { exchange, logged } from '@/lib/profile/test-runs';
import { Pairing } from '@/lib/protocol/pairing';
import { schemaMismatches } from '@/lib/protocol/schema';
import { inferSchema } from '@/lib/authoring/infer-schema';
import { FAULTS, withFault } from './faults';
import { mocksFromRun, mocksFromTrace } from './from-trace';
import { mockSource } from './mock';

const recorded = [
  [{ id: 1 }, { content: 'busy', isError: true }],
  [{ id: 1, full: true }, { content: [{ type: 'text', text: 'all of it' }] }],
  [{ id: 1 }, { content: 'found' }],
  [{}, { content: 'nothing' }],
];
const trace = (calls, fields = {}) =>
  new Pairing(
    calls.flatMap(([input, { content, isError }], n) => [
      { role: 'assistant', content: [{ type: 'tool_use', id: `t${n}`, name: 'find', input, ...fields }] },
      { role: 'user', content: [{ type: 'tool_result', tool_use_id: `t${n}`, content, is_error: isError }] },
    ]),
  );

async function outputs(tool, inputs, state = {}) {
  const seen = [];
  for (const input of inputs) {
    const result = await mockSource(tool, vi.fn())(
      { id: 't', name: 'find', input },
      state,
      new AbortController().signal,
    );
    state = applyChanges(state, [result?.changes]);
    seen.push(result?.output);
  }
  return seen;
}

test('the mocks give the recorded results again, and leave other inputs to the user', async () => {
  const { setup, rules, drafted } = mocksFromTrace(BLANK_SETUP, trace(recorded));
  expect({ rules, drafted }).toEqual({ rules: 3, drafted: 1 });
  expect(setup.tools[0].definition.input_schema).toEqual({
    type: 'object',
    properties: { id: { type: 'integer' }, full: { type: 'boolean' } },
  });
  expect(await outputs(setup.tools[0], [...recorded.map(([input]) => input), { id: 2 }])).toEqual([
    ...recorded.map(([, output]) => output),
    undefined,
  ]);
});

test.each([
  [2, 'busy'],
  [3, 'found'],
  [9, 'found'],
])('a fork after %i messages takes a sequence up where the trace had come to', async (length, content) => {
  const messages = [
    { role: 'user', content: 'Find it.' },
    ...trace(recorded).entries.map(({ message }) => message),
  ];
  const traced = messages.reduce((all, message) => appendMessage(all, message), newConversation(''));
  const { setup, edits } = mocksFromTrace(BLANK_SETUP, historyOf(traced).pairing);
  const state = toolStateAt(fork(withBranch(traced, { setup, edits }), length));
  expect(await outputs(setup.tools[0], [{ id: 1 }], state)).toMatchObject([{ content }]);
});

test('making them twice adds nothing', () => {
  const { setup } = mocksFromTrace(mocksFromTrace(BLANK_SETUP, trace(recorded)).setup, trace(recorded));
  expect(setup.tools.map((tool) => tool.source.rules.length)).toEqual([3]);
});

test("a toolset's calls draft the toolset", () => {
  const [tool] = mocksFromTrace(BLANK_SETUP, trace(recorded, { toolset_name: 'browser' })).setup.tools;
  expect(tool.definition).toEqual({ type: 'browser_toolset_20260801' });
  expect(tool.source.rules[0].member).toBe('find');
});

test('a fault hits the next calls, and then the rules answer', async () => {
  const [tool] = mocksFromTrace(BLANK_SETUP, trace(recorded)).setup.tools;
  const seen = await outputs({ ...tool, source: withFault(tool, FAULTS.twice) }, [{}, {}, {}]);
  expect(seen.map((output) => output.isError ?? output.content)).toEqual([true, true, 'nothing']);
});

test('every example fits the schema inferred from them all', () => {
  const value = fc.jsonValue({ maxDepth: 3, stringUnit: fc.constantFrom('a', 'b') });
  fc.assert(
    fc.property(fc.array(value), (examples) => {
      const schema = inferSchema(examples);
      expect(examples.flatMap((example) => schemaMismatches(schema, example))).toEqual([]);
    }),
    { seed: 1 },
  );
});

test('a run gives the results that its client trimmed away or cleared, and a sequence goes on from its chapter', async () => {
  const ask = { role: 'user', content: 'Go' };
  const [a, aBusy, b, bFull, c, cFound, d] = trace(recorded).messages;
  const cleared = { ...bFull, content: [{ ...bFull.content[0], content: 'cleared' }] };
  const run = logged([
    exchange([ask], a, []),
    exchange([ask, a, aBusy], b, []),
    exchange([ask, a, aBusy, b, bFull], c, []),
    exchange([ask, b, cleared, c, cFound], d, []),
  ]);
  const { setup, edits } = mocksFromRun(run);
  const inputs = recorded.slice(0, 3).map(([input]) => input);
  expect(await outputs(setup.tools[0], inputs)).toEqual(recorded.slice(0, 3).map(([, output]) => output));
  const next = (conversation, made) =>
    outputs(
      made.setup.tools[0],
      [{ id: 1 }],
      toolStateAt(withBranch(conversation, { edits: made.edits }), 1),
    );
  expect(await next(run, { setup, edits })).toEqual([{ content: 'found' }]);
  const first = { ...run, current: 0 };
  expect(await next(first, mocksFromRun(first))).toEqual([{ content: 'busy', isError: true }]);
});

test("another history's results serve only for the inputs that the first lacks", async () => {
  const other = trace([[{ id: 1 }, { content: 'theirs' }], recorded[1]]);
  const { setup } = mocksFromTrace(BLANK_SETUP, trace([recorded[2]]), { others: [other] });
  expect(await outputs(setup.tools[0], [{ id: 1 }, { id: 1 }, recorded[1][0]])).toEqual(
    [recorded[2], recorded[2], recorded[1]].map(([, output]) => output),
  );
});
