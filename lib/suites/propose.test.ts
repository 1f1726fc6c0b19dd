import { expect, test } from 'vitest';
import { appendMessage } from '@/lib/conversation/append';
import { branchOf, newConversation, withSetup } from '@/lib/conversation/conversation';
import { requestBody } from '@/lib/conversation/setup';
import { storyOf } from '@/lib/conversation/story';
import { asLines, open } from '@/lib/formats/test-support';
import errors from '@/lib/lessons/examples/errors';
import { TestRunner } from '@/lib/loop/test-runner';
import { simulatorSource } from '@/lib/simulator';
import { toYaml } from './edit';
import { caseFromTurn, turnNear, variantFrom, withVariant, writtenSetupOf } from './propose';
import { readSuite } from './read';
import { emptyTable, layoutOfFile, recordOf, withRecords } from './table';
import { runSuite } from './run';

const opened = (file) => readSuite(toYaml(file));

async function runsOf(suite) {
  const runs = [];
  const { resultSources } = new TestRunner(newConversation(''));
  const host = {
    modelFor: (each) => simulatorSource(each),
    resultSources,
    onRun: (run) => void runs.push(run),
  };
  await runSuite(suite, { concurrency: 1, dollarLimit: 0 }, host, new AbortController().signal);
  return runs;
}

const call = (id, name, input) => ({ role: 'assistant', content: [{ type: 'tool_use', id, name, input }] });
const result = (tool_use_id, content, is_error?) => ({
  role: 'user',
  content: [{ type: 'tool_result', tool_use_id, content, is_error }],
});
const trace = [
  { role: 'user', content: 'Refund A-1.' },
  call('a', 'find', { id: 'a-1' }),
  result('a', 'No such order.', true),
  call('b', 'find', { id: 'A-1' }),
  result('b', [{ type: 'text', text: 'Late.' }]),
  call('c', 'refund', { id: 'A-1', reason: 'It did not come when it should have.' }),
  result('c', 'Done.'),
  { role: 'assistant', content: 'Refunded.' },
  { role: 'user', content: 'Thanks!' },
  { role: 'assistant', content: 'You are welcome.' },
].reduce((conversation, message) => appendMessage(conversation, message), newConversation('Trace'));

test('a trace without definitions gives a sound suite, which expects neither false steps nor prose', async () => {
  const { file } = await opened({
    ...writtenSetupOf(trace),
    cases: [1, 5, 9].map((turn) => caseFromTurn(trace, turn)),
  });
  expect(file.tools).toMatchObject([{ name: 'find' }, { name: 'refund' }]);
  expect(file.cases[0]).toEqual({
    name: 'Refund A-1.',
    prompt: 'Refund A-1.',
    expect: {
      calls: [
        { tool: 'find', input: { id: 'A-1' } },
        { tool: 'refund', input: { id: 'A-1' } },
      ],
    },
    mocks: {
      find: [
        { when: { id: 'a-1' }, result: 'No such order.', is_error: true },
        {
          when: [{ path: 'id', test: 'is', value: 'A-1' }],
          replies: [{ kind: 'fixed', output: { content: [{ type: 'text', text: 'Late.' }] } }],
        },
      ],
      refund: [{ when: { id: 'A-1' }, result: 'Done.' }],
    },
  });
  expect(file.cases[1].messages).toHaveLength(5);
  expect(file.cases[2]).toMatchObject({ prompt: 'Thanks!', expect: { calls: [], only: true } });
  expect([0, 3, 4, undefined].map((selected) => turnNear(trace, selected))).toEqual([1, 3, 5, 9]);
});

test("a transcript's tools are drafted, and one that the user switched off stays out", () => {
  const off = (name, more?) => ({
    key: name,
    definition: { name, input_schema: { type: 'object' }, ...more },
    enabled: false,
  });
  const tools = [off('find'), off('refund', { description: 'Pays back.' })];
  expect(writtenSetupOf(withSetup(trace, (setup) => ({ ...setup, tools }))).tools).toMatchObject([
    { name: 'find', input_schema: { properties: { id: { type: 'string' } } } },
  ]);
});

test('a case from a turn passes when the same happens again', async () => {
  const host = new TestRunner(errors('Errors'));
  await host.run();
  const { suite } = await opened({
    ...writtenSetupOf(host.conversation),
    cases: [caseFromTurn(host.conversation, 1)],
  });
  expect(await runsOf(suite)).toMatchObject([
    { status: 'passed', halt: { kind: 'ended' }, measures: { requests: 4 } },
  ]);
});

test('a variant sends what its branch would, and holds only what differs', async () => {
  const before = withSetup(errors('Errors'), (setup) => ({
    ...setup,
    params: { ...setup.params, system: 'Be brief.' },
  }));
  const after = withSetup(before, ({ params: { system, ...params }, tools: [first], ...setup }) => ({
    ...setup,
    params: { ...params, max_tokens: 9 },
    tools: [
      { ...first, definition: { ...first.definition, description: 'New.' } },
      { key: 'k', enabled: true, definition: { name: 'added', input_schema: { type: 'object' } } },
    ],
  }));
  const { file, loaded } = await opened({ ...writtenSetupOf(before), cases: [{ prompt: 'Hi' }] });
  const variant = variantFrom(writtenSetupOf(after), file, loaded);
  expect(variant.request).toEqual({ system: null, max_tokens: 9 });
  const { suite } = await opened(withVariant(file, 'new', variant));
  const sent = (conversation) => requestBody(branchOf(conversation).setup, []);
  expect([0, 1].map((index) => sent(suite.trialOf({ case: 0, variant: index }).start))).toEqual(
    [before, after].map(sent),
  );
});

test('results follow a case that moves, and are set aside where it has changed', async () => {
  const cases = ['A', 'B', 'C'].map((name) => ({ name, prompt: 'Hello' }));
  const ran = layoutOfFile(await opened({ cases }));
  const records = (await runsOf(ran.suite)).map((run, index) => recordOf(run, index, ran));
  const changed = [
    { name: 'New', prompt: 'Hello' },
    cases[2],
    { ...cases[0], prompt: 'Bye' },
    { ...cases[1], expect: { only: true } },
  ];
  const now = layoutOfFile(await opened({ cases: changed }));
  expect(withRecords(emptyTable(now.suite), now, records)[0]).toMatchObject([
    undefined,
    { changed: undefined, tally: { passed: 1 } },
    { changed: 'sent', tally: { passed: 0 } },
    { changed: 'expected', tally: { passed: 0 } },
  ]);
});

test('a case from a trimmed log has the results and the history that the model saw', async () => {
  const ids = ['a', 'b', 'c', 'd'];
  const sent = (length) => [
    { role: 'user', content: 'Look.' },
    ...ids
      .slice(0, length)
      .flatMap((id, index) => [call(id, 'find', { id }), result(id, index === length - 1 ? id : 'Trimmed.')]),
  ];
  const log = [0, 1, 2, 3, 4].map((length) => ({
    request: { model: 'claude-x', max_tokens: 9, messages: sent(length) },
    response: {
      type: 'message',
      ...(ids[length]
        ? call(ids[length], 'find', { id: ids[length] })
        : { role: 'assistant', content: [{ type: 'text', text: 'Done.' }] }),
    },
  }));
  const [conversation] = (await open(asLines(log))).conversations;
  expect(storyOf(conversation).chapters).toHaveLength(4);
  expect(caseFromTurn(conversation, 1).mocks).toEqual({
    find: ids.map((id) => ({ when: { id }, result: id })),
  });
  expect(caseFromTurn(conversation, 5).messages).toEqual(sent(2));
});
