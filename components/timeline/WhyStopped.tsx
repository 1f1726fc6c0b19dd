import type { ReactNode } from 'react';
import { LessonLink } from '@/components/lessons/LessonLink';
import { explainRecordedStep, explainStep } from './explain-step';
import { Note, Sentence } from '@/components/ui/Note';
import { isTrace } from '@/lib/conversation/conversation';
import { historyOf } from '@/lib/conversation/history';
import { sendersOf } from '@/lib/conversation/senders';
import { nextStep } from '@/lib/loop/next-step';
import t from '@/lib/messages/en/timeline';
import { nearestExchange } from '@/lib/store/exchanges';
import { isInPast, positionOf, useWorkbench } from '@/lib/store/workbench';

export default function WhyStopped({ className }: { className: string }): ReactNode {
  const state = useWorkbench();
  const { conversation } = state;
  // A failed attempt explains itself in the timeline.
  if (conversation.inFlight || nearestExchange(state)?.failure) return null;
  const step = nextStep(conversation, historyOf(conversation).path[positionOf(state) - 1] ?? null);
  // A branch that the user has made from a trace is theirs to go on with.
  const isRead =
    process.env.LOOPSTEP_REPORT ||
    (isTrace(conversation) && sendersOf(conversation).isOriginal[conversation.current]);
  const { topic, why, next } = isRead ? explainRecordedStep(step, !isInPast(state)) : explainStep(step);
  const hasStopped = topic !== 'send' && topic !== 'prompt';
  return (
    <Note title={isRead ? t.atThisPoint : hasStopped ? t.whyStopped : t.whatNext} className={className}>
      <p aria-live="polite">
        <Sentence>{t.sentences({ first: why, second: next })}</Sentence>
      </p>
      {!process.env.LOOPSTEP_REPORT && <LessonLink topic={topic} />}
    </Note>
  );
}
