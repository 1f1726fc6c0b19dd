import { mendForLive } from '@/lib/contract/live';
import { fork } from '@/lib/conversation/branches';
import { branchOf, withSetup, type BranchId, type Conversation } from '@/lib/conversation/conversation';
import { historyOf } from '@/lib/conversation/history';
import { enabledTools } from '@/lib/conversation/setup';
import type { Exchange } from '@/lib/conversation/tree';
import { asString } from '@/lib/protocol/json';
import { labelOf } from '@/lib/protocol/tools';
import { cannotRewind } from '@/lib/tools/kinds';
import type { LoopSources } from '@/lib/loop/host';
import type { Gate, Halt } from '@/lib/loop/loop';
import { nextSetup } from '@/lib/loop/next-request';
import { nextStep } from '@/lib/loop/next-step';
import { Runner } from '@/lib/loop/runner';
import {
  Budget,
  dollarsBilled,
  objectionTo,
  roughCeilingOf,
  type BudgetTerms,
  type Spending,
} from './budget';

export interface RepeatPlan extends BudgetTerms {
  /** Each run starts after this many messages of its branch. */
  readonly length: number;
  readonly branches: readonly BranchId[];
  /** With none, each branch keeps its own model. */
  readonly models: readonly string[];
  /** For each pair of a branch and a model. */
  readonly runs: number;
  readonly requestsPerRun: number;
  readonly concurrency: number;
}

export const MOST = { runs: 100, requestsPerRun: 100, concurrency: 8 };

/** One branch with one model, at the starting point. */
export interface Variant {
  readonly name: string;
  readonly start: Conversation;
}

export interface RepeatRun {
  readonly variant: Variant;
  /** From 1, within the variant. It is also the simulator's seed. */
  readonly number: number;
  /** The run's own copy, as it ended. */
  readonly conversation: Conversation;
  readonly halt: Halt;
}

export interface RepeatEnding {
  readonly kind: 'finished' | 'stopped' | 'dollar-limit' | 'key-refused';
  readonly detail?: string;
}

export interface RepeatHost extends LoopSources {
  onSpend(spending: Spending): void;
  onRun(run: RepeatRun): void;
}

const modelOf = (conversation: Conversation): string => asString(nextSetup(conversation).params.model);

/** Where to start: at the selected message, or just before it if it is a response. With none, at the last prompt. */
export function suggestedLength(conversation: Conversation, selected?: number): number {
  const { entries } = historyOf(conversation).pairing;
  const start = entries.findLast(
    ({ index, role, results }) =>
      role !== 'assistant' && (selected === undefined ? results.length === 0 : index <= selected),
  );
  return start ? start.index + 1 : entries.length;
}

export function variantsOf(
  conversation: Conversation,
  plan: Pick<RepeatPlan, 'length' | 'branches' | 'models'>,
): Variant[] {
  return plan.branches.flatMap((current) => {
    const source = { ...conversation, current, inFlight: undefined };
    const start = fork(source, Math.min(plan.length, historyOf(source).path.length));
    return (plan.models.length > 0 ? plan.models : [modelOf(start)]).map((model) => ({
      name: `${branchOf(source).name} · ${model}`,
      start: withSetup(start, (setup) => ({ ...setup, params: { ...setup.params, model } })),
    }));
  });
}

