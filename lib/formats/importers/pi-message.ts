import { asList, asObject, type JsonObject } from '@/lib/protocol/json';

/** Whether a message has fields that only pi writes. A user's message has none. */
export function isPiMessage({ role, toolCallId, stopReason, api, content }: JsonObject): boolean {
  if (role === 'toolResult') return toolCallId !== undefined;
  const isCall = (part: JsonObject): boolean => part.type === 'toolCall' && 'arguments' in part;
  return (
    role === 'assistant' &&
    ((stopReason !== undefined && api !== undefined) || asList(content).map(asObject).some(isCall))
  );
}
