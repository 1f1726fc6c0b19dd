import { create } from 'zustand';
import type { Note } from '@/lib/conversation/conversation';
import { historyOf } from '@/lib/conversation/history';
import { newId } from '@/lib/conversation/id';
import { pinsAt, withNote, type NotePlace } from '@/lib/conversation/notes';
import t from '@/lib/messages/en/notes';
import { blocksOf, roleOf } from '@/lib/protocol/blocks';
import { showEverything } from './navigation';
import { notify } from './notices';
import { withUndo } from './undo';
import { currentConversation, select, updateConversation, useWorkbench } from './workbench';

/** The note whose editor is open. Its text is saved as it is typed, so this holds no draft. */
export interface OpenNote {
  readonly conversationId: string;
  readonly id: string;
  /** As it was when the editor opened. A new note has no text. */
  readonly original: Note;
}

export const useOpenNote = create<{ readonly open?: OpenNote; readonly wantsFocus?: boolean }>(() => ({}));

export function editNote(id: string, original: Note): void {
  closeNote();
  useOpenNote.setState({
    open: { conversationId: currentConversation().id, id, original },
    wantsFocus: true,
  });
}

function selectionOrEnd(): NotePlace | undefined {
  const { conversation, selection } = useWorkbench.getState();
  const { messages } = historyOf(conversation);
  if (selection || messages.length === 0) return selection;
  return { message: messages.length - 1, block: Math.max(blocksOf(messages.at(-1)).length - 1, 0) };
}

export function addNote(place = selectionOrEnd()): void {
  const pins = place ? pinsAt(currentConversation(), place) : [];
  if (!place || pins.length === 0) return notify(t.nothingToPinTo);
  showEverything();
  select({ ...place });
  editNote(newId(), { text: '', pins });
}

/** To the request that gave the selected turn, or that carried the selected message. */
export function addNoteToRequest(): void {
  const place = selectionOrEnd();
  if (!place || place.attempt !== undefined) return addNote(place);
  const { messages } = historyOf(currentConversation());
  const message = messages.findIndex((each, at) => at >= place.message && roleOf(each) === 'assistant');
  if (message < 0) notify(t.noRequest);
  else addNote({ message });
}

/** A note is in the conversation only while it has some text. */
export function writeNote({ id, original }: OpenNote, text: string): void {
  updateConversation((conversation) =>
    withNote(conversation, id, text ? { ...(conversation.notes?.[id] ?? original), text } : undefined),
  );
}

/** To close a note that was emptied is to delete it. */
export function closeNote(): void {
  const { open } = useOpenNote.getState();
  useOpenNote.setState({ open: undefined });
  const { id, notes } = currentConversation();
  if (open?.conversationId !== id || notes?.[open.id]?.text.trim()) return;
  if (open.original.text) deleteNote(open.id, open.original);
  else if (notes?.[open.id]) writeNote(open, '');
}

/** For a new note that is finished before its editor has loaded. */
export function closeNoteWith(text: string): void {
  const { open } = useOpenNote.getState();
  if (open) writeNote(open, text);
  closeNote();
}

export function deleteNote(id: string, note: Note): void {
  withUndo(
    t.deleted,
    () => updateConversation((conversation) => withNote(conversation, id)),
    (_before, _after, now) => withNote(now, id, note),
  );
}