/** Why the plan cannot be run, if it cannot. */
export function refusalOf(
  variants: readonly Variant[],
  plan: RepeatPlan,
  isPaid: boolean,
): string | undefined {
  const isWithin = (key: keyof typeof MOST): boolean =>
    Number.isInteger(plan[key]) && plan[key] >= 1 && plan[key] <= MOST[key];
  if (!isWithin('runs')) return `Ask for 1 to ${MOST.runs} runs.`;
  if (!isWithin('requestsPerRun')) return `A run may send 1 to ${MOST.requestsPerRun} requests.`;
  if (!isWithin('concurrency')) return `From 1 to ${MOST.concurrency} runs can go at once.`;
  if (isPaid && !(plan.dollarLimit > 0)) return 'Set a dollar limit above zero.';
  if (variants.length === 0) return 'Choose at least one branch.';
  for (const { name, start } of variants) {
    const { length } = historyOf(start).path;
    if (length < plan.length)
      return `${name} has no message ${plan.length - 1}. Start after an earlier one, or leave that branch out.`;
    const live = enabledTools(branchOf(start).setup).find(cannotRewind);
    if (live) {
      return `\`${labelOf(live.definition)}\` cannot rewind, so each run would act on what the others left behind. Mock it or switch it off.`;
    }
    if (nextStep(start).kind === 'ask-user')
      return `In ${name} the loop waits for a user message at this point. Start after one.`;
    if (!isPaid) continue;
    const objection = objectionTo(start, plan);
    if (objection) return objection;
    const most = roughCeilingOf(start);
    if (most > plan.dollarLimit)
      return `One request of ${name} may cost $${Math.ceil(most * 100) / 100}. Raise the dollar limit, or lower \`max_tokens\`.`;
  }
  return undefined;
}

/** The requests that a run has made. */
export function exchangesOf({
  variant,
  conversation,
}: Pick<RepeatRun, 'variant' | 'conversation'>): Exchange[] {
  return conversation.tree.exchanges.slice(variant.start.tree.exchanges.length);
}

export function dollarsOf(run: Pick<RepeatRun, 'variant' | 'conversation'>): number {
  const model = modelOf(run.variant.start);
  return exchangesOf(run).reduce((sum, exchange) => sum + (dollarsBilled(exchange, model) ?? 0), 0);
}

/** Runs every variant `plan.runs` times, taking the variants in turn so that a repeat cut short is still fair. */
export async function repeat(
  variants: readonly Variant[],
  plan: RepeatPlan,
  host: RepeatHost,
  signal: AbortSignal,
): Promise<RepeatEnding> {
  const budget = new Budget(plan);
  let isKeyRefused = false;
  const isOver = (): boolean => signal.aborted || isKeyRefused || budget.closedBecause !== undefined;

  const runOnce = async (variant: Variant, number: number): Promise<void> => {
    const simulation = { script: variant.start.simulation?.script, seed: number };
    const isLive = host.modelFor(variant.start).kind === 'api';
    // The model is the plan's own choice, and stays as it is spelt there.
    const start = isLive
      ? mendForLive(variant.start, ({ path }) => path[0] !== 'model').conversation
      : variant.start;
    const runner = new Runner({ ...start, simulation }, host, signal);
    const withinBudget = budget.gateFor(runner);
    const gate: Gate = async (send) => {
      const halt = await withinBudget(async () => {
        const halt: Halt | undefined = isOver() ? { kind: 'stopped' } : await send();
        isKeyRefused ||= halt?.kind === 'failed' && halt.failure.status === 401;
        return halt;
      });
      host.onSpend(budget.spending);
      return halt;
    };

    const halt = await runner.run(plan.requestsPerRun, gate);
    const run = { variant, number, conversation: runner.conversation, halt };
    if (halt.kind !== 'stopped' || exchangesOf(run).length > 0) host.onRun(run);
  };

  const queue = Array.from({ length: plan.runs }, (_, index) =>
    variants.map((variant) => ({ variant, number: index + 1 })),
  )
    .flat()
    .values();
  const work = async (): Promise<void> => {
    for (const { variant, number } of queue) if (!isOver()) await runOnce(variant, number);
  };
  await Promise.all(Array.from({ length: plan.concurrency }, work));
  if (signal.aborted) return { kind: 'stopped' };
  if (isKeyRefused) return { kind: 'key-refused' };
  return budget.closedBecause ? { kind: 'dollar-limit', detail: budget.closedBecause } : { kind: 'finished' };
}
