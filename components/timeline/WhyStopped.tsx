import type { ReactNode } from 'react';
import { LessonLink } from '@/components/lessons/LessonLink';
import { explainStep } from './explain-step';
import { Note, Sentence } from '@/components/ui/Note';
import { historyOf } from '@/lib/conversation/history';
import { nextStep } from '@/lib/loop/next-step';
import { nearestExchange } from '@/lib/store/exchanges';
import { positionOf, useWorkbench } from '@/lib/store/workbench';

export function WhyStopped({ className }: { className: string }): ReactNode {
  const state = useWorkbench();
  const { conversation } = state;
  // A failed attempt explains itself in the timeline.
  if (conversation.inFlight || nearestExchange(state)?.failure) return null;
  const step = nextStep(conversation, historyOf(conversation).path[positionOf(state) - 1] ?? null);
  const { topic, why, next } = explainStep(step);
  const hasStopped = topic !== 'send' && topic !== 'prompt';
  return (
    <Note title={hasStopped ? 'Why the loop stopped here' : 'What comes next'} className={className}>
      <p aria-live="polite">
        <Sentence>{`${why} ${next}`}</Sentence>
      </p>
      <LessonLink topic={topic} />
    </Note>
  );
}
