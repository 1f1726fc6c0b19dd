import { ChevronLeft } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { Button } from '@/components/ui/Button';
import { LESSON_IDS, LESSONS } from '@/lib/lessons/catalogue';
import { WORDING } from '@/lib/lessons/wording';
import { carryIntoWorkbench, goToStep, showSolution, type OpenStep } from '@/lib/store/lesson';
import { useLanguage } from '@/lib/store/lesson/progress';
import { Choices } from './Choices';
import { focusOnArrival } from './focus-on-arrival';
import { LanguageSwitch } from './LanguageSwitch';
import { LoopCode } from './LoopCode';
import { Prose } from './Prose';
import { RoundTrips } from './RoundTrips';
import { Feedback } from './Feedback';

const AIDS = { 'loop-code': LoopCode, 'round-trips': RoundTrips };

/** Beside the panes, or on a narrow screen above them, where the two scroll as one page. */
export function Guide({ open }: { open: OpenStep }): ReactNode {
  const language = useLanguage();
  const { id, index, lesson, step } = open;
  const Aid = step.aid && AIDS[step.aid];
  return (
    <aside
      lang={language}
      aria-label={WORDING.guide[language]}
      className="flex shrink-0 flex-col text-[0.875rem]/[1.55] xl:text-[0.9375rem]/[1.55] max-lg:border-b-2 lg:w-[max(23rem,29vw)] lg:border-e"
    >
      <div className="flex items-center gap-2 border-b py-1.5 ps-2 pe-3">
        <Link
          href="/learn/"
          prefetch={false}
          aria-label={WORDING.allLessons[language]}
          title={WORDING.allLessons[language]}
          className="rounded-md p-1 hover:bg-hover"
        >
          <ChevronLeft aria-hidden size={16} />
        </Link>
        <h2 className="min-w-0 flex-1 truncate font-semibold">
          {LESSON_IDS.indexOf(id) + 1}. {LESSONS[id].title[language]}
        </h2>
        <LanguageSwitch />
      </div>
      <div key={index} className="flex flex-1 flex-col gap-3 p-3 lg:overflow-y-auto lg:p-4">
        <h3 ref={focusOnArrival} tabIndex={-1} className="text-[0.85em] font-medium text-muted outline-none">
          {WORDING.step[language]} {index + 1} / {lesson.length}
        </h3>
        <Prose text={step.text} />
        <div className="border-s-3 border-accent ps-3 font-medium">
          <Prose text={step.ask} />
        </div>
        {'choices' in step && <Choices open={open} question={step} />}
        <Feedback open={open} />
        {Aid && <Aid />}
        <div className="mt-auto flex flex-wrap gap-1.5 pt-3">
          {'solution' in step && open.standing !== 'done' && (
            <Button small onClick={() => showSolution(open)}>
              {WORDING.showMe[language]}
            </Button>
          )}
          <Button small onClick={() => void goToStep(open, index)}>
            {WORDING.retryStep[language]}
          </Button>
          <Button small onClick={() => void goToStep(open, 0)}>
            {WORDING.restart[language]}
          </Button>
          <Button small onClick={carryIntoWorkbench}>
            {WORDING.carry[language]}
          </Button>
        </div>
      </div>
    </aside>
  );
}
