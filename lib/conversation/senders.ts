import type { Branch, Branched, BranchId } from './conversation';
import { rowAt, type ExchangeId, type NodeId, type Tree } from './tree';

/** Who sent each request. The tree does not store this, so it is worked out from where the branches end. */
export interface Senders {
  /** By exchange, the branch that sent it. */
  readonly branchOf: readonly BranchId[];
  /** By branch, its own requests in the order of the table. */
  readonly sentBy: readonly (readonly ExchangeId[])[];
  /** By branch, whether it is part of what first happened, and not an experiment that the user made from that. */
  readonly isOriginal: readonly boolean[];
}

/** An attached program's requests have the same sources as the user's, so there only the name tells. */
const IMPORTERS_NAME = /^((forked|rewritten) at request|after compaction|rewind|restart|sub-agent) \d+$/;
const NOBODY = -1;

const known = new WeakMap<Tree, { branches: readonly Branch[]; senders: Senders }>();

/** The same object for as long as only drafts, set-ups and the current branch change. */
export function sendersOf({ tree, branches }: Branched): Senders {
  const last = known.get(tree);
  const senders = last && standAlike(last.branches, branches) ? last.senders : findSenders(tree, branches);
  known.set(tree, { branches, senders });
  return senders;
}

function standAlike(left: readonly Branch[], right: readonly Branch[]): boolean {
  const fields = ['head', 'name', 'parent', 'deleted', 'startedBy'] as const;
  const isAlike = (branch: Branch, id: BranchId): boolean =>
    branch === right[id] || fields.every((field) => branch[field] === right[id]?.[field]);
  return left === right || (left.length === right.length && left.every(isAlike));
}

function findSenders(tree: Tree, branches: readonly Branch[]): Senders {
  const holders = firstHolders(tree, branches);
  const sentBy = branches.map((): ExchangeId[] => []);
  const isOriginal = branches.map(
    ({ name, startedBy }, id) => id === 0 || startedBy !== undefined || IMPORTERS_NAME.test(name),
  );
  const branchOf = tree.exchanges.map(({ reply, parent, source }, exchange) => {
    const branch = holderOf(tree, holders, reply ?? parent);
    sentBy[branch]?.push(exchange);
    if (source === 'recording') isOriginal[branch] = true;
    return branch;
  });
  return { branchOf, sentBy, isOriginal };
}

/** By node, the oldest branch that holds it in any spelling. */
function firstHolders({ nodes }: Tree, branches: readonly Branch[]): Int32Array {
  const holders = new Int32Array(nodes.length).fill(NOBODY);
  for (const [branch, { head }] of branches.entries()) {
    for (let id = head; id !== null;) {
      const { parent, twinOf = id } = rowAt(nodes, id);
      if (holders[twinOf] !== NOBODY) break;
      holders[twinOf] = branch;
      id = parent;
    }
  }
  return holders;
}

/** A node that lies on no branch counts with its parent. */
function holderOf({ nodes }: Tree, holders: Int32Array, node: NodeId | null): BranchId {
  for (let id = node; id !== null; id = rowAt(nodes, id).parent) {
    const holder = holders[rowAt(nodes, id).twinOf ?? id] ?? NOBODY;
    if (holder !== NOBODY) return holder;
  }
  return 0;
}
