import { Pencil, Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { IconButton } from '@/components/ui/Button';
import { notesAt, withNote, type NoteSpot } from '@/lib/conversation/notes';
import t from '@/lib/messages/en/notes';
import { deleteNote, editNote, useOpenNote } from '@/lib/store/notes';
import { useWorkbench } from '@/lib/store/workbench';
import { NoteCard } from './NoteCard';
import { NoteEditor } from './NoteEditor';

export default function EditableNotes(spot: NoteSpot): ReactNode {
  const conversation = useWorkbench((state) => state.conversation);
  const open = useOpenNote(({ open }) => (open?.conversationId === conversation.id ? open : undefined));
  const isBlank = open && !conversation.notes?.[open.id];
  const shown = isBlank ? withNote(conversation, open.id, { ...open.original, text: '' }) : conversation;
  return notesAt(shown, spot).map(({ id, note }) =>
    id === open?.id ? (
      <NoteEditor key={id} open={open} text={note.text} />
    ) : (
      <NoteCard key={id} text={note.text}>
        <span className="-my-0.5 flex text-muted">
          <IconButton label={t.edit} icon={Pencil} onClick={() => editNote(id, note)} />
          <IconButton label={t.delete} icon={Trash2} once onClick={() => deleteNote(id, note)} />
        </span>
      </NoteCard>
    ),
  );
}
