import type { ReactNode } from 'react';
import { Boundary } from '@/components/ui/Boundary';
import { lazy } from '@/components/ui/lazy';
import { TypeAhead } from '@/components/ui/TypeAhead';
import { notesAt, type NoteSpot } from '@/lib/conversation/notes';
import { sameJson } from '@/lib/protocol/json';
import { closeNoteWith, useOpenNote } from '@/lib/store/notes';
import { useWorkbench } from '@/lib/store/workbench';

const Notes = lazy(() =>
  process.env.LOOPSTEP_REPORT ? import('./ReadOnlyNotes') : import('./EditableNotes'),
);

/** The notes on a block or a request. Nothing more is loaded until there is one. */
export function PinnedNotes(spot: NoteSpot): ReactNode {
  const hasNotes = useWorkbench(({ conversation }) => notesAt(conversation, spot).length > 0);
  const isWriting = useOpenNote(({ open }) => open !== undefined);
  const isAwaited = useOpenNote(({ open }) => open?.original.pins.some((pin) => sameJson(pin, spot.at)));
  return (
    (hasNotes || isWriting) && (
      <Boundary
        loading={
          !process.env.LOOPSTEP_REPORT && isAwaited && <TypeAhead multiline onCancel={closeNoteWith} />
        }
      >
        <Notes {...spot} />
      </Boundary>
    )
  );
}
