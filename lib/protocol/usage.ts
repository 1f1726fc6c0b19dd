import { asNumber, asObject, isList, isObject, type Json, type JsonObject } from './json';
import { modelFacts } from './models';

export interface Usage {
  /** All input: uncached, read from the cache and written to it. */
  readonly input: number;
  readonly output: number;
  readonly cacheRead: number;
  readonly cacheWrite: number;
  readonly webSearches: number;
}

const CACHE_WRITE_FACTOR = { fiveMinutes: 1.25, oneHour: 2 };
const DOLLARS_PER_SEARCH = 0.01;

export function usageOf(response: JsonObject | undefined): Usage | undefined {
  const usage = response?.usage;
  if (!isObject(usage)) return undefined;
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

/** US dollars at list price. Undefined without usage, or for a model that is not in the table. */
export function costOf(response: JsonObject | undefined): number | undefined {
  const usage = usageOf(response);
  const prices = modelFacts(response?.model)?.prices;
  if (!usage || !prices) return undefined;
  const hourWrites = asNumber(asObject(asObject(response?.usage).cache_creation).ephemeral_1h_input_tokens);
  const weightedInput =
    usage.input -
    usage.cacheRead -
    usage.cacheWrite +
    (usage.cacheWrite - hourWrites) * CACHE_WRITE_FACTOR.fiveMinutes +
    hourWrites * CACHE_WRITE_FACTOR.oneHour;
  const perMillion =
    weightedInput * prices.input + usage.cacheRead * prices.cacheRead + usage.output * prices.output;
  const factor = prices.longPrompt && usage.input > prices.longPrompt.above ? prices.longPrompt.factor : 1;
  return (perMillion * factor) / 1e6 + usage.webSearches * DOLLARS_PER_SEARCH;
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
