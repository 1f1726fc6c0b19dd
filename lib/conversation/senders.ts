import { roleOf } from '@/lib/protocol/blocks';
import { commonPrefixLength } from '@/lib/protocol/pairing';
import { attached } from '@/lib/util/attached';
import type { Branch, Branched, BranchId } from './conversation';
import { rowAt, type ExchangeId, type MessageId, type NodeId, type Tree, type TreeNode } from './tree';

/** Who sent each request. The tree does not store this, so it is worked out from where the branches end. */
export interface Senders {
  /** By exchange, the branch that sent it. */
  readonly branchOf: readonly BranchId[];
  /** By branch, its own requests in the order of the table. */
  readonly sentBy: readonly (readonly ExchangeId[])[];
  /** By branch, whether it is part of what first happened, and not an experiment that the user made from that. */
  readonly isOriginal: readonly boolean[];
  /** By branch, the turns that no older branch holds and that no request on record gave. */
  readonly unrecordedTurns: readonly (readonly MessageId[])[];
}

/** An attached program's requests have the same sources as the user's, so there only the name tells. */
export const IMPORTERS_NAME =
  /^((forked|rewritten) at request|after compaction|rewind|restart|sub-agent) \d+$/;

export const isProgramsBranch = ({ name, startedBy }: Branch, id: BranchId): boolean =>
  id === 0 || startedBy !== undefined || IMPORTERS_NAME.test(name);

const NOBODY = -1;

const known = attached<Tree, { branches: readonly Branch[]; senders: Senders }>();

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
  const { holders, unrecordedTurns } = holdingsOf(tree, branches);
  const sentBy = branches.map((): ExchangeId[] => []);
  const isOriginal = branches.map(isProgramsBranch);
  const branchOf = tree.exchanges.map(({ reply, parent, source }, exchange) => {
    const branch = holderOf(tree, holders, reply ?? parent);
    sentBy[branch]?.push(exchange);
    if (source === 'recording') isOriginal[branch] = true;
    return branch;
  });
  return { branchOf, sentBy, isOriginal, unrecordedTurns };
}

interface Holdings {
  readonly nodes: Tree['nodes'];
  readonly branches: readonly Branch[];
  /** By node, the oldest branch that holds it in any spelling. */
  readonly holders: Int32Array;
  readonly unrecordedTurns: Senders['unrecordedTurns'];
}

/** By a tree's first node. A trimmed log may have a million nodes, and as it grows only its last branches change. */
const latestHoldings = attached<TreeNode, Holdings>();

function holdingsOf({ nodes, messages }: Tree, branches: readonly Branch[]): Holdings {
  const last = nodes[0] && latestHoldings.get(nodes[0]);
  const earlier = last && last.nodes.at(-1) === nodes[last.nodes.length - 1] ? last : undefined;
  const settled = commonPrefixLength(earlier?.branches ?? [], branches, (a, b) => a.head === b.head);
  const holders = new Int32Array(nodes.length).fill(NOBODY);
  holders.set(earlier?.holders ?? []);
  for (let id = 0; id < holders.length; id++) if ((holders[id] ?? NOBODY) >= settled) holders[id] = NOBODY;

  const unrecordedTurns = branches.map(({ head }, branch) => {
    if (earlier && branch < settled) return rowAt(earlier.unrecordedTurns, branch);
    const turns: MessageId[] = [];
    for (let id = head; id !== null;) {
      const { parent, twinOf = id, exchange, message } = rowAt(nodes, id);
      if (holders[twinOf] !== NOBODY) break;
      holders[twinOf] = branch;
      if (exchange === undefined && roleOf(messages[message]) === 'assistant') turns.push(message);
      id = parent;
    }
    return turns;
  });
  const holdings = { nodes, branches, holders, unrecordedTurns };
  if (nodes[0]) latestHoldings.set(nodes[0], holdings);
  return holdings;
}

/** A node that lies on no branch counts with its parent. */
function holderOf({ nodes }: Tree, holders: Int32Array, node: NodeId | null): BranchId {
  for (let id = node; id !== null; id = rowAt(nodes, id).parent) {
    const holder = holders[rowAt(nodes, id).twinOf ?? id] ?? NOBODY;
    if (holder !== NOBODY) return holder;
  }
  return 0;
}
