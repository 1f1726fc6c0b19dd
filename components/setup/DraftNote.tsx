import type { ReactNode } from 'react';
import { Note, Sentence } from '@/components/ui/Note';
import t from '@/lib/messages/en/setup';

interface DraftNoteProps {
  readonly what: 'definition' | 'parameters';
  readonly fault: string;
  readonly onDiscard: () => void;
}

/** For editor text that is saved, but cannot be sent. */
export function DraftNote({ what, fault, onDiscard }: DraftNoteProps): ReactNode {
  return (
    <Note tone="danger" title={<Sentence>{fault}</Sentence>}>
      <p>
        {t.draftKept({ what: t[`draft:${what}`] })}{' '}
        <button type="button" className="link" onClick={onDiscard}>
          {t.discard}
        </button>
      </p>
    </Note>
  );
}
