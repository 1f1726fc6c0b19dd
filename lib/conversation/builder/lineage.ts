import { blocksOf, roleOf, textOf } from '@/lib/protocol/blocks';
import { asObject, asString, sameJson, type Json } from '@/lib/protocol/json';
import { essenceOfBlock } from '@/lib/protocol/loose';
import type { Spelling } from './pool';

/** A history, whatever its spelling. */
class Point<Step> {
  #next?: Map<number, Point<Step>>;
  /** The steps that ended here and have not been continued, oldest first. */
  waiting?: Set<Step>;
  ended?: Step;
  /** The last step that sent this history and got a response. */
  answered?: Step;

  after({ meaning }: Spelling): Point<Step> {
    this.#next ??= new Map();
    const point = this.#next.get(meaning) ?? new Point<Step>();
    this.#next.set(meaning, point);
    return point;
  }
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
  readonly #root = new Point<Step>();
  readonly #ends = new Map<Step, Point<Step>>();
  readonly #byCallId = new Map<string, Step>();
  readonly #byLastTwo = new Map<string, Step>();
  /** By first message. A refused request is often sent again, mended. */
  readonly #refused = new Map<number | undefined, Step>();
  #summaries: { sample: string; step: Step }[] = [];
  /** How the latest histories began and ended, to know them again under other ids. */
  #endings: { first?: number; length: number; lastTwo: readonly Spelling[]; step: Step }[] = [];

  /** Where several steps wait for the same request, those that are `shunned` come last. */
  constructor(private readonly shunned: (step: Step) => boolean) {}

  /** The later a trace of an earlier step lies in the request, the better the evidence. */
  originOf(messages: readonly Spelling[]): Origin<Step> | undefined {
    let origin: Origin<Step> | undefined;
    let lengthKnown = 0;
    let point = this.#root;
    for (const [index, spelling] of messages.entries()) {
      const isReply = roleOf(spelling.message) === 'assistant';
      const changedReply = isReply ? point.answered : undefined;
      point = point.after(spelling);
      const whole = this.#firstWaiting(point) ?? point.ended;
      if (whole) {
        origin = { step: whole, intact: true };
        lengthKnown = index + 1;
        continue;
      }
      // Results only repeat the ids of the message before them, unless that was trimmed away.
      const caller = isReply || !origin ? this.#callerOf(spelling.message) : undefined;
      const step = this.#byLastTwo.get(lastTwo(messages, index)) ?? caller ?? changedReply;
      if (step) [origin, lengthKnown] = [{ step, intact: false }, index + 1];
    }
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
    const start = (after && this.#ends.get(after)) ?? this.#root;
    const sent = request.reduce((point, spelling) => point.after(spelling), start);
    const end = turn ? sent.after(turn) : sent;
    const history = turn ? [...request, turn] : request;
    this.#ends.set(step, end);
    (end.waiting ??= new Set()).add(step);
    if (!failed) end.ended = step;
    if (!failed && history.length > 1) this.#byLastTwo.set(lastTwo(history, history.length - 1), step);
    if (failed) this.#refused.set(request[0]?.meaning, step);
    else this.#refused.delete(request[0]?.meaning);
    if (!turn) return;
    sent.answered = step;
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
    this.#ends.get(step)?.waiting?.delete(step);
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
