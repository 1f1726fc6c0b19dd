import { toolNameOf } from '@/lib/conversation/block-filter';
import { branchOf, type Conversation } from '@/lib/conversation/conversation';
import { historyOf } from '@/lib/conversation/history';
import { toolFor } from '@/lib/conversation/setup';
import { asObject } from '@/lib/protocol/json';
import { schemaMismatches } from '@/lib/protocol/schema';
import { dollarsOf, exchangesOf, type RepeatRun } from './repeat';
import { fragmentOf, nextStep } from '@/lib/loop/next-step';

interface CallFacts {
  readonly tool: string;
  /** Undefined where the tool has no schema of the user's to check against. */
  readonly fits: boolean | undefined;
}

export interface RunFacts {
  readonly calls: readonly CallFacts[];
  readonly iterations: number;
  readonly dollars: number;
}

export interface ToolChoice {
  readonly tool: string;
  /** How many runs called it at all, and how many before any other tool. */
  readonly runs: number;
  readonly first: number;
  /** Of its calls, how many could be checked against a schema, and how many of those fit. */
  readonly checked: number;
  readonly fitting: number;
}

const knownFacts = new WeakMap<RepeatRun, RunFacts>();

/** What a run did after its starting point. */
export function factsOf(run: RepeatRun): RunFacts {
  const known = knownFacts.get(run);
  if (known) return known;
  const { conversation, variant } = run;
  const added = historyOf(conversation).pairing.entries.slice(historyOf(variant.start).path.length);
  const calls = added
    .flatMap((entry) => entry.calls)
    .map((call): CallFacts => {
      const { input_schema } = asObject(toolFor(branchOf(conversation).setup, call.block)?.definition);
      const mismatches = schemaMismatches(input_schema, call.block.input ?? {});
      const isBroken = fragmentOf(conversation, call) !== undefined;
      return { tool: toolNameOf(call.block), fits: mismatches && mismatches.length === 0 && !isBroken };
    });
  const iterations = exchangesOf(run).filter(({ reply }) => reply !== undefined).length;
  const facts = { calls, iterations, dollars: dollarsOf(run) };
  knownFacts.set(run, facts);
  return facts;
}

export function choiceOf(tool: string, runs: readonly RunFacts[]): ToolChoice {
  const calls = runs.flatMap((run) => run.calls).filter((call) => call.tool === tool);
  return {
    tool,
    runs: runs.filter((run) => run.calls.some((call) => call.tool === tool)).length,
    first: runs.filter((run) => run.calls[0]?.tool === tool).length,
    checked: calls.filter(({ fits }) => fits !== undefined).length,
    fitting: calls.filter(({ fits }) => fits).length,
  };
}

/** The stop reason of a turn that ended unfinished: cut off or refused. */
export function earlyStopOf(conversation: Conversation): string | undefined {
  const next = nextStep(conversation);
  return next.kind === 'ask-user' && next.after?.continuation !== 'finished'
    ? next.after?.stopReason
    : undefined;
}
