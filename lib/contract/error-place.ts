import { wasRefused } from '@/lib/conversation/attempts';
import { nearestBranches } from '@/lib/conversation/branch-tree';
import type { BranchId, Conversation } from '@/lib/conversation/conversation';
import { rowAt, type NodeId, type Tree } from '@/lib/conversation/tree';
import { blocksOf } from '@/lib/protocol/blocks';
import { asObject, asString } from '@/lib/protocol/json';
import { locate, readApiError, type ApiError, type Target } from './api-error';
import { checkBranch } from './conversation';
import { isWithin } from './path';

export interface ErrorPlace extends Target {
  readonly branch: BranchId;
}

/** A log that rewrites its history in every request has a branch for each, too many to check at once. */
export const BRANCHES_SEARCHED = 50;

/** Each kind of evidence outweighs all those after it. */
const WEIGHTS = { refused: 4, found: 2, atPath: 1 };

/** Where an error points, in the branch that fits it best. Among equals the nearest wins. */
export function placeOfError(error: ApiError, conversation: Conversation): ErrorPlace | undefined {
  const { tree, branches } = conversation;
  const refusedAt = new Set(
    tree.exchanges
      .filter((exchange) => wasRefused(exchange) && isQuoted(exchange.failure?.message, error))
      .map(({ parent }) => parent),
  );
  const headOf = (branch: BranchId): NodeId => rowAt(branches, branch).head ?? -1;
  const afterRefusal = nodesFrom(tree, (id) => refusedAt.has(id));
  const afterId = nodesFrom(tree, (id) => holdsQuotedId(tree, id, error));
  const promise = (branch: BranchId): number =>
    2 * (afterRefusal[headOf(branch)] ?? 0) + (afterId[headOf(branch)] ?? 0);
  const candidates = nearestBranches(conversation).sort((left, right) => promise(right) - promise(left));

  let best: { readonly place: ErrorPlace; readonly weight: number } | undefined;
  for (const branch of candidates.slice(0, BRANCHES_SEARCHED)) {
    const target = locate(error, checkBranch({ ...conversation, current: branch }));
    if (!target) continue;
    const isAtPath = target.finding && (!error.path || isWithin(target.path, error.path.slice(0, 2)));
    const weight =
      (afterRefusal[headOf(branch)] ? WEIGHTS.refused : 0) +
      (target.finding ? WEIGHTS.found : 0) +
      (isAtPath ? WEIGHTS.atPath : 0);
    if (!best || weight > best.weight) best = { place: { ...target, branch }, weight };
    if (isAtPath) break;
  }
  return best?.place;
}

/** The place that the last 400 in a trace names, unless the user has gone on from it since. */
export function placeOfRefusal(conversation: Conversation): ErrorPlace | undefined {
  const { exchanges } = conversation.tree;
  const failure = exchanges.at(-1)?.source === 'recording' && exchanges.findLast(wasRefused)?.failure;
  return failure ? placeOfError(readApiError(failure.message), conversation) : undefined;
}

function isQuoted(message = '', { compact }: ApiError): boolean {
  const words = readApiError(message).compact;
  return words !== '' && compact.includes(words);
}

function holdsQuotedId(tree: Tree, node: NodeId, { compact }: ApiError): boolean {
  return blocksOf(tree.messages[rowAt(tree.nodes, node).message]).some((block) => {
    const id = asString(asObject(block).id ?? asObject(block).tool_use_id);
    return id.length >= 4 && compact.includes(id);
  });
}

/** By node, 1 where it or one above it passes the test. */
function nodesFrom({ nodes }: Tree, test: (node: NodeId) => boolean): Uint8Array {
  const marks = new Uint8Array(nodes.length);
  nodes.forEach(({ parent }, id) => (marks[id] = Number(marks[parent ?? -1] || test(id))));
  return marks;
}
