import clsx from 'clsx';
import { useMemo, type ReactNode } from 'react';
import { definitionsOf } from '@/lib/conversation/setup';
import t from '@/lib/messages/en/timeline';
import type { PairedMessage } from '@/lib/protocol/pairing';
import { kindOf } from '@/lib/protocol/tools';
import { useHistory, useSetup } from '@/lib/store/workbench';
import { COLUMN } from './BlockCard';

const HEADINGS =
  'grid w-full py-1.5 text-[0.6875rem] font-medium tracking-wide whitespace-nowrap text-muted uppercase';

const isOnServer = ({ side }: { side: string }): boolean => side === 'server';
const usesServer = ({ calls, results }: PairedMessage): boolean =>
  calls.some(isOnServer) || results.some(isOnServer);

/** A tool that is offered counts before it is called, so that the lanes do not shift in the middle of a run. */
export function useHasServerLane(): boolean {
  const setup = useSetup();
  const { entries } = useHistory().pairing;
  const wasUsed = useMemo(() => entries.some(usesServer), [entries]);
  return wasUsed || definitionsOf(setup).some((definition) => kindOf(definition) === 'server');
}

export function LaneHeadings({ hasServerLane }: { hasServerLane: boolean }): ReactNode {
  return (
    <div aria-hidden className={clsx(COLUMN, HEADINGS, hasServerLane ? 'grid-cols-3' : 'grid-cols-2')}>
      <span>{t.yourApp}</span>
      <span className={hasServerLane ? 'text-center' : 'text-end'}>{t.model}</span>
      {hasServerLane && (
        <span className="justify-self-end">
          <span className="@max-lg:hidden">{t.anthropics}</span> {t.servers}
        </span>
      )}
    </div>
  );
}

/** Over the columns of `IterationRow`. */
export function CompactHeadings(): ReactNode {
  return (
    <div aria-hidden className="mx-auto w-full max-w-5xl px-3 @lg:px-4">
      <div className={clsx(HEADINGS, 'grid-cols-[2.75rem_minmax(0,2fr)_0.8rem_minmax(0,3fr)] gap-2 pe-2')}>
        <span className="text-end">{t.number}</span>
        <span>{t.appSent}</span>
        <span className="col-start-4">{t.modelReplied}</span>
      </div>
    </div>
  );
}
