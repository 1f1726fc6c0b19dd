import type { ReactNode } from 'react';
import { Boundary } from '@/components/ui/Boundary';
import { lazy } from '@/components/ui/lazy';
import { useWorkbench } from '@/lib/store/workbench';
import type { NoteCardsProps } from './NoteCards';

const NoteCards = lazy(() => import('./NoteCards'));

/** The notes on a block or a request. Nothing more is loaded for a conversation that has none. */
export function PinnedNotes(props: NoteCardsProps): ReactNode {
  const hasNotes = useWorkbench(({ conversation }) => conversation.notes !== undefined);
  return (
    hasNotes && (
      <Boundary>
        <NoteCards {...props} />
      </Boundary>
    )
  );
}
