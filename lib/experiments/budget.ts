import type { Conversation } from '@/lib/conversation/conversation';
import { historyOf } from '@/lib/conversation/history';
import { requestBody } from '@/lib/conversation/setup';
import type { Outcome } from '@/lib/conversation/tree';
import type { Gate, Halt } from '@/lib/loop/loop';
import { nextSetup } from '@/lib/loop/next-request';
import type { Runner } from '@/lib/loop/runner';
import type { ModelRequest } from '@/lib/model/client';
import { wasNeverSent } from '@/lib/protocol/failure';
import { asString } from '@/lib/protocol/json';
import { pricesOf } from '@/lib/protocol/prices';
import { costOf, estimateTokens } from '@/lib/protocol/usage';
import { ceilingOf, dollarsFor, unboundedPartOf, type Ceiling } from './ceiling';

export interface BudgetTerms {
  readonly dollarLimit: number;
  /** Sends requests whose cost nothing bounds, one at a time. The last of them may pass the limit. */
  readonly allowsUnbounded?: boolean;
  /** What earlier work under the same limit has spent. */
  readonly spent?: Spending;
  /** What the user can do about an objection, where that is not as on the page. */
  readonly remedies?: { readonly unpriced: string; readonly unbounded: string };
}

export interface Spending {
  /** What responses have reported, at list price. */
  readonly dollars: number;
  /** The most that may have been billed besides, for requests that broke off or reported no usage. */
  readonly unconfirmed: number;
}

export const NOTHING_SPENT: Spending = { dollars: 0, unconfirmed: 0 };

interface Claim extends Ceiling {
  readonly model: string;
  readonly isBounded: boolean;
}

const STOPPED: Halt = { kind: 'stopped' };
/** A gateway gives these when it has lost the API's answer, which may have been written and billed. */
const LOST_ANSWER = new Set([502, 504]);

/**
 * A dollar limit that any number of runs share: `runner.run(limit, budget.gateFor(runner))`. A request goes only once
 * the most that it can cost has been set aside. When one can never go, the budget closes, and every run halts as
 * `stopped` at its next request. Only the API costs money, so other model sources pass freely.
 */
export class Budget {
  spending: Spending;
  /** Why no more requests go, once that is so. */
  closedBecause: string | undefined;
  readonly #setAside = new Map<Claim, number>();
  /** By model, the most that a response has cost above its ceiling. Absent until one has shown its cost. */
  readonly #excess = new Map<string, number>();
  #queue: Promise<unknown> = Promise.resolve();
  #onSettled = (): void => {};

  constructor(private readonly terms: BudgetTerms) {
    this.spending = terms.spent ?? NOTHING_SPENT;
  }

  gateFor(runner: Runner): Gate {
    return async (send) => {
      const { conversation, signal } = runner;
      const source = runner.modelFor(conversation);
      if (source.kind !== 'api') return send();
      const request = { ...nextRequestOf(conversation), signal };
      this.closedBecause ??= objectionTo(conversation, this.terms);
      if (this.closedBecause) return STOPPED;

      const model = asString(request.body.model);
      const claim = {
        ...(await ceilingOf(source, request)),
        model,
        isBounded: !unboundedPartOf(request.body),
      };
      const admission = this.#queue.then(() => this.#admit(claim, signal));
      this.#queue = admission;
      if (!(await admission)) return STOPPED;
      try {
        return await send();
      } finally {
        const outcome = runner.conversation.tree.exchanges[conversation.tree.exchanges.length];
        if (outcome) this.#charge(claim, outcome);
        this.#setAside.delete(claim);
        this.#onSettled();
      }
    };
  }

