import { blocksOf, callerIdOf, partOf } from '@/lib/protocol/blocks';
import { asObject, type JsonObject } from '@/lib/protocol/json';
import type { Call, PairedMessage, Pairing, Result } from '@/lib/protocol/pairing';
import { attached } from '@/lib/util/attached';
import { groupBy } from '@/lib/util/group';

/** A block and its place. A `Call` or a `Result` is one too. */
export interface Site {
  readonly block: JsonObject;
  readonly owner: PairedMessage;
  readonly index: number;
}

/**
 * An assistant turn and all that follows it before the next. It depends on no later message, so its identity
 * is a cache key. The round that opens a history usually has an empty `turn`.
 */
export interface Round {
  readonly previous: Round | undefined;
  readonly turn: readonly PairedMessage[];
  readonly followUp: readonly PairedMessage[];
  readonly turnBlocks: readonly Site[];
  /** The blocks of the follow-up's user messages, which the API reads as one. */
  readonly followUpBlocks: readonly Site[];
  /** The turn's client calls. */
  readonly calls: readonly Call[];
  /** The follow-up's client results. */
  readonly results: readonly Result[];

  readonly unanswered: readonly Call[];
  /** Server calls, of this turn or carried into it, that the next turn may still finish. */
  readonly pending: readonly Call[];
  /** Server calls without a result whose turn a user message has closed. */
  readonly stranded: readonly Call[];
  /** See `memoByRound`. */
  readonly memos: unknown[];
}

const byLastMessage = attached<PairedMessage, Round>();

/** Only the rounds after the last one already known are worked out. */
export function roundsOf({ entries }: Pairing): Round[] {
  const unknown: PairedMessage[][] = [];
  let latest: Round | undefined;
  for (let last = entries.at(-1); last && !(latest = byLastMessage.get(last));) {
    let start = last.turnStart;
    while (start > 0 && entries[start]?.role !== 'assistant') start = entries[start - 1]?.turnStart ?? 0;
    unknown.push(entries.slice(start, last.index + 1));
    last = entries[start - 1];
  }
  for (const messages of unknown.reverse()) {
    latest = newRound(messages, latest);
    byLastMessage.set(messages.at(-1) as PairedMessage, latest);
  }
  const rounds: Round[] = [];
  for (let round = latest; round; round = round.previous) rounds.push(round);
  return rounds.reverse();
}

export function sitesOf(owner: PairedMessage): Site[] {
  return blocksOf(owner.message).map((block, index) => ({ block: asObject(block), owner, index }));
}

export const isProgrammatic = (call: Call): boolean => callerIdOf(call.block) !== undefined;

export const isBefore = (left: Site, right: Site): boolean =>
  (left.owner.index - right.owner.index || left.index - right.index) < 0;

const isClient = ({ side }: Call | Result): boolean => side === 'client';

const NONE: readonly never[] = [];

// A long history has many rounds, nearly all plain. These two spare each of them a dozen new lists.

function only<Item>(items: readonly Item[], keep: (item: Item) => boolean): readonly Item[] {
  if (items.every(keep)) return items;
  return items.some(keep) ? items.filter(keep) : NONE;
}

function gather<Item>(
  messages: readonly PairedMessage[],
  from: (entry: PairedMessage) => readonly Item[],
): readonly Item[] {
  return messages.length === 1 ? from(messages[0] as PairedMessage) : messages.flatMap(from);
}

function newRound(messages: readonly PairedMessage[], previous: Round | undefined): Round {
  const firstReply = messages.findIndex(({ role }) => role !== 'assistant');
  const turn = firstReply < 0 ? messages : messages.slice(0, firstReply);
  const followUp = messages.slice(turn.length);
  const fromUser = only(followUp, ({ role }) => role === 'user');
  const allCalls = gather(turn, (entry) => entry.calls);
  const calls = only(allCalls, isClient);
  const results = only(
    gather(fromUser, (entry) => entry.results),
    isClient,
  );

  const carried = previous && holdsOnlyResults(previous) ? previous.pending : NONE;
  const open = calls === allCalls ? carried : [...carried, ...allCalls.filter((call) => !isClient(call))];
  const turnBlocks = gather(turn, sitesOf);
  const unfinished = only(
    without(
      open,
      gather(turn, (entry) => entry.results),
      ({ call }) => call?.id,
    ),
    // A new server tool may be answered by a new kind of block.
    ({ id }) => !turnBlocks.some(({ block }) => block.tool_use_id === id && partOf(block) === 'content'),
  );
  // A server call waits for the client calls made beside it. Only suspended code waits through further turns.
  const mayWait = (call: Call): boolean =>
    fromUser.length === 0 || (carried.includes(call) ? calls.some(isProgrammatic) : calls.length > 0);
  return {
    previous,
    turn,
    followUp,
    turnBlocks,
    followUpBlocks: gather(fromUser, sitesOf),
    calls,
    results,
    unanswered: without(calls, results, ({ id }) => id),
    pending: only(unfinished, mayWait),
    stranded: only(unfinished, (call) => !mayWait(call)),
    memos: [],
  };
}

function without(
  calls: readonly Call[],
  results: readonly Result[],
  idOf: (result: Result) => string | undefined,
): readonly Call[] {
  if (calls.every(({ id }, index) => results[index] && idOf(results[index]) === id)) return NONE;
  const answered = new Set(results.map(idOf));
  return calls.filter(({ id }) => !answered.has(id));
}

export const holdsOnlyResults = ({ followUpBlocks, results }: Round): boolean =>
  followUpBlocks.length === results.length;

/** A response that was stored twice breaks several rules, and is reported for its ids. */
export const repeatsCall = ({ turn }: Round): boolean =>
  turn.some(({ calls, turnStart }) => calls.some(({ namesake }) => namesake?.owner.turnStart === turnStart));

let memoCount = 0;

/** The value is kept on the round itself, which costs far less than a `WeakMap` of them all. */
export function memoByRound<Value>(compute: (round: Round) => Value): (round: Round) => Value {
  const slot = memoCount++;
  return (round) => (round.memos[slot] ??= compute(round)) as Value;
}

const resultsById = memoByRound(({ results }) => groupBy(results, ({ id }) => id));

/** The follow-up's results that have this id. */
export const resultsFor = (round: Round, id: string): readonly Result[] => resultsById(round).get(id) ?? NONE;

/** Whether the follow-up answers each call once, in the order of the calls, as nearly every follow-up does. */
export function isAnsweredInOrder({ calls, results }: Round): boolean {
  return calls.length === results.length && results.every(({ call }, index) => call === calls[index]);
}
