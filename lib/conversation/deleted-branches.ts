import { keptBranches, keptParentOf } from './branch-tree';
import { branchOf, type BranchId, type Conversation, type Pin } from './conversation';
import { renumbered } from './renumber';
import { titledAfter, titleOf, UNTITLED } from './title';
import { messagesTo, rowAt, type Exchange, type NodeId, type Tree } from './tree';

/** Deletes a branch or restores it. Deleting the current one moves to the nearest other. */
export function withDeleted(conversation: Conversation, id: BranchId, isDeleted: boolean): Conversation {
  const { deleted, ...branch } = rowAt(conversation.branches, id);
  const branches = conversation.branches.with(id, isDeleted ? { ...branch, deleted: true } : branch);
  if (!isDeleted || id !== conversation.current) return { ...conversation, branches };
  const current = keptParentOf(conversation, id) ?? keptBranches(conversation).find((other) => other !== id);
  if (current === undefined) throw new Error('The only branch cannot be deleted.');
  return { ...conversation, branches, current };
}

/** What goes into a file or a link: nothing that only deleted branches hold. Its rows are numbered afresh. */
export function withoutDeletedBranches(conversation: Conversation): Conversation {
  const isWhole = keptBranches(conversation).length === conversation.branches.length;
  return isWhole ? conversation : withOnly(conversation, keptNodes(conversation));
}

/** The branches that are not deleted, these nodes and what belongs to them. `nodes` holds the parent of each. */
export function withOnly(conversation: Conversation, nodes: ReadonlySet<NodeId>): Conversation {
  const { tree, branches, current } = conversation;
  const kept = keptBranches(conversation);
  const exchanges = keptExchanges(tree, nodes);
  const ids: Record<keyof Tree, Map<number, number>> = {
    nodes: numbering(nodes),
    exchanges: numbering(exchanges.keys()),
    messages: numbering(Array.from(nodes, (id) => rowAt(tree.nodes, id).message)),
    setups: numbering(Array.from(exchanges.values(), ({ setup }) => setup)),
  };
  const rest: Tree = {
    messages: tree.messages.filter((_, id) => ids.messages.has(id)),
    setups: tree.setups.filter((_, id) => ids.setups.has(id)),
    nodes: tree.nodes
      .filter((_, id) => nodes.has(id))
      .map((node) => (nodes.has(node.twinOf ?? -1) ? node : { ...node, twinOf: undefined })),
    exchanges: Array.from(exchanges.values(), (exchange) =>
      exchanges.has(exchange.previous ?? -1) ? exchange : { ...exchange, previous: undefined },
    ),
  };
  const branchIds = numbering(kept);
  return {
    ...conversation,
    title: keptTitle(conversation, rest),
    tree: renumbered(rest, (table, id) => ids[table].get(id) ?? -1),
    branches: kept.map((id) => {
      const { deleted, ...branch } = rowAt(branches, id);
      const parent = branchIds.get(keptParentOf(conversation, id) ?? -1);
      return { ...branch, head: ids.nodes.get(branch.head ?? -1) ?? null, parent };
    }),
    current: kept.indexOf(current),
    notes: keptNotes(conversation, ids),
  };
}

/** A title quotes the prompt that it was made from, so it cannot outlast that. */
function keptTitle(conversation: Conversation, rest: Tree): string {
  const { title, tree } = conversation;
  const source = titledAfter(title, tree.messages);
  if (!source || titledAfter(title, rest.messages)) return title;
  const [prompt = null] = messagesTo(tree, branchOf(conversation).head);
  return (titleOf(prompt) || UNTITLED) + source.suffix;
}

function keptNotes(
  { notes = {} }: Conversation,
  ids: Record<keyof Tree, Map<number, number>>,
): Conversation['notes'] {
  const moved = (pin: Pin): Pin[] => {
    const id = 'node' in pin ? ids.nodes.get(pin.node) : ids.exchanges.get(pin.exchange);
    return id === undefined ? [] : ['node' in pin ? { ...pin, node: id } : { exchange: id }];
  };
  const kept = Object.entries(notes)
    .map(([id, note]) => [id, { ...note, pins: note.pins.flatMap(moved) }] as const)
    .filter(([, { pins }]) => pins.length > 0);
  return kept.length > 0 ? Object.fromEntries(kept) : undefined;
}

/** By old id, the new one. */
function numbering(ids: Iterable<number>): Map<number, number> {
  return new Map([...new Set(ids)].sort((a, b) => a - b).map((id, index) => [id, index]));
}

/** These nodes and all that come before them. */
export function nodesUpTo(tree: Tree, ends: readonly (NodeId | null | undefined)[]): Set<NodeId> {
  const held = new Set<NodeId>();
  for (let node of ends)
    for (; node != null && !held.has(node); node = rowAt(tree.nodes, node).parent) held.add(node);
  return held;
}

/** A log may hold nodes that lie on no branch. They go or stay with their parent. */
function keptNodes(conversation: Conversation): Set<number> {
  const { tree, branches } = conversation;
  const heldBy = (ids: readonly BranchId[]): Set<NodeId> =>
    nodesUpTo(
      tree,
      ids.map((id) => rowAt(branches, id).head),
    );
  const kept = heldBy(keptBranches(conversation));
  const onAnyBranch = heldBy([...branches.keys()]);
  tree.nodes.forEach(({ parent }, id) => {
    if (!onAnyBranch.has(id) && (parent === null || kept.has(parent))) kept.add(id);
  });
  return kept;
}

/** An edit or a repair copies the turns after it. A copy keeps its response, though the request for it is gone. */
function keptExchanges(tree: Tree, nodes: ReadonlySet<number>): Map<number, Exchange> {
  const holders = new Map(Array.from(nodes, (id) => [rowAt(tree.nodes, id).exchange, id]));
  const kept = new Map<number, Exchange>();
  tree.exchanges.forEach((exchange, id) => {
    const reply = holders.get(id);
    if ([exchange.parent, exchange.reply].every((node) => node == null || nodes.has(node)))
      kept.set(id, exchange);
    else if (reply !== undefined)
      kept.set(id, { ...exchange, parent: rowAt(tree.nodes, reply).parent, reply, inferred: true });
  });
  return kept;
}
