import clsx from 'clsx';
import { useEffect, type ReactNode } from 'react';
import type { Severity } from '@/lib/contract/rule';
import { isPartial } from '@/lib/formats/partial';
import t from '@/lib/messages/en/shell';
import { useFindings } from '@/lib/store/findings';
import { notifyError } from '@/lib/store/notices';
import { foldPane, showPane, useUi } from '@/lib/store/ui';
import { useWorkbench } from '@/lib/store/workbench';

export function toggleProblems(): void {
  const { pane, folded } = useUi.getState();
  const isInView = matchMedia('(min-width: 64rem)').matches ? !folded.problems : pane === 'problems';
  if (!isInView) return showPane('problems');
  foldPane('problems', true);
  showPane('loop');
}

const useCount = (severity: Severity): number | undefined =>
  useFindings(({ report }) => report?.findings.filter((finding) => finding.severity === severity).length);

/** In the status bar. */
export function ProblemCounts(): ReactNode {
  useEffect(() => {
    // The rules are not needed to show the page, so they load after it.
    import('@/lib/store/findings/watch').then(({ watchFindings }) => watchFindings()).catch(notifyError);
  }, []);
  const [errors, warnings, advice] = [useCount('error'), useCount('warning'), useCount('advice')];
  const isPart = useWorkbench(({ conversation }) => isPartial(conversation));
  return (
    <button
      type="button"
      title={t.toggleProblems}
      className="flex h-6 items-center gap-3 hover:text-ink"
      onClick={toggleProblems}
    >
      <span className={clsx(errors && 'font-semibold text-danger')}>
        {errors === undefined
          ? t.checking
          : isPart
            ? t.errorsInPart({ count: errors })
            : `${errors > 0 ? '' : '✓ '}${t.errors({ count: errors })}`}
      </span>{' '}
      {!!warnings && <span className="text-warn max-sm:hidden">{t.warnings({ count: warnings })} </span>}
      {!!advice && <span className="max-sm:hidden">{t.advice({ count: advice })}</span>}
    </button>
  );
}
