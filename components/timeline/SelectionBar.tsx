import { GitBranch, Pencil, StickyNote } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '@/components/ui/Button';
import { TypeAhead } from '@/components/ui/TypeAhead';
import { branchOf } from '@/lib/conversation/conversation';
import notes from '@/lib/messages/en/notes';
import t from '@/lib/messages/en/timeline';
import { continueFrom } from '@/lib/store/controls';
import { addNote, closeNoteWith, useOpenNote } from '@/lib/store/notes';
import { openDialog } from '@/lib/store/ui';
import { selectInStory } from '@/lib/store/story';
import { isInPast, positionOf, useWorkbench } from '@/lib/store/workbench';
import { cannotRewind } from '@/lib/tools/kinds';

/** Floats over the timeline while something is selected, with what can be done from there. */
export function SelectionBar(): ReactNode {
  const position = useWorkbench((state) => (state.selection ? positionOf(state) : 0));
  const inPast = useWorkbench(isInPast);
  const isBreakpoint = useWorkbench((state) => state.selection?.isBreakpoint);
  const isLive = useWorkbench((state) => branchOf(state.conversation).setup.tools.some(cannotRewind));
  // Its row may have to be scrolled to, and its editor loaded.
  const awaitsNote = useOpenNote(({ open, wantsFocus }) => wantsFocus && open?.original.text === '');
  if (position === 0) return null;
  return (
    <div className="absolute inset-x-2 bottom-3 z-1 mx-auto flex w-fit flex-wrap items-center justify-center gap-1.5 rounded-xl border bg-panel p-1.5 text-sm shadow-lg">
      <p role="status" className="text-muted @md:px-1.5">
        <span className="@max-md:sr-only">
          {isBreakpoint ? t.breakpointAt : t.at} <code className="text-ink">messages.{position - 1}</code>
        </span>
        {inPast && !isBreakpoint && <span className="@max-2xl:hidden">{t.sendsNothing}</span>}
        {inPast && isLive && <span className="block text-xs text-warn">{t.noRewind}</span>}
      </p>
      <Button icon={Pencil} shortcut="E" onClick={() => openDialog('edit')}>
        {t.edit}
      </Button>
      <Button icon={StickyNote} shortcut="A" aria-label={notes.add} onClick={() => addNote()}>
        <span className="@max-lg:hidden">{notes.note}</span>
      </Button>
      {awaitsNote && <TypeAhead multiline onCancel={closeNoteWith} />}
      {inPast && (
        <Button icon={GitBranch} onClick={() => continueFrom()}>
          {t.continueHere}
        </Button>
      )}
      <Button onClick={() => selectInStory(undefined)}>{t.toEnd}</Button>
    </div>
  );
}
