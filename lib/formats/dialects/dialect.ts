import { DEFAULT_PARAMS } from '@/lib/conversation/setup';
import type { Outcome } from '@/lib/conversation/tree';
import { isBlock } from '@/lib/protocol/blocks';
import { isList, withFields, type Json, type JsonObject } from '@/lib/protocol/json';
import type { OnLoss } from '@/lib/protocol/openai';

/** One API's way of writing requests, responses and stream events, and how each becomes the Messages API's. */
export interface Dialect {
  readonly name: string;
  /** Matches the path of its endpoint. */
  readonly endpoint: RegExp;
  isRequest(body: JsonObject): boolean;
  isResponse(body: JsonObject): boolean;
  isEvent(event: JsonObject): boolean;
  /** Whether an event belongs to a new response, given the first event of the one under way. */
  opensResponse(event: JsonObject, first: JsonObject): boolean;
  request(body: JsonObject, onLoss: OnLoss): JsonObject;
  response(body: JsonObject, onLoss: OnLoss): JsonObject;
  /** Puts the events of one response together. */
  stream(events: readonly JsonObject[], onLoss: OnLoss): Outcome;
}

/** The fields that have a value. */
export const present = (fields: JsonObject): JsonObject =>
  Object.fromEntries(Object.entries(fields).filter(([, value]) => value != null));

/** Reports the fields that a conversion has left over. */
export function reportLost(rest: JsonObject, onLoss: OnLoss): void {
  for (const [key, value] of Object.entries(rest)) {
    if (value != null && !(isList(value) && value.length === 0)) onLoss(`\`${key}\``);
  }
}

/** The Messages API requires `max_tokens`, which the others do not. */
export function convertedRequest(fields: JsonObject, onLoss: OnLoss): JsonObject {
  const { max_tokens: fallback } = DEFAULT_PARAMS;
  if (fields.max_tokens == null) onLoss(`an open output limit (\`max_tokens\` is now ${Number(fallback)})`);
  return present(withFields(fields, { max_tokens: fields.max_tokens ?? fallback }));
}

export function convertedResponse(fields: JsonObject & { content: readonly Json[] }): JsonObject {
  return present({ type: 'message', role: 'assistant', ...fields });
}

/** Others count cached tokens as part of the input; the Messages API counts them beside it. */
export function usageFromTotals(
  total: Json | undefined,
  output: Json | undefined,
  cacheRead?: Json,
  cacheWrite?: Json,
): JsonObject | undefined {
  if (total == null && output == null) return undefined;
  const [input = 0, read = 0, written = 0] = [total, cacheRead, cacheWrite].map(
    (count) => Number(count) || 0,
  );
  return present({
    input_tokens: input >= read + written ? input - read - written : input,
    output_tokens: Number(output) || 0,
    cache_read_input_tokens: read || undefined,
    cache_creation_input_tokens: written || undefined,
  });
}

const STOP_REASONS = new Map([
  ['stop', 'end_turn'],
  ['length', 'max_tokens'],
  ['max_output_tokens', 'max_tokens'],
  ['tool_call', 'tool_use'],
  ['tool_calls', 'tool_use'],
  ['tool-calls', 'tool_use'],
  ['function_call', 'tool_use'],
  ['content_filter', 'refusal'],
  ['content_filtered', 'refusal'],
  ['guardrail_intervened', 'refusal'],
]);

/** OpenAI says `stop` after a forced call, where the Messages API says `tool_use`. */
export function stopReasonFor(reason: Json | undefined, content: readonly Json[]): Json | undefined {
  const converted = typeof reason === 'string' ? (STOP_REASONS.get(reason) ?? reason) : reason;
  return reason === 'stop' && content.some((block) => isBlock(block, 'tool_use')) ? 'tool_use' : converted;
}
