import { blocksOf, contentBlocks, roleOf } from '@/lib/protocol/blocks';
import { asList, asObject, asString, type Json, type JsonObject } from '@/lib/protocol/json';
import { essenceOfBlock } from '@/lib/protocol/loose';
import { estimateTokens } from '@/lib/protocol/usage';
import { hashOf } from './hash';

/**
 * Each call id holds this digest of what precedes the messages. That is how a simulator without memory can tell
 * that the cached prefix has changed since its last response.
 */
export function prefixStamp({ model, tools, system }: JsonObject): string {
  return `sim${hashOf(essenceOfBlock([model ?? null, tools ?? null, system ?? null]))}`;
}

/** Everything that the model reads, in the order in which the cache sees it. */
function prefixOf(body: JsonObject, messages: readonly Json[]): Json[] {
  const tools = asList(body.tools).filter((tool) => asObject(tool).defer_loading !== true);
  return [...tools, ...contentBlocks(body.system), ...messages.flatMap(blocksOf)];
}

const tokensIn = (parts: readonly Json[]): number =>
  parts.reduce<number>((sum, part) => sum + estimateTokens(part), 0);

export const inputTokens = (body: JsonObject): number => tokensIn(prefixOf(body, asList(body.messages)));

/** Assumes that the request before this one was the same history, up to the last response, with like markers. */
export function inputUsage(body: JsonObject): JsonObject {
  const messages = asList(body.messages);
  const parts = prefixOf(body, messages);
  const marked = body.cache_control
    ? parts.length
    : parts.findLastIndex((part) => asObject(part).cache_control) + 1;
  const lastReply = messages.findLastIndex((message) => roleOf(message) === 'assistant');
  const lastId = parts.map((part) => asString(asObject(part).id)).findLast((id) => id.includes('_sim'));
  const isWarm = marked > 0 && lastReply >= 0 && (lastId?.includes(prefixStamp(body)) ?? true);
  const known = isWarm ? Math.min(marked, prefixOf(body, messages.slice(0, lastReply)).length) : 0;
  const written = tokensIn(parts.slice(known, marked));
  const lastsAnHour = asObject(body.cache_control ?? asObject(parts[marked - 1]).cache_control).ttl === '1h';
  return {
    input_tokens: tokensIn(parts.slice(marked)),
    cache_creation_input_tokens: written,
    cache_read_input_tokens: tokensIn(parts.slice(0, known)),
    cache_creation: {
      ephemeral_5m_input_tokens: lastsAnHour ? 0 : written,
      ephemeral_1h_input_tokens: lastsAnHour ? written : 0,
    },
  };
}
