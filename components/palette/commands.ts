import { toggleProblems } from '@/components/problems/ProblemCounts';
import { viewLabel, VIEWS } from '@/components/views/list';
import { goToEnd, goToStart, moveSelection } from '@/components/timeline/move-selection';
import t from '@/lib/messages/en/commands';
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

const workbench = (): Command[] => [
  { title: t.step, key: 'Mod+Enter', run: step },
  { title: t.run, key: 'Mod+Shift+Enter', run },
  { title: t.back, key: 'b', run: back },
  { title: t.stop, key: 'Escape', run: stop },
  { title: t.continueHere, run: () => continueFrom() },
  { title: t.open, key: 'o', run: () => openDialog('open') },
  { title: t.export, key: 'x', run: () => openDialog('export') },
  { title: t.share, key: 's', run: openShare },
  { title: t.attach, run: () => openDialog('attach') },
  { title: t.addNote, key: 'a', run: () => addNote() },
  { title: t.addRequestNote, run: addNoteToRequest },
  { title: t.breakpoints, run: () => openDialog('breakpoints') },
  {
    title: t.makeMocks,
    run: async () => (await inPlace(import('@/lib/store/mocks'))).makeMocksFromTrace(),
  },
  { title: t.newBlank, run: openBlank },
  { title: t.explain, run: () => openDialog('explain') },
];

const views = (): Command[] => [
  ...VIEWS.map(({ name }, index) => ({
    title: t.view({ view: viewLabel(name) }),
    key: String(index + 1),
    run: () => showView(name),
  })),
  { title: t.foldSetup, key: '[', run: () => foldPane('setup') },
  { title: t.foldInspector, key: ']', run: () => foldPane('inspector') },
  { title: t.problems, run: toggleProblems },
  { title: t.theme, run: toggleTheme },
];

const goToProblem = (direction: 1 | -1) => async (): Promise<void> =>
  (await import('@/lib/store/navigation-problems')).goToProblem(direction);

const noteNavigation = (): Promise<typeof import('@/lib/store/navigation-notes')> =>
  import('@/lib/store/navigation-notes');

const gettingAround = (): Command[] => [
  { title: t.search, key: '/', otherKey: 'Mod+f', run: () => openSearch() },
  { title: t.nextBlock, key: 'j', run: () => moveSelection(1) },
  { title: t.previousBlock, key: 'k', run: () => moveSelection(-1) },
  { title: t.nextProblem, key: 'n', run: goToProblem(1) },
  { title: t.previousProblem, key: 'p', run: goToProblem(-1) },
  { title: t.nextNote, key: '.', run: async () => (await noteNavigation()).goToNote(1) },
  { title: t.previousNote, key: ',', run: async () => (await noteNavigation()).goToNote(-1) },
  { title: t.allNotes, run: async () => (await noteNavigation()).listNotes() },
  { title: t.toStart, key: 'Home', run: goToStart },
  { title: t.toEnd, key: 'End', run: goToEnd },
  { title: t.compact, key: 'c', run: toggleCompact },
  { title: t.byTool, key: 't', run: () => openDialog('tools') },
  { title: t.switchBranch, key: 'g', run: () => document.getElementById('branches')?.click() },
  {
    title: t.compare,
    key: 'd',
    run: async () => (await inPlace(import('@/lib/store/comparison'))).compareBranches(),
  },
];

const experiments = (): Command[] => [
  { title: t.edit, key: 'e', run: () => openDialog('edit') },
  {
    title: t.deleteBranch,
    run: async () => (await inPlace(import('@/lib/store/branches'))).deleteBranch(),
  },
  { title: t.repeat, key: 'm', run: () => openDialog('repeat') },
  { title: t.saveCase, run: () => openDialog('save-case') },
  { title: t.makeExercise, run: () => openDialog('exercise') },
];

const stepping = (): Command[] => [
  { title: t.step, key: 'ArrowRight', otherKey: 'Mod+Enter', run: forward },
  { title: t.back, key: 'ArrowLeft', otherKey: 'b', run: back },
];

export function commandGroups(): Record<string, readonly Command[]> {
  const shortcuts = { title: t.shortcuts, key: '?', run: () => openDialog('shortcuts') };
  return process.env.LOOPSTEP_REPORT
    ? {
        [t.stepping]: stepping(),
        [t.views]: views(),
        [t.gettingAround]: gettingAround(),
        [t.help]: [shortcuts],
      }
    : {
        [t.workbench]: workbench(),
        [t.views]: views(),
        [t.gettingAround]: gettingAround(),
        [t.experiments]: experiments(),
        [t.help]: [{ title: t.all, key: PALETTE_KEY, run: () => openDialog('palette') }, shortcuts],
      };
}

export function runCommand({ run }: Pick<Command, 'run'>): void {
  Promise.resolve(run()).catch(notifyError);
}
