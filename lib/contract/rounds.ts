import { blocksOf, callerIdOf } from '@/lib/protocol/blocks';
import { asObject, type JsonObject } from '@/lib/protocol/json';
import type { Call, PairedMessage, Pairing, Result } from '@/lib/protocol/pairing';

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
  readonly reply: readonly PairedMessage[];
  readonly turnBlocks: readonly Site[];
  /** The blocks of the reply's user messages, which the API reads as one. */
  readonly replyBlocks: readonly Site[];
  /** The turn's client calls. */
  readonly calls: readonly Call[];
  /** The reply's client results. */
  readonly results: readonly Result[];
  /** The reply's results by id. */
  readonly answers: ReadonlyMap<string, readonly Result[]>;
  readonly unanswered: readonly Call[];
  /** Server calls, of this turn or carried into it, that the next turn may still finish. */
  readonly pending: readonly Call[];
  /** Server calls without a result whose turn a user message has closed. */
  readonly stranded: readonly Call[];
}

const byLastMessage = new WeakMap<PairedMessage, Round>();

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

/** As `flatMap`, which is slow, for lists that nearly always hold one message. */
function gather<Item>(
  messages: PairedMessage[],
  from: (entry: PairedMessage) => readonly Item[],
): readonly Item[] {
  return messages.length === 1 ? from(messages[0] as PairedMessage) : messages.flatMap(from);
}

function newRound(messages: readonly PairedMessage[], previous: Round | undefined): Round {
  const turn = messages.filter(({ role }) => role === 'assistant');
  const reply = messages.slice(turn.length);
  const fromUser = reply.filter(({ role }) => role === 'user');
  const allCalls = gather(turn, (entry) => entry.calls);
  const calls = allCalls.filter(isClient);
  const results = gather(fromUser, (entry) => entry.results).filter(isClient);
  const answers = new Map<string, Result[]>();
  for (const result of results) {
    if (!answers.get(result.id)?.push(result)) answers.set(result.id, [result]);
  }
  const carried = previous && previous.replyBlocks.length === previous.results.length ? previous.pending : [];
  const serverCalls = [...carried, ...allCalls.filter((call) => !isClient(call))];
  const finished =
    serverCalls.length > 0 && new Set(gather(turn, (entry) => entry.results).map(({ call }) => call?.id));
  const open = finished ? serverCalls.filter(({ id }) => !finished.has(id)) : serverCalls;
  // A server call waits for the client calls made beside it. Only suspended code waits through further turns.
  const mayWait = (call: Call): boolean =>
    fromUser.length === 0 || (carried.includes(call) ? calls.some(isProgrammatic) : calls.length > 0);
  return {
    previous,
    turn,
    reply,
    turnBlocks: gather(turn, sitesOf),
    replyBlocks: gather(fromUser, sitesOf),
    calls,
    results,
    answers,
    unanswered: calls.filter(({ id }) => !answers.has(id)),
    pending: open.filter(mayWait),
    stranded: open.filter((call) => !mayWait(call)),
  };
}

export function memoByRound<Value>(compute: (round: Round) => Value): (round: Round) => Value {
  const known = new WeakMap<Round, Value>();
  return (round) => {
    const value = known.get(round) ?? compute(round);
    known.set(round, value);
    return value;
  };
}
