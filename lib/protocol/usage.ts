import { asList, asNumber, asObject, isList, isObject, type Json, type JsonObject } from './json';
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
  const iterations = asList(usage.iterations).map(asObject);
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
  const counts = samplingsOf(response.usage).map(countsOf);
  const sum = (kind: keyof Usage): number => counts.reduce((total, usage) => total + usage[kind], 0);
  const tokens = {
    input: sum('input'),
    output: sum('output'),
    cacheRead: sum('cacheRead'),
    cacheWrite: sum('cacheWrite'),
  };
  return { ...countsOf(response.usage), ...tokens };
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

/** The sum of `costByPart`. */
export function costOf(response: JsonObject | undefined): number | undefined {
  const cost = costByPart(response);
  return cost && cost.input + cost.cacheWrite + cost.cacheRead + cost.output + cost.serverTools;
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

function weigh(value: Json | undefined): number {
  if (typeof value === 'string') return value.length / CHARACTERS_PER_TOKEN;
  if (isList(value)) return value.reduce<number>((sum, item) => sum + weigh(item), 1);
  if (!isObject(value)) return value === undefined ? 0 : 1;
  if (value.type === 'base64') return TOKENS_PER_ATTACHMENT;
  let sum = 1;
  for (const key in value) sum += weigh(key) + weigh(value[key]) + 1;
  return sum;
}
