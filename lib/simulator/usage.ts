import { blocksOf, contentBlocks, roleOf } from '@/lib/protocol/blocks';
import { asList, asObject, asString, type Json, type JsonObject } from '@/lib/protocol/json';
import { essenceOfBlock, essenceOfMessage } from '@/lib/protocol/loose';
import { modelFacts } from '@/lib/protocol/models';
import { estimateTokens } from '@/lib/protocol/usage';
import { hashOf } from './hash';

/**
 * Each call id holds a digest of the request's set-up and, where it is cached, one of its messages. That is how a
 * simulator without memory can tell that the cached prefix has changed since it wrote the id.
 */
export function prefixStamp(body: JsonObject): string {
  const messages = asList(body.messages);
  const isCached = markedLength(body, prefixOf(body, messages)) > 0;
  return setupStamp(body) + (isCached ? messagesStamp(messages) : '');
}

const setupStamp = ({ model, tools, system }: JsonObject): string =>
  `sim${hashOf(essenceOfBlock([model ?? null, tools ?? null, system ?? null]))}`;

const messagesStamp = (messages: readonly Json[]): string => hashOf(messages.map(essenceOfMessage));

const lastMarker = (parts: readonly Json[]): number =>
  parts.findLastIndex((part) => asObject(part).cache_control) + 1;

const markedLength = (body: JsonObject, parts: readonly Json[]): number =>
  cacheable(body, parts, body.cache_control ? parts.length : lastMarker(parts));

/** `length`, or 0 where that many parts are too short for the model to cache. */
function cacheable(body: JsonObject, parts: readonly Json[], length: number): number {
  const shortest = modelFacts(body.model)?.shortestCached ?? 0;
  return tokensIn(parts.slice(0, length)) >= shortest ? length : 0;
}

/** Everything that the model reads, in the order in which the cache sees it. */
function prefixOf(body: JsonObject, messages: readonly Json[]): Json[] {
  const tools = asList(body.tools).filter((tool) => asObject(tool).defer_loading !== true);
  return [...tools, ...contentBlocks(body.system), ...messages.flatMap(blocksOf)];
}

const tokensIn = (parts: readonly Json[]): number =>
  parts.reduce<number>((sum, part) => sum + estimateTokens(part), 0);

export const inputTokens = (body: JsonObject): number => tokensIn(prefixOf(body, asList(body.messages)));

const stampedId = (message: Json | undefined): string | undefined =>
  blocksOf(message)
    .map((block) => asString(asObject(block).id))
    .find((id) => id.includes('_sim'));

/** How many parts the request before this one left in the cache, assuming that it had like markers. */
function cachedLength(body: JsonObject, messages: readonly Json[]): number {
  const lastReply = messages.findLastIndex((message) => roleOf(message) === 'assistant');
  if (lastReply < 0) return 0;
  const stamped = messages.findLastIndex(stampedId);
  const id = stampedId(messages[stamped]);
  if (id && !id.includes(setupStamp(body))) return 0;
  const isEdited = id && !id.includes(messagesStamp(messages.slice(0, stamped)));
  return isEdited ? lastMarker(prefixOf(body, [])) : prefixOf(body, messages.slice(0, lastReply)).length;
}

export function inputUsage(body: JsonObject): JsonObject {
  const messages = asList(body.messages);
  const parts = prefixOf(body, messages);
  const marked = markedLength(body, parts);
  const known = marked > 0 ? cacheable(body, parts, Math.min(marked, cachedLength(body, messages))) : 0;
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
