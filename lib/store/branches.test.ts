import 'fake-indexeddb/auto';
import { expect, test } from 'vitest';
import { fork } from '@/lib/conversation/branches';
import { applyUpdate, TreeBuilder } from '@/lib/conversation/builder';
import { ExchangeLog } from '@/lib/conversation/builder/log';
import { withoutDeletedBranches } from '@/lib/conversation/deleted-branches';
import { historyOf } from '@/lib/conversation/history';
import { deletedStories, storiesIn } from '@/lib/conversation/story';
import { deleteBranch, restoreBranch } from './branches';
import { selectedExchange } from './exchanges';
import { useNotices } from './notices';
import { currentConversation, useWorkbench } from './workbench';

const GO = { role: 'user', content: 'Go' };
const call = (n) => ({
  role: 'assistant',
  content: [{ type: 'tool_use', id: `t${n}`, name: 'f', input: {} }],
});
const round = (n) => [call(n), { role: 'user', content: [{ type: 'tool_result', tool_use_id: `t${n}` }] }];

/** A client that keeps its last two rounds, which makes three chapters. */
function trimmedLog() {
  const [log, builder] = [new ExchangeLog(), new TreeBuilder('log')];
  for (const [n, kept] of [[], [0], [0, 1], [1, 2], [2, 3]].entries())
    log.add(
      structuredClone({ request: { messages: [GO, ...kept.flatMap(round)] }, response: call(n) }),
      () => builder,
    );
  return applyUpdate(undefined, builder.takeUpdate());
}

const chapters = () => storiesIn(currentConversation()).map((story) => story.chapters);

test.each([0, 1, 2, 3])(
  'with branch %i open, a story is deleted whole, and Undo brings it back whole',
  (current) => {
    const forked = fork(trimmedLog(), 3);
    useWorkbench.setState({ conversation: { ...forked, current } });
    deleteBranch(1);
    expect(chapters()).toEqual([[3]]);
    expect(currentConversation().current).toBe(3);
    expect(historyOf(withoutDeletedBranches(currentConversation())).messages).toEqual([GO, ...round(2)]);
    useNotices.getState().at(-1).action.run();
    expect(chapters()).toEqual([[0, 1, 2], [3]]);
  },
);

test('a deleted story is listed once, and restored whole', () => {
  useWorkbench.setState({ conversation: fork(trimmedLog(), 3) });
  deleteBranch(0);
  const deleted = deletedStories(currentConversation());
  expect(deleted.map(({ name }) => name)).toEqual(['main']);
  restoreBranch(deleted[0]);
  expect(chapters()).toEqual([[0, 1, 2], [3]]);
});

test('the only story is not deleted, though it has several chapters', () => {
  useWorkbench.setState({ conversation: trimmedLog() });
  deleteBranch();
  expect(chapters()).toEqual([[0, 1, 2]]);
});

test('a message that the last chapter holds as a copy belongs to the request that first had it', () => {
  const conversation = trimmedLog();
  const exchanges = historyOf(conversation).messages.map((_, message) =>
    conversation.tree.exchanges.indexOf(selectedExchange({ conversation, selection: { message } })),
  );
  expect(exchanges).toEqual([0, 2, 3, 3, 4, 4]);
});
