import { blocksOf, roleOf, textOf } from '@/lib/protocol/blocks';
import { asObject, asString, sameJson, type Json } from '@/lib/protocol/json';
import { essenceOfBlock } from '@/lib/protocol/loose';
import { rowAt } from '../tree';
import type { Spelling } from './pool';

/** A history at which some request or response ended, whatever its spelling. */
interface Point<Step> {
  /** The steps that ended here and have not been continued, oldest first. */
  waiting?: Set<Step>;
  ended?: Step;
  /** The last step that sent this history and got a response. */
  answered?: Step;
}

/** 53 bits that stand for a history. Trimmed histories share no beginning, so a trie of them would be as large as the log. */
type Fingerprint = number;

const NO_HISTORY: Fingerprint = 0;

function extended(history: Fingerprint, { meaning }: Spelling): Fingerprint {
  const low = scramble((history >>> 0) + meaning + 1, 0x85ebca6b);
  const high = scramble(Math.floor(history / 2 ** 32) + Math.imul(meaning + 1, 0x9e3779b1) + low, 0xc2b2ae35);
  return (high >>> 11) * 2 ** 32 + ((low ^ high) >>> 0);
}

function scramble(value: number, factor: number): number {
  const product = Math.imul(value ^ (value >>> 16), factor);
  return product ^ (product >>> 13);
}

/** Where a request comes from. */
export interface Origin<Step> {
  readonly step: Step;
  /** Whether the request holds all of that step's history as it was. */
  readonly intact: boolean;
}

const SUMMARIES_KEPT = 8;
const SUMMARY_SAMPLE = 60;
const ENDINGS_KEPT = 8;

/** Finds the earlier step of a log that a request continues, also where the client rewrote the history. */
export class Lineage<Step> {
  readonly #points = new Map<Fingerprint, Point<Step>>();
  readonly #ends = new Map<Step, Fingerprint>();
  readonly #byCallId = new Map<string, Step>();
  readonly #byLastTwo = new Map<string, Step>();
  /** By first message. A refused request is often sent again, mended. */
  readonly #refused = new Map<number | undefined, Step>();
  #summaries: { sample: string; step: Step }[] = [];
  /** How the latest histories began and ended, to know them again under other ids. */
  #endings: { first?: number; length: number; lastTwo: readonly Spelling[]; step: Step }[] = [];

  /** Where several steps wait for the same request, those that are `shunned` come last. */
  constructor(private readonly shunned: (step: Step) => boolean) {}

