import { Command, Keyboard, PanelLeft, PanelRight, SunMoon } from 'lucide-react';
import { useDeferredValue, useMemo, type ReactNode } from 'react';
import { BreakpointsButton } from '@/components/mocks/BreakpointsButton';
import { ProblemCounts } from '@/components/problems/ProblemCounts';
import { IconButton } from '@/components/ui/Button';
import { formatCount, formatDollars, plural } from '@/components/ui/format';
import { totalsOf } from '@/lib/conversation/totals';
import { useGivenPrices } from '@/lib/store/prices';
import { library, useLibrary } from '@/lib/store/saving';
import { toggleTheme } from '@/lib/store/theme';
import { foldPane, openDialog } from '@/lib/store/ui';
import { useHistory, useWorkbench } from '@/lib/store/workbench';

export function StatusBar(): ReactNode {
  return (
    <footer className="flex h-7 shrink-0 items-center gap-3 border-t ps-3 pe-1.5 text-xs whitespace-nowrap text-muted">
      <ProblemCounts />
      <BreakpointsButton />
      <Totals />
      <SaveStatus />
      <div className="flex">
        <IconButton label="All commands" icon={Command} onClick={() => openDialog('palette')} />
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
  const tree = useWorkbench((state) => state.conversation.tree);
  const history = useHistory();
  const prices = useGivenPrices();
  // Adding up a long history must not hold back the paint of a step.
  const shown = useDeferredValue(useMemo(() => ({ tree, history, prices }), [tree, history, prices]));
  const { iterations, inputTokens, outputTokens, dollars, estimated } = useMemo(
    () => totalsOf(shown.tree, shown.history),
    [shown],
  );
  const tokens = inputTokens + outputTokens;
  const parts = [
    plural(iterations, 'iteration'),
    tokens > 0 && `${formatCount(tokens)} tokens${estimated ? ' (estimated)' : ''}`,
    tokens > 0 && !estimated && (dollars === undefined ? 'cost unknown' : formatDollars(dollars)),
  ];
  return <p className="ms-auto truncate">{parts.filter(Boolean).join(' · ')}</p>;
}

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
