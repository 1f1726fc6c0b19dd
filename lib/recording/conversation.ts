import type { Conversation } from '@/lib/conversation/conversation';
import { requestBody } from '@/lib/conversation/setup';
import { isLeftToLoop } from '@/lib/conversation/setup-changes';
import { messageAt, messagesTo, responseOf, rowAt } from '@/lib/conversation/tree';
import type { Exchange, NodeId, Tree } from '@/lib/conversation/tree';
import { blocksOf, roleOf } from '@/lib/protocol/blocks';
import { asList, type Json } from '@/lib/protocol/json';
import { sameMessage } from '@/lib/protocol/loose';
import { responseWith } from '@/lib/model/authored';
import { headersOf, HttpError, messageResponse, serve } from '@/lib/model/http';
import type { ModelSource } from '@/lib/model/source';
import type { SentRequest } from './format';
import { describeDifference, Matcher, type Difference } from './match';
import { recordedResponse } from './player';

/** Not the user's choice: the loop or the client sets these on each request. */
const CARRIED = ['container', 'resumption'];

/**
 * Answers each request as the conversation records it. Where one request was sent several times, as after a
 * 429, the attempts come back in their order and the last one repeats.
 */
export function replaySource({ tree }: Conversation): ModelSource {
  const fetch = serve((body, request) => {
    const sent = { request: body, headers: headersOf(request) };
    const messages = asList(body.messages);
    const depths = matchingNodes(tree, messages);
    const isHere = ({ parent }: { parent: NodeId | null }): boolean => depths.get(parent) === messages.length;
    const here = tree.exchanges.filter(
      (exchange) => isHere(exchange) && exchange.failure?.type !== 'stopped',
    );
    const recorded = here.filter(({ source }) => source !== 'replay');
    const isSameSetup = (exchange: Exchange): boolean => !setupDifference(tree, exchange, sent);
    const attempts = recorded.filter(isSameSetup);

    if (attempts.length > 0) {
      const replayed = here.filter(isSameSetup).length - attempts.length;
      const exchange = rowAt(attempts, Math.min(replayed, attempts.length - 1));
      if (!exchange.response && !exchange.failure)
        throw leftThePath('The recording holds no response to it.');
      return recordedResponse({ ...exchange, response: responseOf(tree, exchange) }, body);
    }
    const difference = recorded[0] && setupDifference(tree, recorded[0], sent);
    if (difference) throw leftThePath(describeDifference(difference));
    // A bare history holds replies without their exchanges.
    const turn = tree.nodes
      .filter(isHere)
      .map((node) => rowAt(tree.messages, node.message))
      .find((message) => roleOf(message) === 'assistant');
    if (turn) return messageResponse(body, responseWith(body, blocksOf(turn)));
    throw leftThePath(departure(tree, messages, depths));
  });
  return { kind: 'replay', fetch };
}

/** The nodes whose history is a prefix of these messages, each with its length. Parents precede children. */
function matchingNodes(tree: Tree, messages: readonly Json[]): Map<NodeId | null, number> {
  const depths = new Map<NodeId | null, number>([[null, 0]]);
  tree.nodes.forEach(({ parent }, id) => {
    const depth = depths.get(parent) ?? messages.length;
    const message = messages[depth];
    if (message !== undefined && sameMessage(messageAt(tree, id), message)) depths.set(id, depth + 1);
  });
  return depths;
}

function setupDifference(tree: Tree, exchange: Exchange, sent: SentRequest): Difference | undefined {
  if (exchange.inferred) return undefined;
  const setup = rowAt(tree.setups, exchange.setup);
  const fields = [...Object.keys(sent.request), 'anthropic-beta', 'anthropic-version'];
  const places = [...CARRIED, ...fields.filter((field) => isLeftToLoop(setup, field))];
  const recorded = { request: { ...requestBody(setup, []), messages: [] }, headers: setup };
  return new Matcher({ places }).difference(recorded, {
    ...sent,
    request: { ...sent.request, messages: [] },
  });
}

/** The user's new messages are in the tree too, so only nodes that led to a recorded response count. */
function departure(tree: Tree, messages: readonly Json[], depths: Map<NodeId | null, number>): string {
  const isRecordedReply = (id: NodeId): boolean => roleOf(messageAt(tree, id)) === 'assistant';
  let shared = 0;
  for (const [id, depth] of depths) {
    if (id !== null && depth > shared && isRecordedReply(id)) shared = depth;
  }
  // A client may send a reply back in another spelling, so several nodes can lie at that depth.
  const next = tree.nodes.flatMap(({ parent }, id) =>
    parent !== null && depths.get(rowAt(tree.nodes, parent).parent) === shared && isRecordedReply(id)
      ? [{ request: { messages: messagesTo(tree, parent) } }]
      : [],
  );
  const matcher = new Matcher();
  const sent = { request: { messages } };
  const nearest = shared < messages.length ? matcher.nearest(next, sent) : undefined;
  const difference = nearest && matcher.difference(nearest, sent);
  if (difference) return describeDifference(difference);
  return shared > 0 ? `The recording ends at \`messages.${shared - 1}\`.` : 'Nothing is recorded here.';
}

function leftThePath(cause: string): HttpError {
  const advice = 'Undo the change, or choose another model source to go on from here.';
  return new HttpError(404, `This request has left the recorded path. ${cause}\n${advice}`);
}
