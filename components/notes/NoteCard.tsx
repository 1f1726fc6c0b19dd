import { StickyNote } from 'lucide-react';
import type { ReactNode } from 'react';
import { Prose } from '@/components/blocks/TextView';

export const NOTE_CARD = 'my-1.5 flex items-start gap-2 rounded-md bg-warn/10 px-2 py-1.5 text-sm text-ink';

/** A note to read. `children` stand at its end. */
export function NoteCard({ text, children }: { text: string; children?: ReactNode }): ReactNode {
  return (
    <div role="note" className={NOTE_CARD}>
      <StickyNote aria-hidden className="mt-0.75 size-3.5 shrink-0 text-warn" />
      <div className="min-w-0 flex-1">
        <Prose text={text} />
      </div>
      {children}
    </div>
  );
}
