import { ArrowRight } from 'lucide-react';
import { useRouter } from 'next/navigation';
import type { ReactNode } from 'react';
import { Button } from '@/components/ui/Button';
import { Sentence } from '@/components/ui/Note';
import { LESSON_IDS, lessonPath } from '@/lib/lessons/catalogue';
import { lastFailure } from '@/lib/lessons/checks';
import type { LessonStep } from '@/lib/lessons/lesson';
import type { Text } from '@/lib/lessons/text';
import { WORDING } from '@/lib/lessons/wording';
import { goToStep, type OpenStep } from '@/lib/store/lesson';
import { useLanguage } from '@/lib/store/lesson/progress';
import { useWorkbench } from '@/lib/store/workbench';
import { focusOnArrival } from './focus-on-arrival';
import { Prose } from './Prose';

function reveal(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: 'nearest' });
}

export function Feedback({ open }: { open: OpenStep }): ReactNode {
  const conversation = useWorkbench((state) => state.conversation);
  const { step, standing, wrong } = open;
  const solved = standing === 'done';
  // A question's choices start afresh, so only a task can be left with no way on.
  const miss =
    'solution' in step && standing === 'astray'
      ? (step.misses?.find(({ when }) => when(conversation))?.why ?? WORDING.astray)
      : undefined;
  const why = wrong?.why ?? miss;
  return (
    <div role="status" className="empty:hidden">
      {why ? <Wrong key={why.en} why={why} /> : solved && <Right step={step} />}
      {solved && <Onwards open={open} />}
    </div>
  );
}

function Wrong({ why }: { why: Text }): ReactNode {
  const language = useLanguage();
  const failure = useWorkbench((state) => lastFailure(state.conversation));
  return (
    <div ref={reveal} className="scroll-m-3 space-y-1.5 rounded-lg bg-danger/8 px-3 py-2.5">
      <p className="font-semibold text-danger">{WORDING.wrong[language]}</p>
      <Prose text={why} />
      {failure && (
        <p lang="en" className="text-[0.85em] wrap-anywhere">
          <strong className="font-mono">{failure.status}</strong> <Sentence>{failure.message}</Sentence>
        </p>
      )}
    </div>
  );
}

function Right({ step }: { step: LessonStep }): ReactNode {
  return (
    <div className="space-y-1.5 rounded-lg bg-added px-3 py-2.5">
      <p className="font-semibold text-ok">{WORDING['choices' in step ? 'right' : 'done'][useLanguage()]}</p>
      <Prose text={step.outcome} />
    </div>
  );
}

function Onwards({ open }: { open: OpenStep }): ReactNode {
  const language = useLanguage();
  const router = useRouter();
  const isLast = open.index === open.lesson.length - 1;
  const next = LESSON_IDS[LESSON_IDS.indexOf(open.id) + 1];
  const label = next ? WORDING.nextLesson : WORDING.allLessons;
  return (
    <div className="mt-2 flex items-center justify-end gap-3">
      {isLast && <p className="me-auto font-semibold">{WORDING.finished[language]}</p>}
      <Button
        ref={focusOnArrival}
        variant="primary"
        onClick={() =>
          isLast ? router.push(next ? lessonPath(next) : '/learn/') : void goToStep(open, open.index + 1)
        }
      >
        {(isLast ? label : WORDING.next)[language]}
        <ArrowRight aria-hidden size={15} />
      </Button>
    </div>
  );
}
