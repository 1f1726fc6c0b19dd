import type { Conversation } from '@/lib/conversation/conversation';
import { setupOfBody, type Setup } from '@/lib/conversation/setup';
import { changedFields, isLeftToLoop } from '@/lib/conversation/setup-changes';
import { messageAt, responseOf, rowAt } from '@/lib/conversation/tree';
import type { Exchange, NodeId, Tree } from '@/lib/conversation/tree';
import { blocksOf, roleOf } from '@/lib/protocol/blocks';
import { errorBody } from '@/lib/protocol/failure';
import { asList, type Json, type JsonObject } from '@/lib/protocol/json';
import { sameMessage } from '@/lib/protocol/loose';
import { responseWith } from './authored';
import { headersOf, HttpError, jsonResponse, messageResponse, serve, streamResponse } from './http';
import type { ModelSource } from './source';

/** Not the user's choice: the loop or the client sets these on each request. */
const CARRIED = new Set(['stream', 'container', 'resumption']);

/**
 * Answers each request as the conversation records it. Where one request was sent several times, as after a
 * 429, the attempts come back in their order and the last one repeats.
 */
export function replaySource({ tree }: Conversation): ModelSource {
  const fetch = serve((body, request) => {
    const setup = setupOfBody(body, headersOf(request));
    const messages = asList(body.messages);
    const depths = matchingNodes(tree, messages);
    const isHere = ({ parent }: { parent: NodeId | null }): boolean => depths.get(parent) === messages.length;
    const here = tree.exchanges.filter(
      (exchange) => isHere(exchange) && exchange.failure?.type !== 'stopped',
    );
    const recorded = here.filter(({ source }) => source !== 'replay');
    const isSameSetup = (exchange: Exchange): boolean => changesSince(tree, exchange, setup).length === 0;
    const attempts = recorded.filter(isSameSetup);

    if (attempts.length > 0) {
      const replayed = here.filter(isSameSetup).length - attempts.length;
      return replay(tree, rowAt(attempts, Math.min(replayed, attempts.length - 1)), body);
    }
    if (recorded[0]) {
      const fields = changesSince(tree, recorded[0], setup).map((field) => `\`${field}\``);
      throw leftThePath(`it was recorded with a different ${fields.join(' and ')}`);
    }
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

function changesSince(tree: Tree, exchange: Exchange, setup: Setup): string[] {
  if (exchange.inferred) return [];
  const recorded = rowAt(tree.setups, exchange.setup);
  return changedFields(recorded, setup, 'loosely').filter(
    (field) => !CARRIED.has(field) && !isLeftToLoop(recorded, field),
  );
}

/** The user's new messages are in the tree too, so only nodes that led to a recorded response count. */
function departure(tree: Tree, messages: readonly Json[], depths: Map<NodeId | null, number>): string {
  const isRecordedReply = (id: NodeId): boolean => roleOf(messageAt(tree, id)) === 'assistant';
  let shared = 0;
  for (const [id, depth] of depths) {
    if (id !== null && depth > shared && isRecordedReply(id)) shared = depth;
  }
  // A client may send a reply back in another spelling, so several nodes can lie at that depth.
  const goesOn = tree.nodes.some(
    ({ parent }, id) =>
      parent !== null && depths.get(rowAt(tree.nodes, parent).parent) === shared && isRecordedReply(id),
  );
  if (goesOn && shared < messages.length) return `\`messages.${shared}\` differs from the recording`;
  return shared > 0 ? `the recording ends at \`messages.${shared - 1}\`` : 'nothing is recorded here';
}

function leftThePath(cause: string): HttpError {
  const advice = 'Undo the change, or choose another model source to go on from here.';
  return new HttpError(404, `This request has left the recorded path: ${cause}. ${advice}`);
}

function replay(tree: Tree, exchange: Exchange, body: JsonObject): Response {
  const { failure, sse, fragments } = exchange;
  if (sse) return streamResponse([sse]);
  const response = responseOf(tree, exchange);
  if (response && !failure) return messageResponse(body, response, fragments);
  if (!failure) throw leftThePath('the recording holds no response to it');
  const { status, message, retryAfterSeconds } = failure;
  if (status === undefined) throw new Error(`as it did in the recording. ${message}`);
  const headers = retryAfterSeconds ? { 'retry-after': String(retryAfterSeconds) } : undefined;
  return jsonResponse(failure.body ?? errorBody(status, message), status, headers);
}
