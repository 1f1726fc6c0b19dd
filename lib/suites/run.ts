import { mendForLive } from '@/lib/contract/live';
import type { Conversation } from '@/lib/conversation/conversation';
import { historyOf } from '@/lib/conversation/history';
import type { ToolEntry } from '@/lib/conversation/setup';
import { Budget, objectionTo, roughCeilingOf } from '@/lib/experiments/budget';
import type { BudgetTerms, Spending } from '@/lib/experiments/budget';
import type { LoopSources } from '@/lib/loop/host';
import type { Gate, Halt } from '@/lib/loop/loop';
import { Runner } from '@/lib/loop/runner';
import type { ModelSource } from '@/lib/model/source';
import { wasNeverSent } from '@/lib/protocol/failure';
import type { ResultSource } from '@/lib/tools/source';
import { sleep } from '@/lib/util/sleep';
import { judge, type Judgement } from './judge';
import { Retries } from './retries';
import type { Cell, Suite } from './suite';

export const DEFAULT_DOLLAR_LIMIT = 5;
export const DEFAULT_CONCURRENCY = 4;

export interface RunPlace extends Cell {
  /** From 1, within the cell. It is also the simulator's seed. */
  readonly number: number;
}

export interface SuiteRun extends RunPlace, Judgement {
  /** The run's own copy, as it ended. The runner keeps no hold on it. */
  readonly conversation: Conversation;
  /** How many messages it started with. */
  readonly from: number;
  readonly halt: Halt;
}

export interface SuiteTerms extends BudgetTerms {
  readonly concurrency: number;
}

/** Any `LoopSources` will do for the first two. */
export interface SuiteHost {
  modelFor(conversation: Conversation, place: RunPlace): ModelSource;
  resultSources(tool: ToolEntry, place: RunPlace): ResultSource | undefined;
  onRun(run: SuiteRun): void | Promise<void>;
  onSpend?(spending: Spending): void;
  /** A request has failed, and will be sent again after so long. */
  onWait?(seconds: number, reason: string): void;
}

export interface SuiteEnding {
  readonly kind: 'finished' | 'stopped' | 'dollar-limit' | 'key-refused';
  readonly detail?: string;
}

/** The variants take turns at each case, so that a suite cut short still compares like with like. */
export function* placesOf({ runs, cases, variants }: Suite): Generator<RunPlace> {
  for (let number = 1; number <= runs; number++)
    for (const index of cases.keys())
      for (const variant of variants.keys()) yield { case: index, variant, number };
}

/** Why the suite cannot go to the API within these terms, as far as can be told before anything is sent. */
export function objectionToSuite(suite: Suite, terms: BudgetTerms): string | undefined {
  for (const place of placesOf({ ...suite, runs: 1 })) {
    const { start } = suite.trialOf(place);
    const objection = objectionTo(start, terms);
    if (objection) return objection;
    const most = roughCeilingOf(start);
    if (most > terms.dollarLimit)
      return `One request of "${start.title}" may cost $${Math.ceil(most * 100) / 100}. Raise the dollar limit, or lower \`max_tokens\`.`;
  }
  return undefined;
}

/** Reports each run as it ends. One that is stopped before its first response is not reported. */
export async function runSuite(
  suite: Suite,
  terms: SuiteTerms,
  host: SuiteHost,
  signal: AbortSignal,
): Promise<SuiteEnding> {
  const budget = new Budget(terms);
  const retries = new Retries(signal, host.onWait?.bind(host));
  let refusal: string | undefined;
  let hasThrown = false;
  let wasReached = false;
  let isOutOfReach = false;
  const isOver = (): boolean =>
    signal.aborted ||
    hasThrown ||
    isOutOfReach ||
    refusal !== undefined ||
    budget.closedBecause !== undefined;

  const gateFor = (runner: Runner): Gate => {
    const withinBudget = budget.gateFor(runner);
    return async (send) => {
      const halt = await withinBudget(async () => {
        await retries.clearance();
        const halt: Halt | undefined = isOver() ? { kind: 'stopped' } : await send();
        if (halt?.kind === 'failed' && halt.failure.status === 401) refusal ??= halt.failure.message;
        wasReached ||= halt?.kind === 'failed' ? !wasNeverSent(halt.failure) : halt?.kind !== 'stopped';
        return halt;
      });
      host.onSpend?.(budget.spending);
      return halt;
    };
  };

  const runOnce = async (place: RunPlace, signal: AbortSignal): Promise<void> => {
    const trial = suite.trialOf(place);
    const sources: LoopSources = {
      modelFor: (conversation) => host.modelFor(conversation, place),
      resultSources: (tool) => host.resultSources(tool, place),
    };
    const { kind } = sources.modelFor(trial.start);
    // A source in this process never waits, and would leave no moment for Stop or for drawing.
    if (kind !== 'api') await sleep(0);
    const start = kind === 'simulator' ? trial.start : withSendableHistory(trial.start);
    const simulation = { script: start.simulation?.script, seed: place.number };
    const runner = new Runner({ ...start, simulation }, sources, signal);
    const gate = gateFor(runner);
    const halt = await runner.run(trial.maxRequests, kind === 'api' ? retries.around(gate) : gate);

    // Once the API has answered, a break in the network may pass, and costs only the runs that meet it.
    if (halt.kind === 'failed' && !wasReached) isOutOfReach = true;

    const { conversation } = runner;
    const from = historyOf(start).path.length;
    const judgement = judge(conversation, trial.expect, from);
    const wasStopped = halt.kind === 'stopped' || (halt.kind === 'failed' && halt.failure.type === 'stopped');
    if (wasStopped && judgement.measures.requests === 0) return;
    const error = wasStopped ? 'The run was stopped before its end.' : errorOf(halt, kind);
    const unjudged = error && ({ status: 'error', checks: [], failures: [error] } as const);
    await host.onRun({ ...place, ...judgement, ...unjudged, conversation, from, halt });
  };

  const queue = placesOf(suite);
  const running = new Set<AbortController>();
  signal.addEventListener('abort', () => running.forEach((own) => own.abort()));
  const work = async (): Promise<void> => {
    for (let next = queue.next(); !next.done && !isOver(); next = queue.next()) {
      // Each request leaves a trace on its signal, and the suite's own would gather thousands.
      const own = new AbortController();
      running.add(own);
      await runOnce(next.value, own.signal).catch((error: unknown) => {
        hasThrown = true;
        throw error;
      });
      running.delete(own);
    }
  };
  await Promise.all(Array.from({ length: terms.concurrency }, work));
  if (signal.aborted) return { kind: 'stopped' };
  if (isOutOfReach) return { kind: 'stopped', detail: 'The API could not be reached.' };
  if (refusal !== undefined) return { kind: 'key-refused', detail: refusal };
  return budget.closedBecause ? { kind: 'dollar-limit', detail: budget.closedBecause } : { kind: 'finished' };
}

/** A history may hold simulated or unsigned thinking. The set-up is what is being tested, and is never mended. */
function withSendableHistory(start: Conversation): Conversation {
  if (historyOf(start).path.length === 1) return start;
  return mendForLive(start, ({ path }) => path[0] === 'messages').conversation;
}

function errorOf(halt: Halt, source: ModelSource['kind']): string | undefined {
  if (halt.kind !== 'failed') return undefined;
  const { status, type, message } = halt.failure;
  if (source === 'replay') return message;
  return `The request failed (${[status, type].filter(Boolean).join(' ')}): ${message}`;
}
