import { asNumber, asObject, isList, isObject, keysOf, type Json, type JsonObject } from './json';
import { pricesOf } from './prices';

export interface Usage {
  /** All input: uncached, read from the cache and written to it. */
  readonly input: number;
  readonly output: number;
  readonly cacheRead: number;
  readonly cacheWrite: number;
  readonly webSearches: number;
}

/** US dollars, by what they paid for. */
export interface CostParts {
  /** Only the input that the cache had no part in. */
  readonly input: number;
  readonly cacheWrite: number;
  readonly cacheRead: number;
  readonly output: number;
  readonly serverTools: number;
}

const CACHE_WRITE_FACTOR = { fiveMinutes: 1.25, oneHour: 2 };
const FAST_FACTOR = 2;
const BATCH_FACTOR = 0.5;
const US_ONLY_FACTOR = 1.1;
const DOLLARS_PER_SEARCH = 0.01;

function countsOf(usage: JsonObject): Usage {
  const cacheRead = asNumber(usage.cache_read_input_tokens);
  const cacheWrite = asNumber(usage.cache_creation_input_tokens);
  return {
    input: asNumber(usage.input_tokens) + cacheRead + cacheWrite,
    output: asNumber(usage.output_tokens),
    cacheRead,
    cacheWrite,
    webSearches: asNumber(asObject(usage.server_tool_use).web_search_requests),
  };
}

/** What the answering model read and wrote. `billedUsageOf` has the rest. */
export function usageOf(response: JsonObject | undefined): Usage | undefined {
  return isObject(response?.usage) ? countsOf(response.usage) : undefined;
}

/** Each run of a model that is paid for. A compaction, an advisor and a declined attempt are only in `iterations`. */
function samplingsOf(usage: JsonObject): JsonObject[] {
  if (!isList(usage.iterations)) return [usage];
  const iterations = usage.iterations.map(asObject);
  const isAnswer = ({ type }: JsonObject): boolean => type === 'message' || type === 'fallback_message';
  const tokensOf = (sampling: JsonObject): number => countsOf(sampling).input + countsOf(sampling).output;
  // Claude Code may add up several requests' counts, and keep the iterations of just one.
  const listed = iterations.filter(isAnswer).reduce((sum, sampling) => sum + tokensOf(sampling), 0);
  return listed > 0 && listed >= tokensOf(usage)
    ? iterations
    : [usage, ...iterations.filter((other) => !isAnswer(other))];
}

/** All the tokens that a response is billed for. */
export function billedUsageOf(response: JsonObject | undefined): Usage | undefined {
  if (!isObject(response?.usage)) return undefined;
  const counts = countsOf(response.usage);
  if (!isList(response.usage.iterations)) return counts;
  const billed = { ...counts, input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };
  for (const sampling of samplingsOf(response.usage)) {
    const { input, output, cacheRead, cacheWrite } = countsOf(sampling);
    billed.input += input;
    billed.output += output;
    billed.cacheRead += cacheRead;
    billed.cacheWrite += cacheWrite;
  }
  return billed;
}

/** The models whose prices make up a response's cost. */
export function billedModelsOf(response: JsonObject | undefined): (Json | undefined)[] {
  return [...new Set(samplingsOf(asObject(response?.usage)).map(({ model }) => model ?? response?.model))];
}

/** Undefined without usage, or where the price of any model that ran is unknown. */
export function costByPart(response: JsonObject | undefined): CostParts | undefined {
  if (!isObject(response?.usage)) return undefined;
  const { usage } = response;
  const serverTools = countsOf(usage).webSearches * DOLLARS_PER_SEARCH;
  const cost = { input: 0, cacheWrite: 0, cacheRead: 0, output: 0, serverTools };
  const tier =
    (usage.service_tier === 'batch' ? BATCH_FACTOR : 1) * (usage.inference_geo === 'us' ? US_ONLY_FACTOR : 1);
  for (const sampling of samplingsOf(usage)) {
    const prices = pricesOf(sampling.model ?? response.model);
    if (!prices) return undefined;
    const { input, output, cacheRead, cacheWrite } = countsOf(sampling);
    const isFast = usage.speed === 'fast' && sampling.type !== 'advisor_message';
    const scale = (tier * (isFast ? (prices.fastFactor ?? FAST_FACTOR) : 1)) / 1e6;
    const long =
      prices.longPrompt && input > prices.longPrompt.above ? prices.longPrompt : { input: 1, output: 1 };
    const hourWrites = asNumber(asObject(sampling.cache_creation).ephemeral_1h_input_tokens);
    const writes =
      (cacheWrite - hourWrites) * (prices.cacheWrite ?? prices.input * CACHE_WRITE_FACTOR.fiveMinutes) +
      hourWrites * prices.input * CACHE_WRITE_FACTOR.oneHour;
    cost.input += (input - cacheRead - cacheWrite) * prices.input * long.input * scale;
    cost.cacheWrite += writes * long.input * scale;
    cost.cacheRead += cacheRead * prices.cacheRead * long.input * scale;
    cost.output += output * prices.output * long.output * scale;
  }
  return cost;
}

export const sumOfCost = (cost: CostParts): number =>
  cost.input + cost.cacheWrite + cost.cacheRead + cost.output + cost.serverTools;

export function costOf(response: JsonObject | undefined): number | undefined {
  const cost = costByPart(response);
  return cost && sumOfCost(cost);
}

export const CHARACTERS_PER_TOKEN = 4;
const TOKENS_PER_ATTACHMENT = 1500;
const knownEstimates = new WeakMap<object, number>();

/** A rough count for where the API has given none. Always shown as an estimate. */
export function estimateTokens(value: Json | undefined): number {
  if (typeof value !== 'object' || value === null) return Math.ceil(weigh(value));
  const estimate = knownEstimates.get(value) ?? Math.ceil(weigh(value));
  knownEstimates.set(value, estimate);
  return estimate;
}

/** The same estimate, unrounded and not remembered, which is quicker for a value that is looked at once. */
export function weigh(value: Json | undefined): number {
  if (typeof value === 'string') return value.length / CHARACTERS_PER_TOKEN;
  if (typeof value !== 'object' || value === null) return value === undefined ? 0 : 1;
  let sum = 1;
  if (isList(value)) for (const item of value) sum += weigh(item);
  else if (value.type === 'base64') return TOKENS_PER_ATTACHMENT;
  else {
    for (const key of keysOf(value)) {
      const member = value[key];
      if (member !== undefined) sum += key.length / CHARACTERS_PER_TOKEN + weigh(member) + 1;
    }
  }
  return sum;
}
