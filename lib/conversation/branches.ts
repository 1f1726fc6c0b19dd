import { sameJson, withFields, type Json } from '@/lib/protocol/json';
import { commonPrefixLength } from '@/lib/protocol/pairing';
import { branchOf, withBranch, withSetup, type Branch, type Conversation } from './conversation';
import { historyOf } from './history';
import { carryNotes, carryNotesThroughChange } from './notes';
import type { Setup } from './setup';
import { appendPage, pathTo, rowAt, type Exchange, type TreeNode } from './tree';

/** A new branch, made current, that keeps the first `length` messages and the present set-up. */
export function fork(conversation: Conversation, length: number, name?: string): Conversation {
  const { setup, edits = {} } = branchOf(conversation);
  const branch: Branch = {
    name: name ?? `branch ${conversation.branches.length + 1}`,
    head: historyOf(conversation).path[length - 1] ?? null,
    setup,
    parent: conversation.current,
    edits: Object.fromEntries(Object.entries(edits).filter(([after]) => Number(after) <= length)),
  };
  const { branches } = conversation;
  return carryNotes(conversation, {
    ...conversation,
    branches: [...branches, branch],
    current: branches.length,
  });
}

/** Forks to try an edited set-up from an earlier point. */
export function forkToRerun(conversation: Conversation, length: number): Conversation {
  return asExperiment(conversation, (original) => fork(original, length));
}

/**
 * Makes a branch to hold against the current one. If that one has sent requests, it is the record of them: it
 * keeps the set-up that they had, and edits made since go to the new branch. If it has sent none, its set-up is
 * all that it has of its own, so both branches have the edits.
 */
export function asExperiment(
  conversation: Conversation,
  makeBranch: (conversation: Conversation) => Conversation,
): Conversation {
  const forked = makeBranch(conversation);
  const last = lastOwnExchange(conversation);
  if (!last) return forked;
  const ranWith = rowAt(conversation.tree.setups, last.setup);
  const left = withSetup({ ...forked, current: conversation.current }, (setup) =>
    withResultSourcesOf(setup, ranWith),
  );
  return { ...left, current: forked.current };
}

/** The branch's last request, unless it only inherited it from the branch that it was made from. */
function lastOwnExchange(conversation: Conversation): Exchange | undefined {
  const { tree, branches } = conversation;
  const { head, parent } = branchOf(conversation);
  const [path, inherited] = [pathTo(tree, head), pathTo(tree, branches[parent ?? -1]?.head ?? null)];
  const own = new Set(path.slice(commonPrefixLength(path, inherited)));
  return tree.exchanges.findLast(({ parent: sentFrom, reply }) => own.has(reply ?? sentFrom ?? -1));
}

/** A mock saved since the last request serves both branches. */
function withResultSourcesOf(edited: Setup, setup: Setup): Setup {
  const sources = new Map(edited.tools.map(({ key, source }) => [key, source]));
  const { container, stream, resumption } = edited.params;
  return {
    ...setup,
    // The loop adds these to each request; they are no part of the user's set-up.
    params: withFields(setup.params, { container, stream, resumption }),
    tools: setup.tools.map((tool) => ({ ...tool, source: tool.source ?? sources.get(tool.key) })),
  };
}

/**
 * A new branch whose history is `messages`: an edit or a repair. A message that is passed on untouched keeps
 * its usage, producers and tool state.
 */
export function forkWithMessages(
  conversation: Conversation,
  messages: readonly Json[],
  name?: string,
): Conversation {
  const { tree } = conversation;
  const before = historyOf(conversation);
  const shared = commonPrefixLength(before.messages, messages, sameJson);
  const forked = withBranch(fork(conversation, shared, name), { edits: branchOf(conversation).edits });
  const originals = new Map(before.path.map((id, index) => [before.messages[index], rowAt(tree.nodes, id)]));
  const added: Json[] = [];
  let { head } = branchOf(forked);

  const nodes = messages.slice(shared).map((message, offset): TreeNode => {
    const parent = head;
    head = tree.nodes.length + offset;
    const original = originals.get(message);
    if (original) return { ...original, parent, twinOf: undefined };
    const replaced =
      before.messages.length === messages.length ? before.messages[shared + offset] : undefined;
    const changes = originals.get(replaced)?.changes;
    return { parent, message: tree.messages.length + added.push(message) - 1, changes };
  });
  const grown = { ...forked, tree: appendPage(tree, { messages: added, nodes }) };
  return carryNotesThroughChange(conversation, withBranch(grown, { head }));
}
