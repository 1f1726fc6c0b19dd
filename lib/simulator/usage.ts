import { blocksOf, contentBlocks, roleOf } from '@/lib/protocol/blocks';
import { asList, asObject, asString, stringifyJson, type Json, type JsonObject } from '@/lib/protocol/json';
import { essenceOfBlock, essenceOfMessage } from '@/lib/protocol/loose';
import { modelFacts } from '@/lib/protocol/models';
import type { Pairing } from '@/lib/protocol/pairing';
import { memoByPrefix } from '@/lib/protocol/prefix';
import { estimateTokens } from '@/lib/protocol/usage';
import { hashOf, hashText, spellHash } from './hash';

/** A stretch of what the model reads. */
interface Reading {
  readonly tokens: number;
  /** The tokens up to its last cache marker. */
  readonly marked: number;
  readonly marker?: Json;
}

const NOTHING: Reading = { tokens: 0, marked: 0 };

function readOn(soFar: Reading, part: Json): Reading {
  const tokens = soFar.tokens + estimateTokens(part);
  const marker = asObject(part).cache_control;
  return marker ? { tokens, marked: tokens, marker } : { ...soFar, tokens };
}

const readMessages = memoByPrefix(NOTHING, (soFar, { message }) => blocksOf(message).reduce(readOn, soFar));

/** The request up to a message, in the order in which the cache sees it: tools, system prompt, messages. */
function read(body: JsonObject, history: Pairing, length?: number): Reading {
  const tools = asList(body.tools).filter((tool) => asObject(tool).defer_loading !== true);
  const setup = [...tools, ...contentBlocks(body.system)].reduce(readOn, NOTHING);
  const { tokens, marked, marker } = readMessages(history, length);
  return {
    ...setup,
    tokens: setup.tokens + tokens,
    ...(marker && { marked: setup.tokens + marked, marker }),
  };
}

export const inputTokens = (body: JsonObject, history: Pairing): number => read(body, history).tokens;

/** `tokens`, or 0 where that is too short for the model to cache. */
const cacheable = (body: JsonObject, tokens: number): number =>
  tokens >= (modelFacts(body.model)?.shortestCached ?? 0) ? tokens : 0;

const markedTokens = (body: JsonObject, { tokens, marked }: Reading): number =>
  cacheable(body, body.cache_control ? tokens : marked);

/** Even if it is too short to be cached: the next request may not be, and its reply may have no call to stamp. */
const isMarked = (body: JsonObject, { marked }: Reading): boolean =>
  Boolean(body.cache_control) || marked > 0;

/**
 * Each call id holds a digest of the request's set-up and, where it has a cache marker, one of its messages. That is how a
 * simulator without memory can tell that the cached prefix has changed since it wrote the id.
 */
export function prefixStamp(body: JsonObject, history: Pairing): string {
  return setupStamp(body) + (isMarked(body, read(body, history)) ? messagesStamp(history) : '');
}

const setupStamp = ({ model, tools, system }: JsonObject): string =>
  `sim${hashOf(essenceOfBlock([model ?? null, tools ?? null, system ?? null]))}`;

const hashOfOpenList = memoByPrefix(hashText('['), (hash, { index, message }) =>
  hashText(stringifyJson(essenceOfMessage(message)), index > 0 ? hashText(',', hash) : hash),
);

/** The `hashOf` the list of the messages' essences. */
const messagesStamp = (history: Pairing, length?: number): string =>
  spellHash(hashText(']', hashOfOpenList(history, length)));

/** Does the work that the usage will need for the first `length` messages. */
export function readUpTo(body: JsonObject, history: Pairing, length: number): void {
  if (isMarked(body, read(body, history, length))) hashOfOpenList(history, length);
}

const stampedId = (message: Json | undefined): string | undefined =>
  blocksOf(message)
    .map((block) => asString(asObject(block).id))
    .find((id) => id.includes('_sim'));

/** How many tokens the request before this one left in the cache, assuming that it had like markers. */
function cachedTokens(body: JsonObject, history: Pairing): number {
  const { messages } = history;
  const lastReply = messages.findLastIndex((message) => roleOf(message) === 'assistant');
  if (lastReply < 0) return 0;
  const stamped = messages.findLastIndex(stampedId);
  const id = stampedId(messages[stamped]);
  if (id && !id.includes(setupStamp(body))) return 0;
  const isEdited = id && !id.includes(messagesStamp(history, stamped));
  return isEdited ? read(body, history, 0).marked : read(body, history, lastReply).tokens;
}

export function inputUsage(body: JsonObject, history: Pairing): JsonObject {
  const whole = read(body, history);
  const marked = markedTokens(body, whole);
  const known = marked > 0 ? cacheable(body, Math.min(marked, cachedTokens(body, history))) : 0;
  const written = marked - known;
  const lastsAnHour = asObject(body.cache_control ?? whole.marker).ttl === '1h';
  return {
    input_tokens: whole.tokens - marked,
    cache_creation_input_tokens: written,
    cache_read_input_tokens: known,
    cache_creation: {
      ephemeral_5m_input_tokens: lastsAnHour ? 0 : written,
      ephemeral_1h_input_tokens: lastsAnHour ? written : 0,
    },
  };
}
