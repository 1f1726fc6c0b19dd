import type { NextStep } from '@/lib/loop/next-step';
import { callerIdOf } from '@/lib/protocol/blocks';
import { stopReasonFacts } from '@/lib/protocol/stop-reasons';

export interface Explanation {
  /** A stop reason, or one of the cases that no stop reason marks. */
  readonly topic: string;
  readonly why: string;
  readonly next: string;
}

const ofStopReason = (topic: string): Explanation => ({ topic, ...stopReasonFacts(topic) });

/** Why the loop stands where it does, and what a correct one does next. */
export function explainStep(step: NextStep): Explanation {
  if (step.kind === 'send') {
    if (step.resuming) return ofStopReason(step.resuming);
    return {
      topic: 'send',
      why: 'It is your app’s turn to send a request.',
      next: 'The API keeps no state, so each request carries all of it again, with the tools.',
    };
  }
  if (step.kind === 'ask-user') {
    if (step.after?.stopReason) return ofStopReason(step.after.stopReason);
    const why = step.after
      ? 'The history ends on an assistant message with no call waiting.'
      : 'There is nothing to send yet.';
    return { topic: 'prompt', why, next: 'A user message starts the loop.' };
  }
  if (step.calls.some(({ block }) => callerIdOf(block) !== undefined)) {
    return {
      topic: 'programmatic',
      why: "Code running on Anthropic's servers called your tool, and is suspended until it has the result.",
      next: 'Answer with text results and nothing else, and send the `container` id back.',
    };
  }
  if (step.deferred.length > 0) {
    return {
      topic: 'mixed-turn',
      why: 'The model called a client tool and a server tool in the same turn.',
      next: 'Your app answers only the client call, with results and nothing else. The server tool gets no `tool_result`: its result opens the next response.',
    };
  }
  if (step.calls.some(({ name, block }) => name === 'wait' && !block.toolset_name)) {
    return {
      topic: 'wait',
      why: 'The model called `wait`: it has nothing to do until a running call has a result.',
      next: 'Your app does the waiting. It then answers `wait`, and adds each result that is ready.',
    };
  }
  if (step.calls.length === 1) return ofStopReason('tool_use');
  return {
    topic: 'parallel',
    why: `The model asked for ${step.calls.length} calls at once.`,
    next: 'Your app answers all of them in one user message, each by its `tool_use_id`.',
  };
}

const GOES_ON = 'Step moves on through the trace, and sends nothing.';

/** The same for a point in a trace, where it is nobody's turn: all of it has happened already. */
export function explainRecordedStep(step: NextStep, isEnd: boolean): Explanation {
  const { topic, why } = explainStep(step);
  if (step.kind === 'ask-user')
    return { topic, why, next: isEnd ? 'The trace ends here. A follow-up would continue it.' : GOES_ON };
  if (step.kind === 'run-tools')
    return { topic, why, next: isEnd ? 'The trace ends before the results.' : GOES_ON };
  return isEnd
    ? {
        topic,
        why: 'The trace ends before a response to this.',
        next: process.env.LOOPSTEP_REPORT ? '' : 'Step would ask the model source for one.',
      }
    : {
        topic,
        why: step.resuming ? why : 'The next response was given the history up to here.',
        next: GOES_ON,
      };
}
