import { callerIdOf, isBlock, partOf } from '@/lib/protocol/blocks';
import { asList, asNumber, asString, stringifyJson, type JsonObject } from '@/lib/protocol/json';
import type { StopReason } from '@/lib/protocol/stop-reasons';
import { estimateTokens } from '@/lib/protocol/usage';
import type { Fragments } from '@/lib/model/sse';
import { cut } from './words';

/** A response before its envelope. */
export interface ResponseDraft {
  readonly content: readonly JsonObject[];
  readonly stopReason: StopReason;
  readonly stopSequence?: string;
  readonly stopDetails?: JsonObject;
  readonly fragments?: Fragments;
}

const CALL_OVERHEAD = 8;

/** The text that the model had to write for a block. Results, and calls made by code, cost it nothing. */
function writtenText(block: JsonObject): string {
  if (partOf(block).endsWith('call')) return callerIdOf(block) ? '' : stringifyJson(block.input);
  return asString(block.text) + asString(block.thinking);
}

const overheadOf = (block: JsonObject): number => (block.input && writtenText(block) ? CALL_OVERHEAD : 0);
const tokensOf = (block: JsonObject): number => overheadOf(block) + estimateTokens(writtenText(block));

export const outputTokens = (content: readonly JsonObject[]): number =>
  content.reduce((sum, block) => sum + tokensOf(block), 0);

/** Ends the draft where the request's `stop_sequences` or `max_tokens` would. */
export function withinLimits(draft: ResponseDraft, body: JsonObject): ResponseDraft {
  const stopped = atStopSequence(draft, asList(body.stop_sequences).map(asString).filter(Boolean));
  let left = asNumber(body.max_tokens);
  for (const [index, block] of stopped.content.entries()) {
    // The limit holds for each call of the model, and the server calls it again after each result.
    if (partOf(block) === 'server-result') left = asNumber(body.max_tokens);
    if (tokensOf(block) > left) {
      const share = (left - overheadOf(block)) / estimateTokens(writtenText(block));
      return cutAt(stopped, index, share, 'max_tokens');
    }
    left -= tokensOf(block);
  }
  return stopped;
}

/** Drops what follows a block, and keeps only a share of the block itself. */
export function cutAt(
  { content }: ResponseDraft,
  index: number,
  share: number,
  stopReason: StopReason,
): ResponseDraft {
  const block = content[index] ?? {};
  const whole = writtenText(block);
  const kept = cut(whole, Math.max(0, Math.floor(whole.length * share)));
  const before = content.slice(0, index);
  if (!kept.trim()) return { content: before, stopReason };
  if (block.input) {
    return { content: [...before, { ...block, input: {} }], stopReason, fragments: { [index]: kept } };
  }
  return { content: [...before, { ...block, [asString(block.type)]: kept }], stopReason };
}

function atStopSequence(draft: ResponseDraft, sequences: readonly string[]): ResponseDraft {
  for (const [index, block] of draft.content.entries()) {
    const text = isBlock(block, 'text') ? asString(block.text) : '';
    const [stopSequence] = sequences
      .filter((sequence) => text.includes(sequence))
      .sort((a, b) => text.indexOf(a) - text.indexOf(b));
    if (stopSequence === undefined) continue;
    // Half a character more, so that rounding cannot cost a whole one.
    const share = (text.indexOf(stopSequence) + 0.5) / text.length;
    return { ...cutAt(draft, index, share, 'stop_sequence'), stopSequence };
  }
  return draft;
}
