import { ArrowRight } from 'lucide-react';
import { useRouter } from 'next/navigation';
import type { ReactNode } from 'react';
import { Button } from '@/components/ui/Button';
import { Sentence } from '@/components/ui/Note';
import type { Conversation } from '@/lib/conversation/conversation';
import { LESSON_IDS, lessonPath } from '@/lib/lessons/catalogue';
import { hintFor, lastFailure, unmet } from '@/lib/lessons/judge';
import t from '@/lib/messages/en/lessons';
import { useSpokenLanguage } from '@/lib/store/language';
import { goToStep, type OpenStep } from '@/lib/store/lesson';
import { useWorkbench } from '@/lib/store/workbench';
import { focusOnArrival } from './focus-on-arrival';
import { Prose } from './Prose';
import { writtenIn } from './written-in';

function reveal(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: 'nearest' });
}

export function Feedback({ open }: { open: OpenStep }): ReactNode {
  const conversation = useWorkbench((state) => state.conversation);
  const { step, standing, wrong } = open;
  const solved = standing === 'done';
  // A question's choices start afresh, so only a task can be left with no way on.
  const isAstray = !step.choices && standing === 'astray';
  return (
    <div role="status" className="empty:hidden">
      {wrong || isAstray ? (
        <Wrong key={wrong?.label} conversation={conversation}>
          {wrong ? <Prose text={wrong.why ?? ''} /> : <WhyAstray open={open} conversation={conversation} />}
        </Wrong>
      ) : (
        solved && <Right open={open} />
      )}
      {solved && <Onwards open={open} />}
    </div>
  );
}

/** The judge's sentences are in English, so only a lesson in English shows them. */
function WhyAstray({ open, conversation }: { open: OpenStep; conversation: Conversation }): ReactNode {
  const language = useSpokenLanguage();
  const hint = hintFor(open, conversation);
  if (hint) return <Prose text={hint.why} />;
  const { lesson, step, start } = open;
  const isShown = !lesson.follow_solution && new Intl.Locale(lesson.lang).language === 'en';
  return [...(isShown ? unmet(step.expect, start, conversation) : []), t.astray].map((sentence, index) => (
    <p key={index} {...writtenIn(language)} className="wrap-anywhere">
      <Sentence>{sentence}</Sentence>
    </p>
  ));
}

function Wrong({ conversation, children }: { conversation: Conversation; children: ReactNode }): ReactNode {
  const failure = lastFailure(conversation);
  return (
    <div ref={reveal} className="scroll-m-3 space-y-1.5 rounded-lg bg-danger/8 px-3 py-2.5">
      <p lang={useSpokenLanguage()} className="font-semibold text-danger">
        {t.wrong}
      </p>
      {children}
      {failure && (
        <p {...writtenIn('en')} className="text-[0.85em] wrap-anywhere">
          <strong className="font-mono">{failure.status}</strong> <Sentence>{failure.message}</Sentence>
        </p>
      )}
    </div>
  );
}

function Right({ open: { step, chosen } }: { open: OpenStep }): ReactNode {
  return (
    <div className="space-y-1.5 rounded-lg bg-added px-3 py-2.5">
      <p lang={useSpokenLanguage()} className="font-semibold text-ok">
        {step.choices ? t.right : t.done}
      </p>
      <Prose text={chosen?.why ?? ''} />
      <Prose text={step.outcome} />
    </div>
  );
}

function Onwards({ open }: { open: OpenStep }): ReactNode {
  const router = useRouter();
  const isLast = open.index === open.lesson.steps.length - 1;
  const next = LESSON_IDS.find((_id, index) => LESSON_IDS[index - 1] === open.id);
  const label = next ? t.nextLesson : t.allLessons;
  return (
    <div lang={useSpokenLanguage()} className="mt-2 flex items-center justify-end gap-3">
      {isLast && <p className="me-auto font-semibold">{t.finished}</p>}
      <Button
        ref={focusOnArrival}
        variant="primary"
        onClick={() =>
          isLast ? router.push(next ? lessonPath(next) : '/learn/') : void goToStep(open, open.index + 1)
        }
      >
        {isLast ? label : t.next}
        <ArrowRight aria-hidden size={15} className="rtl:rotate-180" />
      </Button>
    </div>
  );
}
