import type { ReactNode } from 'react';
import { useShallow } from 'zustand/shallow';
import type { Pin } from '@/lib/conversation/conversation';
import { notesAt } from '@/lib/conversation/notes';
import { useWorkbench } from '@/lib/store/workbench';
import { NoteCard } from './NoteCard';

export interface NoteCardsProps {
  /** As the timeline shows it. */
  readonly at: Pin;
  /** How many blocks share the card. */
  readonly count?: number;
}

export default function NoteCards({ at, count }: NoteCardsProps): ReactNode {
  const notes = useWorkbench(useShallow(({ conversation }) => notesAt(conversation, at, count)));
  return notes.map(({ id, note }) => <NoteCard key={id} text={note.text} />);
}
