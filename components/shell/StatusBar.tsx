import { Command, Keyboard, PanelLeft, PanelRight, SunMoon } from 'lucide-react';
import { memo, useDeferredValue, useMemo, type ReactNode } from 'react';
import { BreakpointsButton } from '@/components/mocks/BreakpointsButton';
import { ProblemCounts } from '@/components/problems/ProblemCounts';
import { IconButton } from '@/components/ui/Button';
import { formatDollars } from '@/components/ui/format';
import { runOf, type Run } from '@/lib/conversation/run';
import { totalsOf } from '@/lib/conversation/totals';
import t from '@/lib/messages/en/shell';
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
          <IconButton label={t.allCommands} icon={Command} onClick={() => openDialog('palette')} />
        )}
        <IconButton
          label={t.shortcuts}
          icon={Keyboard}
          className="max-lg:hidden"
          onClick={() => openDialog('shortcuts')}
        />
        <IconButton
          label={t.foldSetup}
          icon={PanelLeft}
          className="max-lg:hidden"
          onClick={() => foldPane('setup')}
        />
        <IconButton
          label={t.foldInspector}
          icon={PanelRight}
          className="max-lg:hidden"
          onClick={() => foldPane('inspector')}
        />
        <IconButton label={t.toggleTheme} icon={SunMoon} onClick={toggleTheme} />
      </div>
    </footer>
  );
}

function Totals(): ReactNode {
  const conversation = useWorkbench((state) => state.conversation);
  // Adding up a long run must not hold back the paint of a step.
  const shown = useDeferredValue(conversation);
  // Only the latest branches of a tree are remembered, so to ask again about the old ones would undo that.
  return <RunTotals run={useMemo(() => runOf(shown), [shown])} />;
}

const RunTotals = memo(({ run }: { run: Run }): ReactNode => {
  useGivenPrices();
  const { iterations, unrecordedTurns, failedRequests, inputTokens, outputTokens, dollars, estimated } =
    totalsOf(run);
  const tokens = inputTokens + outputTokens;
  const cost =
    dollars === undefined
      ? t.costUnknown
      : unrecordedTurns > 0
        ? t.atLeast({ dollars: formatDollars(dollars) })
        : formatDollars(dollars);
  const parts = [
    t.iterations({ count: iterations }),
    run.subAgents.length > 0 && t.subAgents({ count: run.subAgents.length }),
    tokens > 0 && (estimated ? t.estimatedTokens : t.tokens)({ count: tokens }),
    tokens > 0 && !estimated && cost,
  ];
  const scope = [
    t.wholeRun({ count: run.requests.length }),
    failedRequests > 0 && t.requestsFailed({ count: failedRequests }),
    unrecordedTurns > 0 && t.noUsage({ count: unrecordedTurns }),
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
