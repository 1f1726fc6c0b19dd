import { newId } from '@/lib/conversation/id';
import type { Json, JsonObject } from '@/lib/protocol/json';
import { Pairing } from '@/lib/protocol/pairing';
import { messageResponse, serve } from './http';
import type { ModelSource } from './source';

/** Answers with a turn that the user wrote. */
export function authoredSource(content: readonly Json[], stopReason?: string): ModelSource {
  return {
    kind: 'you',
    fetch: serve((body) =>
      messageResponse(body, { id: `msg_authored_${newId()}`, ...responseWith(body, content, stopReason) }),
    ),
  };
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
