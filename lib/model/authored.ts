import { branchOf, type Conversation, type WrittenTurn } from '@/lib/conversation/conversation';
import { newId } from '@/lib/conversation/id';
import { textBlock } from '@/lib/protocol/blocks';
import { isObject, tryParseJson, type Json, type JsonObject } from '@/lib/protocol/json';
import { Pairing } from '@/lib/protocol/pairing';
import type { StopReason } from '@/lib/protocol/stop-reasons';
import { messageResponse, serve } from './http';
import type { ModelSource } from './source';

/** Answers with the turn that the user has written. */
export function authoredSource(conversation: Conversation): ModelSource {
  const { content, stopReason } = authoredTurn(branchOf(conversation).reply);
  return {
    kind: 'you',
    fetch: serve((body) =>
      messageResponse(body, { id: `msg_authored_${newId()}`, ...responseWith(body, content, stopReason) }),
    ),
  };
}

/** The assistant's turn as the user has written it. Throws where it is not finished. */
export function authoredTurn(turn: WrittenTurn | undefined): {
  content: Json[];
  stopReason?: StopReason;
} {
  const calls = (turn?.calls ?? []).map(({ name, toolset, input: text }) => {
    const input = tryParseJson(text);
    if (!isObject(input)) throw new Error(`The input of your call to \`${name}\` is not a JSON object.`);
    return {
      type: 'tool_use',
      id: `toolu_${newId()}`,
      name,
      input,
      ...(toolset && { toolset_name: toolset }),
    };
  });
  const content = [...(turn?.text.trim() ? [textBlock(turn.text)] : []), ...calls];
  if (content.length === 0) throw new Error("Write the assistant's turn first: some text, a call, or both.");
  return { content, stopReason: turn?.stopReason };
}

/** A response around content that came without one. Its stop reason is the one that the content implies. */
export function responseWith(body: JsonObject, content: readonly Json[], stopReason?: string): JsonObject {
  const open = new Pairing([{ role: 'assistant', content }]).openCalls();
  const waiting = open.some((call) => call.side === 'client') ? 'tool_use' : 'pause_turn';
  return {
    type: 'message',
    role: 'assistant',
    model: body.model,
    content,
    stop_reason: stopReason ?? (open.length > 0 ? waiting : 'end_turn'),
    stop_sequence: null,
  };
}
