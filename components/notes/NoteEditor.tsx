import clsx from 'clsx';
import { useLayoutEffect, useRef, type KeyboardEvent, type ReactNode } from 'react';
import { Button } from '@/components/ui/Button';
import { isComposing, onEnter } from '@/components/ui/keys';
import { catchUpWithTyping } from '@/components/ui/TypeAhead';
import t from '@/lib/messages/en/notes';
import { closeNote, useOpenNote, writeNote, type OpenNote } from '@/lib/store/notes';
import { NOTE_CARD } from './NoteCard';

function finish(): void {
  document.querySelector<HTMLElement>('[data-timeline]')?.focus();
  closeNote();
}

function onKeyDown(event: KeyboardEvent): void {
  // The timeline would move the selection.
  if (event.key.startsWith('Arrow')) event.stopPropagation();
  if (event.key === 'Escape' && !isComposing(event.nativeEvent)) finish();
  onEnter(finish, { modified: true })(event);
}

export function NoteEditor({ open, text }: { open: OpenNote; text: string }): ReactNode {
  const field = useRef<HTMLTextAreaElement>(null);
  useLayoutEffect(() => {
    // It also mounts when its row is scrolled back into view, and must not take the focus then.
    if (!useOpenNote.getState().wantsFocus) return;
    useOpenNote.setState({ wantsFocus: false });
    // Nothing can take the focus until the stand-in for this field has gone.
    queueMicrotask(() => {
      field.current?.focus();
      field.current?.setSelectionRange(field.current.value.length, field.current.value.length);
      catchUpWithTyping();
    });
  }, []);
  return (
    <div
      className={clsx(NOTE_CARD, 'ring-accent focus-within:ring-1')}
      onClick={(event) => event.stopPropagation()}
    >
      <textarea
        ref={field}
        aria-label={t.note}
        placeholder={t.placeholder}
        dir="auto"
        className="max-h-72 min-h-12 min-w-0 flex-1 resize-none outline-none field-sizing-content"
        value={text}
        onChange={({ target }) => writeNote(open, target.value)}
        onKeyDown={onKeyDown}
      />
      <Button small shortcut="Escape" className="self-end" onClick={finish}>
        {t.done}
      </Button>
    </div>
  );
}
