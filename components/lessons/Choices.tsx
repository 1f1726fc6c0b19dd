import clsx from 'clsx';
import { Check, Circle, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { Sentence } from '@/components/ui/Note';
import { choose, type OpenStep } from '@/lib/store/lesson';

const MARKS = {
  untried: { Icon: Circle, box: 'hover:bg-hover', icon: 'text-muted' },
  missed: { Icon: X, box: 'border-danger/50', icon: 'text-danger' },
  passed: { Icon: Check, box: 'border-ok bg-added', icon: 'text-ok' },
};

/** Wrong ones can be tried after the right one. */
export function Choices({ open }: { open: OpenStep }): ReactNode {
  const { ask, choices = [] } = open.step;
  return (
    <div role="group" aria-label={ask} className="space-y-1.5">
      {choices.map((choice) => {
        const tried = open.missed.includes(choice) ? 'missed' : 'untried';
        const { Icon, box, icon } = MARKS[choice === open.chosen ? 'passed' : tried];
        return (
          <button
            key={choice.label}
            type="button"
            className={clsx(
              'flex w-full items-start gap-2 rounded-lg border px-3 py-1.5 text-start wrap-anywhere',
              box,
            )}
            onClick={() => void choose(open, choice)}
          >
            <Icon aria-hidden size="1em" className={clsx('mt-[0.28em] shrink-0', icon)} />
            <span>
              <Sentence>{choice.label}</Sentence>
            </span>
          </button>
        );
      })}
    </div>
  );
}