  originOf(messages: readonly Spelling[]): Origin<Step> | undefined {
    const { origin, length: lengthKnown } = this.#latestTrace(messages);
    const step =
      this.#underOtherIds(messages, lengthKnown) ??
      (origin ? undefined : (this.#refused.get(messages[0]?.meaning) ?? this.#summarisedIn(messages[0])));
    return step ? { step, intact: false } : origin;
  }

  /** `request` is the whole history, or with `after` only what follows that step. */
  add(
    step: Step,
    request: readonly Spelling[],
    outcome: { turn?: Spelling; failed: boolean },
    after?: Step,
  ): void {
    const { turn, failed } = outcome;
    const sent = request.reduce(extended, (after && this.#ends.get(after)) ?? NO_HISTORY);
    const whole = turn ? extended(sent, turn) : sent;
    const end = this.#pointAt(whole);
    const history = turn ? [...request, turn] : request;
    this.#ends.set(step, whole);
    (end.waiting ??= new Set()).add(step);
    if (!failed) end.ended = step;
    if (!failed && history.length > 1) this.#byLastTwo.set(lastTwo(history, history.length - 1), step);
    if (failed) this.#refused.set(request[0]?.meaning, step);
    else this.#refused.delete(request[0]?.meaning);
    if (!turn) return;
    this.#pointAt(sent).answered = step;
    for (const id of callIdsOf(turn.message)) this.#byCallId.set(id, step);
    if (!after && request.length > 2) {
      const ending = { first: request[0]?.meaning, length: history.length, lastTwo: history.slice(-2), step };
      this.#endings = [ending, ...this.#endings.slice(0, ENDINGS_KEPT - 1)];
    }
    // The very end may be a closing tag that the client takes off.
    const sample = textOf(asObject(turn.message).content).slice(-1.5 * SUMMARY_SAMPLE, -0.5 * SUMMARY_SAMPLE);
    if (request.length > 2 && sample.length === SUMMARY_SAMPLE) {
      this.#summaries = [{ sample, step }, ...this.#summaries.slice(0, SUMMARIES_KEPT - 1)];
    }
  }

  /** Two runs of one prompt can get the same response. Each is then continued once. */
  markContinued(step: Step): void {
    this.#pointAt(this.#ends.get(step) ?? NO_HISTORY).waiting?.delete(step);
  }

  #pointAt(history: Fingerprint): Point<Step> {
    const point = this.#points.get(history) ?? {};
    this.#points.set(history, point);
    return point;
  }

  /** The later a trace of an earlier step lies in the request, the better the evidence. */
  #latestTrace(messages: readonly Spelling[]): { origin?: Origin<Step>; length: number } {
    const histories = [NO_HISTORY];
    messages.forEach((spelling, index) => histories.push(extended(histories[index] ?? NO_HISTORY, spelling)));
    const pointAfter = (length: number): Point<Step> =>
      this.#points.get(histories[length] ?? NO_HISTORY) ?? {};
    for (let length = messages.length; length > 0; length--) {
      const whole = this.#firstWaiting(pointAfter(length)) ?? pointAfter(length).ended;
      if (whole) return { origin: { step: whole, intact: true }, length };
      const { message } = rowAt(messages, length - 1);
      const step =
        this.#byLastTwo.get(lastTwo(messages, length - 1)) ??
        (roleOf(message) === 'assistant'
          ? (this.#callerOf(message) ?? pointAfter(length - 1).answered)
          : undefined);
      if (step) return { origin: { step, intact: false }, length };
    }
    // Results only repeat the ids of the message before them, unless that was trimmed away.
    for (const [index, { message }] of messages.entries()) {
      const step = this.#callerOf(message);
      if (step) return { origin: { step, intact: false }, length: index + 1 };
    }
    return { length: 0 };
  }

  #firstWaiting({ waiting }: Point<Step>): Step | undefined {
    for (const step of waiting ?? []) if (!this.shunned(step)) return step;
    return waiting?.values().next().value;
  }

  #callerOf(message: Json): Step | undefined {
    return callIdsOf(message)
      .map((id) => this.#byCallId.get(id))
      .find(Boolean);
  }

  /** Some clients make their ids afresh for each request. */
  #underOtherIds(messages: readonly Spelling[], lengthKnown: number): Step | undefined {
    return this.#endings.find(
      ({ first, length, lastTwo }) =>
        length > lengthKnown &&
        length <= messages.length &&
        first === messages[0]?.meaning &&
        lastTwo.every((spelling, index) =>
          sameJson(withoutIds(spelling), withoutIds(messages[length - 2 + index])),
        ),
    )?.step;
  }

  /** Compaction starts a new history with a summary that the old one ended in. */
  #summarisedIn(first: Spelling | undefined): Step | undefined {
    const text = textOf(asObject(first?.message).content);
    return this.#summaries.find(({ sample }) => text.includes(sample))?.step;
  }
}

const lastTwo = (history: readonly Spelling[], last: number): string =>
  `${history[last - 1]?.meaning} ${history[last]?.meaning}`;

const withoutIds = (spelling: Spelling | undefined): Json[] =>
  blocksOf(spelling?.message).map((block) =>
    essenceOfBlock({ ...asObject(block), id: null, tool_use_id: null }),
  );

const callIdsOf = (message: Json): string[] =>
  blocksOf(message)
    .map((block) => asString(asObject(block).id ?? asObject(block).tool_use_id))
    .filter(Boolean);
