import type { PlannedCall } from '@/lib/conversation/simulation';
import { blocksOf, callerIdOf, isFailedResult, textOf } from '@/lib/protocol/blocks';
import { asList, asObject, asString, type JsonObject } from '@/lib/protocol/json';
import type { Call, PairedMessage, Pairing } from '@/lib/protocol/pairing';
import { attached } from '@/lib/util/attached';
import { cut } from './words';

/** A call that the model made, with the latest thing that came back. */
export interface PastCall extends PlannedCall {
  readonly id: string;
  readonly isServer: boolean;
  /** The same for calls that were made together. */
  readonly round: number;
  readonly result: JsonObject | undefined;
  readonly failed: boolean;
  readonly running: boolean;
}

/** Where the conversation stands, as the model would see it. */
export interface Situation {
  /** The latest thing that the user asked. */
  readonly prompt: string;
  /** The calls made for that prompt, and async calls that have ended since. */
  readonly calls: readonly PastCall[];
  /** The last few calls made for earlier prompts. */
  readonly earlier: readonly PastCall[];
}

const PROMPT_CHARACTERS_READ = 2000;
const EARLIER_CALLS_KEPT = 8;

export function situationOf(pairing: Pairing): Situation {
  const asked = pairing.entries.findLast((entry) => startsTask(entry, pairing));
  const since = asked?.index ?? 0;
  const all: Call[] = [];
  // Code that calls tools is only their carrier: the calls are what the model asked for.
  const carriers = new Set<string | undefined>();
  for (const entry of pairing.entries) for (const call of entry.calls) all.push(call);
  for (const { block } of all) carriers.add(callerIdOf(block));
  const calls: PastCall[] = [];
  const earlier: Call[] = [];
  for (const call of all) {
    if (carriers.has(call.id)) continue;
    const isCurrent =
      call.owner.index > since ||
      pairing.resultsOf(call).some((result, nth) => nth > 0 && result.owner.index >= since);
    if (isCurrent) calls.push(pastCall(call, pairing));
    else earlier.push(call);
  }
  return {
    prompt: cut(promptOf(asked), PROMPT_CHARACTERS_READ),
    calls,
    earlier: earlier.slice(-EARLIER_CALLS_KEPT).map((call) => pastCall(call, pairing)),
  };
}

/** Clients put their own context before the user's words, so the last text is the one that asks. */
function promptOf(entry: PairedMessage | undefined): string {
  const texts = blocksOf(entry?.message).map((block) => textOf([block]).trim());
  return texts.findLast(Boolean) ?? '';
}

/** Text beside the results that were asked for is a note on them, and starts nothing new. */
function startsTask(entry: PairedMessage, pairing: Pairing): boolean {
  const isAllResults = entry.results.length === blocksOf(entry.message).length;
  if (entry.role !== 'user' || isAllResults || !promptOf(entry)) return false;
  return entry.results.every(
    ({ call, block }) => isFailedResult(block) || (call && pairing.resultsOf(call).length > 1),
  );
}

const described = attached<Call, PastCall>();

/** The same object until another result comes, so that what is worked out about it can be kept. */
function pastCall(call: Call, pairing: Pairing): PastCall {
  const result = pairing.resultsOf(call).at(-1)?.block;
  const known = described.get(call);
  if (known && known.result === result) return known;
  const past = describe(call, result);
  described.set(call, past);
  return past;
}

function describe(call: Call, result: JsonObject | undefined): PastCall {
  const { id, name, block, owner } = call;
  const resultsBefore = owner.results.filter(({ index }) => index < call.index).length;
  return {
    id,
    name,
    input: asObject(block.input),
    toolset: asString(block.toolset_name) || undefined,
    fromCode: callerIdOf(block) !== undefined,
    isServer: call.side === 'server',
    round: owner.index + resultsBefore / (owner.results.length + 1),
    result,
    failed: isFailedResult(result),
    running: result?.status === 'running',
  };
}

/** What a result says, whichever kind of tool gave it. */
export function resultText({ result }: Pick<PastCall, 'result'>): string {
  const content = result?.content;
  const { stdout, stderr, text, error_code, content: page } = asObject(content);
  const fetched = asObject(asObject(page).source).data;
  const titles = asList(content).map((item) => asString(asObject(item).title));
  const candidates = [textOf(content), stdout, stderr, text, error_code, fetched, titles.join('\n')];
  return candidates.map((candidate) => asString(candidate).trim()).find(Boolean) ?? '';
}

const RESULT_CHARACTERS_READ = 2000;

/** As much of a result as is searched for words. */
export const resultOpening = (call: PastCall): string => resultText(call).slice(0, RESULT_CHARACTERS_READ);
