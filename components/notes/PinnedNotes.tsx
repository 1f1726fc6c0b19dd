import type { ReactNode } from 'react';
import { Boundary } from '@/components/ui/Boundary';
import { lazy } from '@/components/ui/lazy';
import { notesAt, type NoteSpot } from '@/lib/conversation/notes';
import { closeNote, useOpenNote } from '@/lib/store/notes';
import { useWorkbench } from '@/lib/store/workbench';

const Notes = lazy(() =>
  process.env.LOOPSTEP_REPORT
    ? import('./ReadOnlyNotes')
    : import('./EditableNotes').catch((error: unknown) => {
        closeNote();
        throw error;
      }),
);

/** The notes on a block or a request. Nothing more is loaded until there is one. */
export function PinnedNotes(spot: NoteSpot): ReactNode {
  const hasNotes = useWorkbench(({ conversation }) => notesAt(conversation, spot).length > 0);
  const isWriting = useOpenNote(({ open }) => open !== undefined);
  return (
    (hasNotes || isWriting) && (
      <Boundary>
        <Notes {...spot} />
      </Boundary>
    )
  );
}
