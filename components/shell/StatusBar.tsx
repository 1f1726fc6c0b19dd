import { Command, Keyboard, PanelLeft, PanelRight, SunMoon } from 'lucide-react';
import { memo, useDeferredValue, type ReactNode } from 'react';
import { BreakpointsButton } from '@/components/mocks/BreakpointsButton';
import { ProblemCounts } from '@/components/problems/ProblemCounts';
import { IconButton } from '@/components/ui/Button';
import { formatCount, formatDollars, plural } from '@/components/ui/format';
import { runOf, type Run } from '@/lib/conversation/run';
import { totalsOf } from '@/lib/conversation/totals';
import { useGivenPrices } from '@/lib/store/prices';
import { library, useLibrary } from '@/lib/store/saving';
import { toggleTheme } from '@/lib/store/theme';
import { foldPane, openDialog } from '@/lib/store/ui';
import { useWorkbench } from '@/lib/store/workbench';

export function StatusBar(): ReactNode {
  return (
    <footer className="flex h-7 shrink-0 items-center gap-3 border-t ps-3 pe-1.5 text-xs whitespace-nowrap text-muted">
      <ProblemCounts />
      {!process.env.LOOPSTEP_REPORT && <BreakpointsButton />}
      <Totals />
      {!process.env.LOOPSTEP_REPORT && <SaveStatus />}
      <div className="flex">
        {!process.env.LOOPSTEP_REPORT && (
          <IconButton label="All commands" icon={Command} onClick={() => openDialog('palette')} />
        )}
        <IconButton
          label="Keyboard shortcuts"
          icon={Keyboard}
          className="max-lg:hidden"
          onClick={() => openDialog('shortcuts')}
        />
        <IconButton
          label="Fold or unfold the set-up"
          icon={PanelLeft}
          className="max-lg:hidden"
          onClick={() => foldPane('setup')}
        />
        <IconButton
          label="Fold or unfold the inspector"
          icon={PanelRight}
          className="max-lg:hidden"
          onClick={() => foldPane('inspector')}
        />
        <IconButton label="Switch between light and dark" icon={SunMoon} onClick={toggleTheme} />
      </div>
    </footer>
  );
}

function Totals(): ReactNode {
  const conversation = useWorkbench((state) => state.conversation);
  // Adding up a long run must not hold back the paint of a step.
  const shown = useDeferredValue(conversation);
  return <RunTotals run={runOf(shown)} />;
}

const RunTotals = memo(({ run }: { run: Run }): ReactNode => {
  useGivenPrices();
  const { iterations, unrecordedTurns, failedRequests, inputTokens, outputTokens, dollars, estimated } =
    totalsOf(run);
  const tokens = inputTokens + outputTokens;
  const cost =
    dollars === undefined
      ? 'cost unknown'
      : `${unrecordedTurns > 0 ? 'at least ' : ''}${formatDollars(dollars)}`;
  const parts = [
    plural(iterations, 'iteration'),
    run.subAgents.length > 0 && plural(run.subAgents.length, 'sub-agent'),
    tokens > 0 && `${formatCount(tokens)} tokens${estimated ? ' (estimated)' : ''}`,
    tokens > 0 && !estimated && cost,
  ];
  const scope = [
    `The whole run: ${plural(run.requests.length, 'request')} on record.`,
    failedRequests > 0 && `${formatCount(failedRequests)} failed.`,
    unrecordedTurns > 0 && `The trace holds no usage for ${plural(unrecordedTurns, 'turn')}.`,
  ];
  return (
    <p className="ms-auto truncate" title={scope.filter(Boolean).join(' ')}>
      {parts.filter(Boolean).join(' · ')}
    </p>
  );
});

function SaveStatus(): ReactNode {
  const id = useWorkbench((state) => state.conversation.id);
  const status = useLibrary(() => library.statusOf(id));
  if (status === 'new') return null;
  if (status !== 'saving' && status !== 'saved')
    return <p className="font-medium text-danger">{status === 'binned' ? 'In the bin' : 'Not saved'}</p>;
  return (
    <p data-save-status className="w-11">
      {status === 'saving' ? 'Saving…' : 'Saved'}
    </p>
  );
}
