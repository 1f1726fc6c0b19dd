import type { BranchId, Conversation } from './conversation';
import { historyTo } from './history';
import { rowAt, type NodeId, type Tree } from './tree';

export interface BranchLine {
  readonly id: BranchId;
  /** How many branches it descends from. */
  readonly depth: number;
}

type Branching = Pick<Conversation, 'branches' | 'current'>;

/** The current branch counts, even where another tab has just deleted it. */
const isKept = ({ branches, current }: Branching, id: BranchId): boolean =>
  id in branches && (!branches[id]?.deleted || id === current);

/** The branches that have not been deleted. */
export function keptBranches(conversation: Branching): BranchId[] {
  return [...conversation.branches.keys()].filter((id) => isKept(conversation, id));
}

/** The nearest branch that this one descends from, and that has not been deleted. */
export function keptParentOf(conversation: Branching, id: BranchId): BranchId | undefined {
  const { branches } = conversation;
  const seen = new Set([id]);
  for (let at = branches[id]?.parent; at !== undefined && !seen.has(at); at = branches[at]?.parent) {
    if (isKept(conversation, at)) return at;
    seen.add(at);
  }
  return undefined;
}

/** Each branch below the one that it was made from. */
export function branchLines(conversation: Branching): BranchLine[] {
  const kept = keptBranches(conversation);
  const children = conversation.branches.map((): BranchId[] => []);
  const roots: BranchId[] = [];
  for (const id of kept) (children[keptParentOf(conversation, id) ?? -1] ?? roots).push(id);
  const lines = new Map<BranchId, BranchLine>();
  // Sub-agents in a damaged trace may start one another. They hang from no root, and are listed last.
  const pending = [...roots, ...kept].reverse().map((id) => ({ id, depth: 0 }));
  for (let line = pending.pop(); line; line = pending.pop()) {
    if (lines.has(line.id)) continue;
    lines.set(line.id, line);
    for (const id of rowAt(children, line.id).toReversed()) pending.push({ id, depth: line.depth + 1 });
  }
  return [...lines.values()];
}

/** By node, how many messages its history has. It adds to `depths`, which may be those of the tree before it grew. */
export function depthsOf({ nodes }: Tree, depths: number[] = []): number[] {
  for (const { parent } of nodes.slice(depths.length)) depths.push((depths[parent ?? -1] ?? 0) + 1);
  return depths;
}

/** The last node that two histories share. A node comes after its parent in the table. */
export function commonAncestor(tree: Tree, first: NodeId | null, second: NodeId | null): NodeId | null {
  let [left, right] = [first, second];
  while (left !== right && left !== null && right !== null) {
    if (left > right) left = rowAt(tree.nodes, left).parent;
    else right = rowAt(tree.nodes, right).parent;
  }
  return left === right ? left : null;
}

/** The current branch, then the one that it was made from, then the others. */
export function nearestBranches(conversation: Branching): BranchId[] {
  const { current } = conversation;
  const ids = new Set([
    current,
    keptParentOf(conversation, current) ?? current,
    ...keptBranches(conversation),
  ]);
  return [...ids].filter((id) => isKept(conversation, id));
}

/** Where to see a call, in the nearest branch that holds it. */
export function placeOfCall(
  conversation: Conversation,
  callId: string,
): { branch: BranchId; message: number; block: number } | undefined {
  for (const branch of nearestBranches(conversation)) {
    const { pairing } = historyTo(conversation.tree, rowAt(conversation.branches, branch).head);
    const [call] = pairing.callsWithId(callId);
    if (call) return { branch, message: call.owner.index, block: call.index };
  }
  return undefined;
}
