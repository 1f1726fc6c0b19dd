import { toggleProblems } from '@/components/problems/ProblemCounts';
import { viewLabel, VIEWS } from '@/components/views/list';
import { goToEnd, goToStart, moveSelection } from '@/components/timeline/move-selection';
import { stop } from '@/lib/store/activity';
import { continueFrom, run, step } from '@/lib/store/controls';
import { openBlank } from '@/lib/store/library';
import { openSearch, toggleCompact } from '@/lib/store/navigation';
import { addNote, addNoteToRequest } from '@/lib/store/notes';
import { notifyError } from '@/lib/store/notices';
import { inPlace } from '@/lib/store/place';
import { back, forward } from '@/lib/store/story';
import { toggleTheme } from '@/lib/store/theme';
import { foldPane, openDialog, showView } from '@/lib/store/ui';

export interface Command {
  readonly title: string;
  /**
   * As `KeyboardEvent.key` gives it, after `Mod+` for Ctrl or ⌘. Only `Mod+` keys work inside a text field.
   * A letter can be typed by mistake, so it never sends a request or changes the history.
   */
  readonly key?: string;
  readonly otherKey?: string;
  readonly run: () => unknown;
}

export const PALETTE_KEY = 'Mod+k';

const WORKBENCH: readonly Command[] = [
  { title: 'Step', key: 'Mod+Enter', run: step },
  { title: 'Run', key: 'Mod+Shift+Enter', run },
  { title: 'Back', key: 'b', run: back },
  { title: 'Stop', key: 'Escape', run: stop },
  { title: 'Continue from here, on a new branch', run: () => continueFrom() },
  { title: 'Open a trace', key: 'o', run: () => openDialog('open') },
  { title: 'Export', key: 'x', run: () => openDialog('export') },
  { title: 'Attach your own program', run: () => openDialog('attach') },
  { title: 'Add a note', key: 'a', run: () => addNote() },
  { title: 'Add a note to the request', run: addNoteToRequest },
  { title: 'Breakpoints', run: () => openDialog('breakpoints') },
  {
    title: 'Make mocks from this trace',
    run: async () => (await inPlace(import('@/lib/store/mocks'))).makeMocksFromTrace(),
  },
  { title: 'New blank conversation', run: openBlank },
  { title: 'Explain an API error', run: () => openDialog('explain') },
];

const SHOW_VIEWS: readonly Command[] = [
  ...VIEWS.map(({ name }, index) => ({
    title: `${viewLabel(name)} view`,
    key: String(index + 1),
    run: () => showView(name),
  })),
  { title: 'Fold or unfold the set-up', key: '[', run: () => foldPane('setup') },
  { title: 'Fold or unfold the inspector', key: ']', run: () => foldPane('inspector') },
  { title: 'Show or hide the problems', run: toggleProblems },
  { title: 'Switch between light and dark', run: toggleTheme },
];

const goToProblem = (direction: 1 | -1) => async (): Promise<void> =>
  (await import('@/lib/store/navigation-problems')).goToProblem(direction);

const noteNavigation = (): Promise<typeof import('@/lib/store/navigation-notes')> =>
  import('@/lib/store/navigation-notes');

const GETTING_AROUND: readonly Command[] = [
  { title: 'Search and filter', key: '/', otherKey: 'Mod+f', run: () => openSearch() },
  { title: 'Next block', key: 'j', run: () => moveSelection(1) },
  { title: 'Previous block', key: 'k', run: () => moveSelection(-1) },
  { title: 'Next problem', key: 'n', run: goToProblem(1) },
  { title: 'Previous problem', key: 'p', run: goToProblem(-1) },
  { title: 'Next note', key: '.', run: async () => (await noteNavigation()).goToNote(1) },
  { title: 'Previous note', key: ',', run: async () => (await noteNavigation()).goToNote(-1) },
  { title: 'All notes', run: async () => (await noteNavigation()).listNotes() },
  { title: 'Go to the start', key: 'Home', run: goToStart },
  { title: 'Go to the end', key: 'End', run: goToEnd },
  { title: 'Compact or full view', key: 'c', run: toggleCompact },
  { title: 'Table by tool', key: 't', run: () => openDialog('tools') },
  { title: 'Switch branch', key: 'g', run: () => document.getElementById('branches')?.click() },
  {
    title: 'Compare two branches',
    key: 'd',
    run: async () => (await inPlace(import('@/lib/store/comparison'))).compareBranches(),
  },
];

const EXPERIMENTS: readonly Command[] = [
  { title: 'Edit the selection, on a new branch', key: 'e', run: () => openDialog('edit') },
  {
    title: 'Delete this branch',
    run: async () => (await inPlace(import('@/lib/store/branches'))).deleteBranch(),
  },
  { title: 'Repeat from a point', key: 'm', run: () => openDialog('repeat') },
  { title: 'Save as case', run: () => openDialog('save-case') },
];

const STEPPING: readonly Command[] = [
  { title: 'Step', key: 'ArrowRight', otherKey: 'Mod+Enter', run: forward },
  { title: 'Back', key: 'ArrowLeft', otherKey: 'b', run: back },
];

const PALETTE: Command = { title: 'All commands', key: PALETTE_KEY, run: () => openDialog('palette') };
const SHORTCUTS: Command = { title: 'Keyboard shortcuts', key: '?', run: () => openDialog('shortcuts') };

export const COMMAND_GROUPS: Readonly<Record<string, readonly Command[]>> = process.env.LOOPSTEP_REPORT
  ? { Stepping: STEPPING, Views: SHOW_VIEWS, 'Getting around': GETTING_AROUND, Help: [SHORTCUTS] }
  : {
      Workbench: WORKBENCH,
      Views: SHOW_VIEWS,
      'Getting around': GETTING_AROUND,
      Experiments: EXPERIMENTS,
      Help: [PALETTE, SHORTCUTS],
    };

export function runCommand({ run }: Pick<Command, 'run'>): void {
  Promise.resolve(run()).catch(notifyError);
}
