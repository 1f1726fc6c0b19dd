import clsx from 'clsx';
import { Check, Circle, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { Sentence } from '@/components/ui/Note';
import type { Question } from '@/lib/lessons/lesson';
import { choose, type OpenStep } from '@/lib/store/lesson';
import { useLanguage } from '@/lib/store/lesson/progress';

const MARKS = {
  untried: { Icon: Circle, box: 'hover:bg-hover', icon: 'text-muted' },
  missed: { Icon: X, box: 'border-danger/50', icon: 'text-danger' },
  passed: { Icon: Check, box: 'border-ok bg-added', icon: 'text-ok' },
};

/** In alphabetical order, so that a choice's place gives nothing away. Wrong ones can be tried after the right one. */
export function Choices({ open, question }: { open: OpenStep; question: Question }): ReactNode {
  const language = useLanguage();
  const choices = question.choices.toSorted((a, b) => a.label.en.localeCompare(b.label.en, 'en'));
  return (
    <div role="group" aria-label={question.ask[language]} className="space-y-1.5">
      {choices.map((choice) => {
        const tried = open.missed.includes(choice) ? 'missed' : 'untried';
        const { Icon, box, icon } = MARKS[choice === open.chosen ? 'passed' : tried];
        return (
          <button
            key={choice.label.en}
            type="button"
            className={clsx(
              'flex w-full items-start gap-2 rounded-lg border px-3 py-1.5 text-start wrap-anywhere',
              box,
            )}
            onClick={() => void choose(open, question, choice)}
          >
            <Icon aria-hidden size="1em" className={clsx('mt-[0.28em] shrink-0', icon)} />
            <span>
              <Sentence>{choice.label[language]}</Sentence>
            </span>
          </button>
        );
      })}
    </div>
  );
}
