import { keptBranches } from './branch-tree';
import type { BranchId, Conversation } from './conversation';
import { nodesUpTo, withOnly } from './deleted-branches';
import { runOf } from './run';
import { isProgramsBranch } from './senders';
import { storyOf } from './story';
import { pathTo, rowAt, type Exchange } from './tree';

/**
 * The run that the current branch belongs to, and nothing that only other branches hold. A branch that the user
 * made goes without the one that it was made from, which still has whatever was edited out.
 */
export function onlyCurrentRun(conversation: Conversation): Conversation {
  const { tree, branches, current } = conversation;
  const { ids, exchanges } = partsOfRun(conversation);
  const ends = [
    ...Array.from(ids, (id) => rowAt(branches, id).head),
    ...exchanges.map(({ reply, parent }) => reply ?? parent),
  ];
  const marked = branches.map((branch, id) => (ids.has(id) ? branch : { ...branch, deleted: true }));
  // A run is told from its first branch, so one of the user's takes that place ahead of its sub-agents.
  const { parent, ...own } = rowAt(branches, current);
  const leading = marked.with(current, { ...own, parent: 0, deleted: true }).with(0, own);
  const cut =
    ids.has(0) || isProgramsBranch(own, current) ? { branches: marked } : { branches: leading, current: 0 };
  return withOnly({ ...conversation, ...cut }, nodesUpTo(tree, ends));
}

function partsOfRun(conversation: Conversation): { ids: Set<BranchId>; exchanges: Exchange[] } {
  const { tree, branches, current } = conversation;
  const { requests } = runOf(conversation);
  // Holding a recorded response is not enough: the user's edits come to hold them once the first branch is deleted.
  const programs = new Set(
    keptBranches(conversation).filter((id) => isProgramsBranch(rowAt(branches, id), id)),
  );
  if (programs.has(current)) {
    for (const chapter of storyOf(conversation).chapters) programs.add(chapter);
    const sent = requests.filter(({ branch }) => programs.has(branch));
    return { ids: programs, exchanges: sent.map(({ exchange }) => exchange) };
  }
  const path = pathTo(tree, rowAt(branches, current).head);
  const turns = new Set(path.flatMap((node) => rowAt(tree.nodes, node).exchange ?? []));
  const ids = new Set([current]);
  const exchanges: Exchange[] = [];
  for (const { id, exchange, branch, subAgent } of requests) {
    if (!turns.has(subAgent?.startedIn ?? -1)) continue;
    turns.add(id);
    ids.add(branch);
    exchanges.push(exchange);
  }
  return { ids, exchanges };
}
