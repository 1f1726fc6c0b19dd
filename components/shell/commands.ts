import { toggleProblems } from '@/components/problems/ProblemCounts';
import { stop } from '@/lib/store/activity';
import { back, continueFrom, run, step } from '@/lib/store/controls';
import { openBlank } from '@/lib/store/library';
import { toggleTheme } from '@/lib/store/theme';
import { foldPane, openDialog } from '@/lib/store/ui';

export interface Command {
  readonly title: string;
  /** As `KeyboardEvent.key` gives it, after `Mod+` for Ctrl or ⌘. Only `Mod+` keys work inside a text field. */
  readonly key?: string;
  readonly run: () => unknown;
}

export const COMMANDS: readonly Command[] = [
  { title: 'Step', key: 's', run: step },
  { title: 'Run', key: 'r', run },
  { title: 'Back', key: 'b', run: back },
  { title: 'Stop', key: 'Escape', run: stop },
  { title: 'Continue from here, on a new branch', key: 'f', run: () => continueFrom() },
  { title: 'Open a trace', key: 'o', run: () => openDialog('open') },
  { title: 'Export', key: 'x', run: () => openDialog('export') },
  { title: 'Attach your own program', run: () => openDialog('attach') },
  { title: 'Breakpoints', run: () => openDialog('breakpoints') },
  {
    title: 'Make mocks from this trace',
    run: async () => (await import('@/lib/store/mocks')).makeMocksFromTrace(),
  },
  { title: 'New blank conversation', run: openBlank },
  { title: 'Fold or unfold the set-up', key: '[', run: () => foldPane('setup') },
  { title: 'Fold or unfold the inspector', key: ']', run: () => foldPane('inspector') },
  { title: 'Show or hide the problems', run: toggleProblems },
  { title: 'Explain an API error', run: () => openDialog('explain') },
  { title: 'Switch between light and dark', run: toggleTheme },
];
