import { expect, test } from 'vitest';
import { appendExchange, appendMessage } from './append';
import { branchOf, newConversation, withBranch } from './conversation';
import { withDeleted, withoutDeletedBranches } from './deleted-branches';
import { forkWithEdit } from './edit';
import { withNote } from './notes';
import { onlyCurrentRun } from './only-run';
import { runOf } from './run';
import { BLANK_SETUP } from './setup';

const user = (content) => ({ role: 'user', content });
const asked = (conversation, text) => appendMessage(conversation, user(text));
const answered = (conversation, content, source = 'recording') =>
  appendExchange(conversation, source, BLANK_SETUP, { response: { content } });
const failed = (conversation) =>
  appendExchange(conversation, 'recording', BLANK_SETUP, { failure: { type: 'api_error', message: 'Busy' } });
const begun = (conversation, branch) => ({
  ...conversation,
  branches: [...conversation.branches, { head: null, setup: BLANK_SETUP, parent: 0, ...branch }],
  current: conversation.branches.length,
});
const call = (task) => [{ type: 'tool_use', id: 'toolu_1', name: 'agent', input: { task } }];
const edited = (conversation, index, message) =>
  forkWithEdit({ ...conversation, current: 0 }, { index, message, keepsLater: true });
const names = ({ branches }) => branches.map(({ name }) => name);

const main = answered(failed(asked(newConversation('Pay with 4111'), 'Pay with 4111')), call('Check 5500'));
const helped = answered(asked(begun(main, { name: 'Helper', startedBy: 'toolu_1' }), 'Check 5500'), 'Done');
const trace = answered(asked(begun(helped, { name: 'after compaction 1' }), 'Summary of 4111'), 'Paid');

test("a program's run keeps its retries, rewrites and sub-agents, and no branch of the user's", () => {
  const tried = withBranch(edited(trace, 0, user('Try 3782')), { prompt: 'And 3782' });
  const run = onlyCurrentRun({ ...tried, current: 2 });
  expect(names(run)).toEqual(['main', 'Helper', 'after compaction 1']);
  expect(runOf(run).requests).toHaveLength(4);
  expect(JSON.stringify(run)).not.toContain('3782');
});

test('what was edited out is in no row, note or title', () => {
  const noted = withNote(trace, 'note', { text: 'On 4111', pins: [{ exchange: 0 }] });
  const run = onlyCurrentRun(edited(noted, 0, user('Pay by card')));
  expect(JSON.stringify({ ...run, id: '', createdAt: 0 })).not.toContain('4111');
  expect(run.title).toBe('Pay by card');
  expect(names(run)).toEqual([branchOf(run).name, 'Helper']);
  expect(runOf(run).subAgents).toHaveLength(1);
});

test('an earlier edit stays behind, also once the recorded branch has been deleted', () => {
  const first = edited(main, 0, user('Pay by 4111'));
  const second = forkWithEdit(first, { index: 0, message: user('Pay by card'), keepsLater: true });
  const run = onlyCurrentRun(withoutDeletedBranches(withDeleted(second, 0, true)));
  expect(JSON.stringify(run.tree)).not.toContain('4111');
  expect(run.title).toBe('Pay by card');
});

test('a sub-agent goes with the call that started it', () => {
  const run = onlyCurrentRun(edited(trace, 1, { role: 'assistant', content: call('Check it') }));
  expect(JSON.stringify(run.tree)).not.toContain('5500');
});

test('a message that lies on no branch is left out', () => {
  const takenBack = withBranch(asked(main, 'Also 3782'), { head: branchOf(main).head });
  expect(onlyCurrentRun(takenBack).tree.messages).toEqual(main.tree.messages);
});
