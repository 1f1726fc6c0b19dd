import type { ReactNode } from 'react';
import { Note, Sentence } from '@/components/ui/Note';

interface DraftNoteProps {
  readonly what: string;
  readonly fault: string;
  readonly onDiscard: () => void;
}

/** For editor text that is saved, but cannot be sent. */
export function DraftNote({ what, fault, onDiscard }: DraftNoteProps): ReactNode {
  return (
    <Note tone="danger" title={<Sentence>{fault}</Sentence>}>
      <p>
        Your text is saved. Until it is mended, requests use the last valid {what}.{' '}
        <button type="button" className="link" onClick={onDiscard}>
          Discard the text
        </button>
      </p>
    </Note>
  );
}
