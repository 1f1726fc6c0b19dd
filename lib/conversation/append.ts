import { STOPPED, type Failure } from '@/lib/protocol/failure';
import { sameJson, type Json } from '@/lib/protocol/json';
import { branchOf, withBranch, type Conversation } from './conversation';
import type { Setup } from './setup';
import { appendPage, rowAt } from './tree';
import type { Exchange, ExchangeId, NodeId, Outcome, ModelSourceKind, Tree, TreeNode } from './tree';

export type NodeDetails = Omit<TreeNode, 'parent' | 'message'>;

/** Adds a message after the head of the current branch. */
export function appendMessage(
  conversation: Conversation,
  message: Json,
  details?: NodeDetails,
): Conversation {
  const { tree } = conversation;
  const node = { parent: branchOf(conversation).head, message: tree.messages.length, ...details };
  const grown = appendPage(tree, { messages: [message], nodes: [node] });
  return withBranch({ ...conversation, tree: grown }, { head: tree.nodes.length });
}

/** Records a request from the head of the current branch. A whole response becomes the next message. */
export function appendExchange(
  conversation: Conversation,
  source: ModelSourceKind,
  setup: Setup,
  outcome: Outcome,
): Conversation {
  const { tree } = conversation;
  const { head } = branchOf(conversation);
  const response = outcome.failure ? undefined : outcome.response;
  const known = tree.setups.findLastIndex((other) => sameJson(other, setup));
  const exchange: Exchange = {
    ...outcome,
    source,
    parent: head,
    setup: known >= 0 ? known : tree.setups.length,
    previous: latestExchange(tree, head),
    ...(response && { response: { ...response, content: [] }, reply: tree.nodes.length }),
  };
  const recorded = {
    ...conversation,
    inFlight: undefined,
    tree: appendPage(tree, { exchanges: [exchange], setups: known >= 0 ? [] : [setup] }),
  };
  if (!response) return recorded;
  return appendMessage(
    recorded,
    { role: 'assistant', content: response.content },
    { exchange: tree.exchanges.length },
  );
}

/** The exchange that gave the last response at or before a node. */
export function latestExchange(tree: Tree, from: NodeId | null): ExchangeId | undefined {
  for (let id = from; id !== null; id = rowAt(tree.nodes, id).parent) {
    const { exchange } = rowAt(tree.nodes, id);
    if (exchange !== undefined) return exchange;
  }
  return undefined;
}

const INTERRUPTIONS: Record<'stopped' | 'closed', Failure> = {
  stopped: STOPPED,
  closed: { type: 'stream_cut', message: 'The page was closed before the response was complete.' },
};

/** Turns a request that will never finish into a failed attempt, with whatever had arrived. */
export function settleInFlight(conversation: Conversation, cause: 'stopped' | 'closed'): Conversation {
  if (!conversation.inFlight) return conversation;
  const { source, setup, parent, ...outcome } = conversation.inFlight;
  return appendExchange(conversation, source, setup, { ...outcome, failure: INTERRUPTIONS[cause] });
}
