import { allNotes } from '@/lib/conversation/all-notes';
import { inTimelineOrder, placedNotes } from '@/lib/conversation/notes';
import t from '@/lib/messages/en/notes';
import { showEverything } from './navigation';
import { notify } from './notices';
import { selectInStory, selectionInStory } from './story';
import { showPane } from './ui';
import { useWorkbench } from './workbench';

/** Selects the next or the previous place that has a note, going round at either end. */
export function goToNote(direction: 1 | -1): void {
  const state = useWorkbench.getState();
  const notes = placedNotes(state.conversation);
  const from = selectionInStory(state);
  const ahead = direction > 0 ? notes : notes.toReversed();
  const next = ahead.find(({ place }) => from && inTimelineOrder(place, from) * direction > 0) ?? ahead[0];
  if (!next) return notify(state.conversation.notes ? t.noneHere : t.none);
  showEverything();
  selectInStory(next.place);
}

export function listNotes(): void {
  if (allNotes(useWorkbench.getState().conversation).length === 0) return notify(t.none);
  showPane('loop');
  // The timeline may only now be coming on screen.
  requestAnimationFrame(() => {
    const button = document.getElementById('notes');
    button?.focus();
    button?.click();
  });
}
