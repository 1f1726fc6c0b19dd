import { expect, test } from 'vitest';
import { appendExchange, appendMessage } from '@/lib/conversation/append';
import { branchLines, nearestBranches } from '@/lib/conversation/branch-tree';
import { fork, forkWithMessages } from '@/lib/conversation/branches';
import { branchOf, newConversation } from '@/lib/conversation/conversation';
import { withDeleted } from '@/lib/conversation/deleted-branches';
import { historyOf } from '@/lib/conversation/history';
import { merge } from '@/lib/conversation/merge';
import { toLoopstepFile } from './loopstep';
import { readConversations } from './read';

const user = (content) => ({ role: 'user', content });
function round(conversation, prompt, text, stop_reason = 'end_turn') {
  const response = { role: 'assistant', content: [{ type: 'text', text }], stop_reason };
  return appendExchange(appendMessage(conversation, user(prompt)), 'api', branchOf(conversation).setup, {
    response,
  });
}
async function reopened(conversation) {
  const blob = new Blob([toLoopstepFile(conversation)]);
  return (await readConversations([{ name: 'file', blob }])).conversations[0];
}
const messagesOf = (conversation) => historyOf(conversation).messages;

const main = round(newConversation('Three'), 'Hello', 'Hi');
const middle = round(round(fork(main, 2), 'Shared', 'Yes'), 'PRIVATE', 'PRIVATE too');
const last = round(fork(middle, 4), 'Other', 'No');

test('a deleted branch leaves the lists, and those made from it move up', () => {
  const deleted = withDeleted(last, 1, true);
  expect(branchLines(deleted)).toEqual([
    { id: 0, depth: 0 },
    { id: 2, depth: 1 },
  ]);
  expect(nearestBranches(deleted)).toEqual([2, 0]);
  expect(withDeleted(deleted, 1, false)).toEqual(last);
});

test('deleting the current branch moves to the nearest, and the only one stays', () => {
  const one = withDeleted(withDeleted(last, 1, true), 2, true);
  expect(one.current).toBe(0);
  expect(() => withDeleted(one, 0, true)).toThrow('only branch');
});

test("a deletion joins another tab's work", () => {
  const theirs = round(last, 'More', 'Sure');
  expect(merge(last, withDeleted(last, 1, true), theirs)).toEqual(withDeleted(theirs, 1, true));
});

test('a file holds nothing that only a deleted branch had', async () => {
  const deleted = withDeleted(last, 1, true);
  expect(toLoopstepFile(deleted)).not.toMatch(/PRIVATE|deleted/);
  const opened = await reopened(deleted);
  expect(opened.branches.map(({ parent }) => parent)).toEqual([undefined, 0]);
  expect(messagesOf(opened)).toEqual(messagesOf(last));
  expect(opened.tree.exchanges).toHaveLength(3);
});

test('an edit keeps its responses when the original is deleted', async () => {
  const original = round(newConversation('Edited'), 'PRIVATE', 'Cut', 'max_tokens');
  const edited = forkWithMessages(original, messagesOf(original).with(0, user('Public')));
  const deleted = withDeleted(edited, 0, true);
  expect(toLoopstepFile(deleted)).not.toContain('PRIVATE');
  const opened = await reopened(deleted);
  expect(messagesOf(opened)).toEqual(messagesOf(edited));
  expect(opened.tree.exchanges).toMatchObject([
    { reply: 1, inferred: true, response: { stop_reason: 'max_tokens' } },
  ]);
});
