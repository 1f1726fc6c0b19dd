import type { NextStep } from '@/lib/loop/next-step';
import t from '@/lib/messages/en/steps';
import { callerIdOf } from '@/lib/protocol/blocks';
import { knownStopReason, type StopReason } from '@/lib/protocol/stop-reasons';

export interface Explanation {
  /** A stop reason, or one of the cases that no stop reason marks. */
  readonly topic: string;
  readonly why: string;
  readonly next: string;
}

type Topic = StopReason | 'unknown' | 'send' | 'prompt' | 'programmatic' | 'mixed-turn' | 'wait';

const explain = (topic: Topic): Explanation => ({ topic, why: t[`why:${topic}`], next: t[`next:${topic}`] });

export const explainStopReason = (reason: string): Explanation =>
  explain(knownStopReason(reason) ?? 'unknown');

/** Why the loop stands where it does, and what a correct one does next. */
export function explainStep(step: NextStep): Explanation {
  if (step.kind === 'send') return step.resuming ? explainStopReason(step.resuming) : explain('send');
  if (step.kind === 'ask-user') {
    if (step.after?.stopReason) return explainStopReason(step.after.stopReason);
    return step.after ? { ...explain('prompt'), why: t.endsOnTurn } : explain('prompt');
  }
  if (step.calls.some(({ block }) => callerIdOf(block) !== undefined)) return explain('programmatic');
  if (step.deferred.length > 0) return explain('mixed-turn');
  if (step.calls.some(({ name, block }) => name === 'wait' && !block.toolset_name)) return explain('wait');
  if (step.calls.length === 1) return explain('tool_use');
  return { topic: 'parallel', why: t.whyParallel({ count: step.calls.length }), next: t.nextParallel };
}

/** The same for a point in a trace, where it is nobody's turn: all of it has happened already. */
export function explainRecordedStep(step: NextStep, isEnd: boolean): Explanation {
  const { topic, why } = explainStep(step);
  if (step.kind === 'ask-user') return { topic, why, next: isEnd ? t.traceEnds : t.traceGoesOn };
  if (step.kind === 'run-tools')
    return { topic, why, next: isEnd ? t.traceEndsBeforeResults : t.traceGoesOn };
  return isEnd
    ? {
        topic,
        why: t.traceEndsBeforeResponse,
        next: process.env.LOOPSTEP_REPORT ? '' : t.stepWouldAsk,
      }
    : {
        topic,
        why: step.resuming ? why : t.historyWasGiven,
        next: t.traceGoesOn,
      };
}
