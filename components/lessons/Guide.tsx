import { ChevronLeft, Download } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { Button } from '@/components/ui/Button';
import { CopyButton } from '@/components/ui/CopyButton';
import { download } from '@/components/ui/download';
import { Sentence } from '@/components/ui/Note';
import { LESSON_IDS } from '@/lib/lessons/catalogue';
import t from '@/lib/messages/en/lessons';
import { useSpokenLanguage } from '@/lib/store/language';
import { carryIntoWorkbench, goToStep, showSolution, type OpenStep } from '@/lib/store/lesson';
import { notify } from '@/lib/store/notices';
import { Choices } from './Choices';
import { Feedback } from './Feedback';
import { focusOnArrival } from './focus-on-arrival';
import { LanguageSwitch } from './LanguageSwitch';
import { LoopCode } from './LoopCode';
import { Prose } from './Prose';
import { RoundTrips } from './RoundTrips';
import { writtenIn } from './written-in';

const AIDS = { 'loop-code': LoopCode, 'round-trips': RoundTrips };

/** Beside the panes, or on a narrow screen above them, where the two scroll as one page. */
export function Guide({ open, link }: { open: OpenStep; link?: string }): ReactNode {
  const language = useSpokenLanguage();
  const { id, index, lesson, step } = open;
  const number = LESSON_IDS.findIndex((ours) => ours === id) + 1;
  const Aid = step.aid && AIDS[step.aid];
  const save = (): void =>
    download(`${number ? id : lesson.title}.md`, new Blob([lesson.source], { type: 'text/markdown' }));
  return (
    <aside
      lang={lesson.lang}
      aria-label={t.guide}
      className="flex shrink-0 flex-col text-[0.875rem]/[1.55] xl:text-[0.9375rem]/[1.55] max-lg:border-b-2 lg:w-[max(23rem,29vw)] lg:border-e"
    >
      <div {...writtenIn(lesson.lang)} className="flex items-center gap-2 border-b py-1.5 ps-2 pe-3">
        <Link
          href="/learn/"
          prefetch={false}
          aria-label={t.allLessons}
          title={t.allLessons}
          className="rounded-md p-1 hover:bg-hover"
        >
          <ChevronLeft aria-hidden size={16} className="rtl:rotate-180" />
        </Link>
        <h2 title={lesson.title} className="min-w-0 flex-1 truncate font-semibold">
          {number > 0 && `${number}. `}
          {lesson.title}
        </h2>
        {number > 0 && <LanguageSwitch />}
      </div>
      <div
        key={index}
        {...writtenIn(lesson.lang)}
        className="flex flex-1 flex-col gap-3 p-3 lg:overflow-y-auto lg:p-4 [&_:is(code,pre)]:[direction:ltr] [&_code]:[unicode-bidi:isolate]"
      >
        <h3
          ref={focusOnArrival}
          tabIndex={-1}
          className="text-[0.85em] font-medium wrap-anywhere text-muted outline-none"
        >
          <bdi lang={language}>{t.stepOf({ step: index + 1, steps: lesson.steps.length })}</bdi> ·{' '}
          <Sentence>{step.name}</Sentence>
        </h3>
        <Prose text={step.text} />
        <div className="border-s-3 border-accent ps-3 font-medium">
          <Prose text={step.ask} />
        </div>
        {step.choices && <Choices open={open} />}
        <Feedback open={open} />
        {Aid && <Aid />}
        <div lang={language} className="mt-auto flex flex-wrap gap-1.5 pt-3">
          {step.solution && open.standing !== 'done' && (
            <Button small onClick={() => showSolution(open)}>
              {t.showMe}
            </Button>
          )}
          <Button small onClick={() => void goToStep(open, index)}>
            {t.retryStep}
          </Button>
          <Button small onClick={() => void goToStep(open, 0)}>
            {t.restart}
          </Button>
          <Button small onClick={carryIntoWorkbench}>
            {t.carry}
          </Button>
          <Button small icon={Download} title={t.downloadHint} onClick={save}>
            {t.download}
          </Button>
          {number === 0 && (
            <CopyButton text={() => link ?? ''} {...(!link && { onClick: () => notify(t.tooLong) })}>
              {t.copyLink}
            </CopyButton>
          )}
        </div>
      </div>
    </aside>
  );
}
