// The most that a request can cost, worked out before it is sent.
import { countTokens, type ModelRequest } from '@/lib/model/client';
import type { ModelSource } from '@/lib/model/source';
import { blocksOf, contentBlocks, isBlock, typeOf } from '@/lib/protocol/blocks';
import { messageOf } from '@/lib/protocol/failure';
import { asList, asObject, stringifyJson, type Json, type JsonObject } from '@/lib/protocol/json';
import { modelFacts } from '@/lib/protocol/models';
import { isCustomTool, kindOf, labelOf, providesCodeExecution } from '@/lib/protocol/tools';
import { costOf, estimateTokens } from '@/lib/protocol/usage';
import { sleep } from '@/lib/util/sleep';

export interface Ceiling {
  readonly dollars: number;
  /** Why the API gave no count, where that left only the context window as a bound. */
  readonly uncounted?: string;
}

/** Room for the instructions that the API adds about tools, thinking and output formats. */
const ADDED_TOKENS = 2000;
/** A bound by size is some four times too high. Above this, a count frees enough of the limit to be worth a call. */
const WORTH_COUNTING = 20_000;
/** The API calls its count an estimate. */
const COUNT_MARGIN = 1.05;
/** Before each further attempt at a count that the API was too busy to give. */
const COUNT_WAITS_MS = [500, 2000];

/** Blocks that hold all that the model reads of them, in the clear or encrypted. */
const SELF_CONTAINED = new Set(['text', 'tool_use', 'thinking', 'redacted_thinking', 'search_result']);

/** What lets the server do more in this request than read it once and write `max_tokens`, if anything does. */
export function unboundedPartOf(body: JsonObject): string | undefined {
  const tool = asList(body.tools).find(
    (definition) => kindOf(definition) === 'server' || providesCodeExecution(definition),
  );
  if (tool) return labelOf(tool);
  if (asList(body.mcp_servers).length > 0) return 'mcp_servers';
  if (body.fallbacks != null) return 'fallbacks';
  if (typeOf(body.thread) === 'continue') return 'thread';
  const edits = asList(asObject(body.context_management).edits);
  return edits.map(typeOf).find((type) => type.startsWith('compact'));
}

/** What a request costs if it reads so many tokens, caches them all where it may, and writes all of `max_tokens`. */
export function dollarsFor(body: JsonObject, inputTokens: number): number {
  if (inputTokens === Infinity) return Infinity;
  const { model, max_tokens: output_tokens, speed } = body;
  const text = stringifyJson(body);
  const cached = text.includes('"cache_control":') ? inputTokens : 0;
  const usage = {
    input_tokens: inputTokens - cached,
    cache_creation_input_tokens: cached,
    cache_creation: { ephemeral_1h_input_tokens: text.includes('"ttl":"1h"') ? cached : 0 },
    output_tokens,
    speed,
    // Where the request names no region, its workspace may default to the dearer one.
    inference_geo: body.inference_geo ?? 'us',
  };
  return costOf({ model, usage }) ?? Infinity;
}

/** No token is shorter than a byte. Undefined with an image, a PDF or a tool whose definition the API supplies. */
export function tokensBoundBySize(body: JsonObject): number | undefined {
  const isSelfContained = (block: Json): boolean =>
    isBlock(block, 'tool_result')
      ? contentBlocks(block.content).every(isSelfContained)
      : SELF_CONTAINED.has(typeOf(block));
  const isBound =
    asList(body.tools).every(isCustomTool) && asList(body.messages).flatMap(blocksOf).every(isSelfContained);
  return isBound ? new TextEncoder().encode(stringifyJson(body)).length + ADDED_TOKENS : undefined;
}

/** For a request with an unbounded part, this covers only the rest of it. */
export async function ceilingOf(source: ModelSource, request: ModelRequest): Promise<Ceiling> {
  const { body } = request;
  const window = modelFacts(body.model)?.contextWindow ?? Infinity;
  const priced = (tokens: number): Ceiling => ({ dollars: dollarsFor(body, Math.min(tokens, window)) });
  const bySize = tokensBoundBySize(body);
  if (bySize !== undefined && bySize < WORTH_COUNTING) return priced(bySize);
  try {
    return priced(Math.ceil((await count(source, request)) * COUNT_MARGIN) + ADDED_TOKENS);
  } catch (error) {
    if (bySize !== undefined) return priced(bySize);
    if (unboundedPartOf(body)) return priced(estimateTokens(body));
    return { ...priced(window), uncounted: messageOf(error) };
  }
}

async function count(source: ModelSource, request: ModelRequest, waits = COUNT_WAITS_MS): Promise<number> {
  try {
    const tokens = await countTokens(source, request);
    if (tokens > 0) return tokens;
    throw new Error('The response held no count.');
  } catch (error) {
    const { status = 0 } = error as { status?: number };
    if (waits.length === 0 || (status !== 429 && status < 500)) throw error;
    await sleep(waits[0]);
    return count(source, request, waits.slice(1));
  }
}
