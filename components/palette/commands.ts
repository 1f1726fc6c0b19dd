import { toggleProblems } from '@/components/problems/ProblemCounts';
import { VIEWS } from '@/components/views/list';
import { goToEnd, goToStart, moveSelection } from '@/components/timeline/move-selection';
import type words from '@/lib/messages/en/commands';
import { stop } from '@/lib/store/activity';
import { continueFrom, run, step } from '@/lib/store/controls';
import { openBlank } from '@/lib/store/library';
import { openSearch, toggleCompact } from '@/lib/store/navigation';
import { addNote, addNoteToRequest } from '@/lib/store/notes';
import { notifyError } from '@/lib/store/notices';
import { inPlace } from '@/lib/store/place';
import { back, forward } from '@/lib/store/story';
import { toggleTheme } from '@/lib/store/theme';
import { openShare } from '@/lib/store/share-choices';
import { foldPane, openDialog, showView, type View } from '@/lib/store/ui';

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

/** Its title is looked up by `titledGroups`, which keeps the titles out of the page's first load. */
export interface FixedCommand extends Omit<Command, 'title'> {
  readonly name: Exclude<keyof typeof words, 'view'> | View;
}

export type Group = 'workbench' | 'stepping' | 'views' | 'gettingAround' | 'experiments' | 'help';

export const PALETTE_KEY = 'Mod+k';

const WORKBENCH: readonly FixedCommand[] = [
  { name: 'step', key: 'Mod+Enter', run: step },
  { name: 'run', key: 'Mod+Shift+Enter', run },
  { name: 'back', key: 'b', run: back },
  { name: 'stop', key: 'Escape', run: stop },
  { name: 'continueHere', run: () => continueFrom() },
  { name: 'open', key: 'o', run: () => openDialog('open') },
  { name: 'export', key: 'x', run: () => openDialog('export') },
  { name: 'share', key: 's', run: openShare },
  { name: 'attach', run: () => openDialog('attach') },
  { name: 'addNote', key: 'a', run: () => addNote() },
  { name: 'addRequestNote', run: addNoteToRequest },
  { name: 'breakpoints', run: () => openDialog('breakpoints') },
  {
    name: 'makeMocks',
    run: async () => (await inPlace(import('@/lib/store/mocks'))).makeMocksFromTrace(),
  },
  { name: 'newBlank', run: openBlank },
  { name: 'explain', run: () => openDialog('explain') },
];

const SHOW_VIEWS: readonly FixedCommand[] = [
  ...VIEWS.map(({ name }, index) => ({
    name,
    key: String(index + 1),
    run: () => showView(name),
  })),
  { name: 'foldSetup', key: '[', run: () => foldPane('setup') },
  { name: 'foldInspector', key: ']', run: () => foldPane('inspector') },
  { name: 'problems', run: toggleProblems },
  { name: 'theme', run: toggleTheme },
];

const goToProblem = (direction: 1 | -1) => async (): Promise<void> =>
  (await import('@/lib/store/navigation-problems')).goToProblem(direction);

const noteNavigation = (): Promise<typeof import('@/lib/store/navigation-notes')> =>
  import('@/lib/store/navigation-notes');

const GETTING_AROUND: readonly FixedCommand[] = [
  { name: 'search', key: '/', otherKey: 'Mod+f', run: () => openSearch() },
  { name: 'nextBlock', key: 'j', run: () => moveSelection(1) },
  { name: 'previousBlock', key: 'k', run: () => moveSelection(-1) },
  { name: 'nextProblem', key: 'n', run: goToProblem(1) },
  { name: 'previousProblem', key: 'p', run: goToProblem(-1) },
  { name: 'nextNote', key: '.', run: async () => (await noteNavigation()).goToNote(1) },
  { name: 'previousNote', key: ',', run: async () => (await noteNavigation()).goToNote(-1) },
  { name: 'allNotes', run: async () => (await noteNavigation()).listNotes() },
  { name: 'toStart', key: 'Home', run: goToStart },
  { name: 'toEnd', key: 'End', run: goToEnd },
  { name: 'compact', key: 'c', run: toggleCompact },
  { name: 'byTool', key: 't', run: () => openDialog('tools') },
  { name: 'switchBranch', key: 'g', run: () => document.getElementById('branches')?.click() },
  {
    name: 'compare',
    key: 'd',
    run: async () => (await inPlace(import('@/lib/store/comparison'))).compareBranches(),
  },
];

const EXPERIMENTS: readonly FixedCommand[] = [
  { name: 'edit', key: 'e', run: () => openDialog('edit') },
  {
    name: 'deleteBranch',
    run: async () => (await inPlace(import('@/lib/store/branches'))).deleteBranch(),
  },
  { name: 'repeat', key: 'm', run: () => openDialog('repeat') },
  { name: 'saveCase', run: () => openDialog('save-case') },
  { name: 'makeExercise', run: () => openDialog('exercise') },
];

const STEPPING: readonly FixedCommand[] = [
  { name: 'step', key: 'ArrowRight', otherKey: 'Mod+Enter', run: forward },
  { name: 'back', key: 'ArrowLeft', otherKey: 'b', run: back },
];

const PALETTE: FixedCommand = { name: 'all', key: PALETTE_KEY, run: () => openDialog('palette') };
const SHORTCUTS: FixedCommand = { name: 'shortcuts', key: '?', run: () => openDialog('shortcuts') };

export const COMMAND_GROUPS: Partial<Record<Group, readonly FixedCommand[]>> = process.env.LOOPSTEP_REPORT
  ? { stepping: STEPPING, views: SHOW_VIEWS, gettingAround: GETTING_AROUND, help: [SHORTCUTS] }
  : {
      workbench: WORKBENCH,
      views: SHOW_VIEWS,
      gettingAround: GETTING_AROUND,
      experiments: EXPERIMENTS,
      help: [PALETTE, SHORTCUTS],
    };

export function runCommand({ run }: Pick<Command, 'run'>): void {
  Promise.resolve(run()).catch(notifyError);
}