  /** Claims are admitted in the order in which they came, so that cheap requests cannot crowd out a dear one. */
  async #admit(claim: Claim, signal: AbortSignal): Promise<boolean> {
    while (!this.closedBecause && !signal.aborted) {
      const needed = claim.dollars + (this.#excess.get(claim.model) ?? 0);
      const { dollars, unconfirmed } = this.spending;
      const held = [...this.#setAside.values()].reduce((sum, amount) => sum + amount, 0);
      const left = this.terms.dollarLimit - dollars - unconfirmed - held;
      const isIdle = this.#setAside.size === 0;
      if (needed <= left && (isIdle || [claim, ...this.#setAside.keys()].every(this.#mayOverlap))) {
        this.#setAside.set(claim, needed);
        return true;
      }
      if (isIdle) this.closedBecause = shortfall(claim, needed, left);
      else await new Promise<void>((resolve) => (this.#onSettled = resolve));
    }
    return false;
  }

  /** A gateway may add to a prompt, so a model's requests go alone until one has shown what it really costs. */
  readonly #mayOverlap = ({ model, isBounded }: Claim): boolean => isBounded && this.#excess.has(model);

  #charge(claim: Claim, outcome: Outcome): void {
    if (outcome.failure && wasNeverSent(outcome.failure)) return;
    const { dollars, unconfirmed } = this.spending;
    const cost = dollarsBilled(outcome, claim.model);
    const { status, type } = outcome.failure ?? {};
    const wasRefused = status === undefined ? type === 'request_too_large' : !LOST_ANSWER.has(status);
    if (cost !== undefined && !outcome.failure) {
      this.spending = { dollars: dollars + cost, unconfirmed };
      this.#excess.set(claim.model, Math.max(this.#excess.get(claim.model) ?? 0, cost - claim.dollars));
    } else if (!wasRefused) {
      const rest = Math.max((this.#setAside.get(claim) ?? 0) - (cost ?? 0), 0);
      this.spending = { dollars: dollars + (cost ?? 0), unconfirmed: unconfirmed + rest };
    }
  }
}

/** A gateway may give the model another name in its response, and then the one that was asked for sets the price. */
export function dollarsBilled({ response }: Outcome, model: string): number | undefined {
  return costOf(response) ?? costOf({ ...response, model });
}

export function nextRequestOf(conversation: Conversation): ModelRequest {
  const setup = nextSetup(conversation);
  const { betas, version } = setup;
  return { body: requestBody(setup, historyOf(conversation).messages), betas, version };
}

/** The tool or parameter that leaves the cost of a conversation's requests without a bound. */
export const unboundedPartIn = (conversation: Conversation): string | undefined =>
  unboundedPartOf(nextRequestOf(conversation).body);

/** Why the limit cannot be kept for this conversation, as far as can be told without asking the API. */
export function objectionTo(conversation: Conversation, terms: BudgetTerms): string | undefined {
  const { body } = nextRequestOf(conversation);
  const model = asString(body.model);
  const { unpriced, unbounded } = terms.remedies ?? { unpriced: "Give a price in the set-up's Request tab." };
  if (!pricesOf(model))
    return `The price of \`${model}\` is not known, so the dollar limit could not be kept. ${unpriced}`;
  const part = unboundedPartOf(body);
  if (part && !terms.allowsUnbounded)
    return `With \`${part}\` the server decides how much a request reads and writes, so the dollar limit could not be kept.${unbounded ? ` ${unbounded}` : ''}`;
  return undefined;
}

/** A likely ceiling for the next request, for a form to check a limit against before anything is counted. */
export function roughCeilingOf(conversation: Conversation): number {
  const { body } = nextRequestOf(conversation);
  return dollarsFor(body, estimateTokens(body));
}

function shortfall({ model, uncounted }: Claim, needed: number, left: number): string {
  const inCents = (dollars: number, round: (cents: number) => number): string =>
    `$${(round(Math.max(dollars, 0) * 100) / 100).toFixed(2)}`;
  const most = Number.isFinite(needed) ? inCents(needed, Math.ceil) : 'any amount';
  const sums = `The next request to \`${model}\` may cost ${most}, and ${inCents(left, Math.floor)} is left.`;
  return uncounted
    ? `${sums} It may fill the context window, since its tokens could not be counted: ${uncounted}`
    : sums;
}
