import { onEnter } from './keys';
import { useModal } from './use-modal';
import { useLayoutEffect, type ReactNode } from 'react';
import t from '@/lib/messages/en/shell';

let typedAhead = '';

interface TypeAheadProps {
  readonly multiline?: boolean;
  /** On Escape, and in a multiline field on Ctrl or ⌘ and Enter too. */
  readonly onCancel: (typed: string) => void;
}

/**
 * Stands in, unseen, for something that is loading and will take the keyboard. It is modal, so what is typed
 * meanwhile reaches neither the shortcuts nor the field that had the focus.
 */
export function TypeAhead({ multiline, onCancel }: TypeAheadProps): ReactNode {
  const ref = useModal();
  const Field = multiline ? 'textarea' : 'input';
  // What it stands in for mounts in the same task in which it goes, or not at all.
  useLayoutEffect(() => () => void setTimeout(() => (typedAhead = '')), []);
  return (
    <dialog
      ref={ref}
      aria-label={t.loading}
      onCancel={() => onCancel(typedAhead)}
      className="size-0 overflow-hidden opacity-0 backdrop:cursor-progress backdrop:bg-transparent"
    >
      <Field
        aria-label="Type ahead"
        onChange={({ target }) => (typedAhead = target.value)}
        onKeyDown={multiline ? onEnter(() => onCancel(typedAhead), { modified: true }) : undefined}
      />
    </dialog>
  );
}

/** Types, in the field that has just taken the focus, what was typed while it loaded. */
export function catchUpWithTyping(): void {
  const text = typedAhead;
  typedAhead = '';
  // Only this command edits a field as typing does, with the events that React listens for.
  if (text) queueMicrotask(() => document.execCommand('insertText', false, text));
}
