import type { ReactNode } from 'react';
import { plural } from '@/components/ui/format';
import { Sentence } from '@/components/ui/Note';
import type { Conversation } from '@/lib/conversation/conversation';
import { isPartial } from '@/lib/formats/partial';

export const IMPORT_BAR = 'flex shrink-0 items-start gap-2 border-b bg-panel px-3 py-1 text-sm';

/** What was dropped, converted or found broken when a trace was read. */
export function ImportNotes({ imported }: Required<Pick<Conversation, 'imported'>>): ReactNode {
  const { format, notes } = imported;
  return (
    <details className="group min-w-0 flex-1">
      <summary className="cursor-pointer truncate leading-6">
        <span className="font-medium">{format}</span>
        {isPartial({ imported }) && <span className="font-medium text-danger"> · Incomplete</span>}
        <span className="text-muted">
          {' '}
          · {plural(notes.length, 'note')}
          <span className="group-open:hidden">
            : <Sentence>{notes.slice(0, 4).join(' ')}</Sentence>
          </span>
        </span>
      </summary>
      <ul
        tabIndex={0}
        aria-label="Import notes"
        className="max-h-40 list-disc overflow-y-auto ps-8 pb-1 wrap-anywhere"
      >
        {notes.map((note, index) => (
          <li key={index}>
            <Sentence>{note}</Sentence>
          </li>
        ))}
      </ul>
    </details>
  );
}
