import { sameMessage } from '@/lib/protocol/loose';
import { commonPrefixLength } from '@/lib/protocol/pairing';
import {
  messagesTo,
  originalOf,
  rowAt,
  type Exchange,
  type ExchangeId,
  type NodeId,
  type Tree,
} from './tree';

/** A request that does not carry on from the exchange before it: the client trimmed, compacted or edited. */
export interface Rewrite {
  readonly exchange: ExchangeId;
  /** Where the history stood after the exchange before. */
  readonly before: NodeId;
  /** The last message of this request. */
  readonly after: NodeId | null;
}

const knownChanges = new WeakMap<Exchange, boolean>();

/** A history that ends at `newest` holds no later node, so the requests that end on one need no comparing. */
export function rewritesIn(tree: Tree, newest: NodeId = Infinity): Rewrite[] {
  const rewrites: Rewrite[] = [];
  tree.exchanges.forEach(({ parent }, id) => {
    const rewrite = (originalOf(tree, parent) ?? 0) <= newest && rewriteBefore(tree, id);
    if (rewrite) rewrites.push(rewrite);
  });
  return rewrites;
}

export function rewriteBefore(tree: Tree, id: ExchangeId): Rewrite | undefined {
  const exchange = rowAt(tree.exchanges, id);
  const before = endBefore(tree, exchange);
  return before !== null && isRewrite(tree, exchange)
    ? { exchange: id, before, after: exchange.parent }
    : undefined;
}

export function isRewrite(tree: Tree, exchange: Exchange): boolean {
  const before = endBefore(tree, exchange);
  if (before === null) return false;
  const known = knownChanges.get(exchange);
  if (known !== undefined) return known;
  if (descendsFrom(tree, exchange.parent, before)) return false;
  const changed = !repeats(tree, exchange.parent, before);
  knownChanges.set(exchange, changed);
  return changed;
}

function endBefore(tree: Tree, exchange: Exchange): NodeId | null {
  const previous = tree.exchanges[exchange.previous ?? -1];
  return originalOf(tree, previous?.reply ?? previous?.parent ?? null);
}

/** A node comes after its parent and its original in the table, so the walk is nearly always a step or two. */
function descendsFrom(tree: Tree, from: NodeId | null, ancestor: NodeId): boolean {
  for (let id = from; id !== null && id >= ancestor; id = rowAt(tree.nodes, id).parent) {
    if (originalOf(tree, id) === ancestor) return true;
  }
  return false;
}

function repeats(tree: Tree, later: NodeId | null, earlier: NodeId): boolean {
  const messages = messagesTo(tree, earlier);
  return commonPrefixLength(messages, messagesTo(tree, later), sameMessage) === messages.length;
}
