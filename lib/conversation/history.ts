import type { Json } from '@/lib/protocol/json';
import { Pairing } from '@/lib/protocol/pairing';
import { attached } from '@/lib/util/attached';
import { branchOf, type Conversation } from './conversation';
import { messageAt, pathTo, type NodeId, type Tree } from './tree';

/** One path through the tree, analysed. Index `n` in each list is `messages.n` of the request. */
export interface History {
  readonly path: readonly NodeId[];
  readonly messages: readonly Json[];
  readonly pairing: Pairing;
}

/** A screen of the compact view may show a chapter in each row. */
const HISTORIES_KEPT = 48;
/** A redacted tree has the nodes of its original, and other messages. */
const recent = attached<
  Tree['nodes'],
  { messages: Tree['messages']; histories: Map<NodeId | null, History> }
>();
/** By first message, the latest pairing: the next history nearly always shares a long prefix with it. */
const latestPairings = attached<object, Pairing>();

/** Gives the same object for the same tree and head, so that views can memoise on it. */
export function historyTo(tree: Tree, head: NodeId | null): History {
  const known = recent.get(tree.nodes);
  const histories = known?.messages === tree.messages ? known.histories : new Map<NodeId | null, History>();
  recent.set(tree.nodes, { messages: tree.messages, histories });
  const history = histories.get(head) ?? analyse(tree, head);
  histories.delete(head);
  histories.set(head, history);
  if (histories.size > HISTORIES_KEPT) histories.delete(histories.keys().next().value ?? null);
  return history;
}

export const historyOf = (conversation: Conversation): History =>
  historyTo(conversation.tree, branchOf(conversation).head);

/** Pairs messages, redoing only what follows the prefix that they share with the last list paired. */
export function pair(messages: readonly Json[]): Pairing {
  const [first] = messages;
  if (typeof first !== 'object' || first === null) return new Pairing(messages);
  const latest = latestPairings.get(first);
  if (latest?.messages === messages) return latest;
  const pairing = new Pairing(messages, latest);
  // Looking at an earlier point must not cost the work already done on what follows it.
  const isPrefix = latest && pairing.entries.at(-1) === latest.entries[messages.length - 1];
  if (!isPrefix) latestPairings.set(first, pairing);
  return pairing;
}

/** Each step of `pairings` goes over all the messages before it, so a step for each message would be quadratic. */
const MESSAGES_PER_STEP = 1000;

/** Pairs ever more of the messages after `from`, for a caller that must be able to pause in between. */
export function* pairings(messages: readonly Json[], from = 0): Generator<Pairing> {
  for (let length = from; length < messages.length;)
    yield pair(messages.slice(0, (length += MESSAGES_PER_STEP)));
}

function analyse(tree: Tree, head: NodeId | null): History {
  const path = pathTo(tree, head);
  const messages = path.map((id) => messageAt(tree, id));
  return { path, messages, pairing: pair(messages) };
}
