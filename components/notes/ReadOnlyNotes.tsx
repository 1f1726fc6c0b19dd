import type { ReactNode } from 'react';
import { notesAt, type NoteSpot } from '@/lib/conversation/notes';
import { useWorkbench } from '@/lib/store/workbench';
import { NoteCard } from './NoteCard';

export default function ReadOnlyNotes(spot: NoteSpot): ReactNode {
  const conversation = useWorkbench((state) => state.conversation);
  return notesAt(conversation, spot).map(({ id, note }) => <NoteCard key={id} text={note.text} />);
}
