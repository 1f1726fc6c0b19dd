import clsx from 'clsx';
import { X } from 'lucide-react';
import { useId, useLayoutEffect, useRef, type KeyboardEvent, type ReactNode } from 'react';
import t from '@/lib/messages/en/shell';
import { closeDialog } from '@/lib/store/ui';
import { IconButton } from './Button';
import { isComposing } from './keys';
import { Notices } from './Notices';
import { catchUpWithTyping } from './TypeAhead';
import { useModal } from './use-modal';

interface DialogProps {
  readonly title: string;
  readonly wide?: boolean;
  readonly onClose?: () => void;
  readonly children: ReactNode;
}

/** Modal while it is mounted. The element marked `data-autofocus` takes the focus. */
export function Dialog({ title, wide, onClose = closeDialog, children }: DialogProps): ReactNode {
  const titleId = useId();
  const ref = useModal();
  useLayoutEffect(() => {
    ref.current?.querySelector<HTMLElement>('[data-autofocus]')?.focus();
    catchUpWithTyping();
  }, [ref]);

  // The second click of a double click on what opened the dialog lands on its backdrop.
  const isSecondClick = useRef(false);

  // Left to the browser, Escape in a search field would go to the field: in WebKit, even to an empty one.
  // The code editor prevents the default of every Escape, and stops one that it has used.
  const closeOnEscape = (event: KeyboardEvent): void => {
    if (event.key !== 'Escape' || isComposing(event.nativeEvent)) return;
    if (event.currentTarget.querySelector(':popover-open')) return;
    event.preventDefault();
    event.stopPropagation();
    onClose();
  };

  return (
    <dialog
      ref={ref}
      aria-labelledby={titleId}
      closedby="any"
      onMouseDown={({ detail }) => (isSecondClick.current = detail > 1)}
      onClick={() => (isSecondClick.current = false)}
      onCancel={(event) => {
        if (event.target !== event.currentTarget) return;
        if (isSecondClick.current) event.preventDefault();
        else onClose();
      }}
      onKeyDown={closeOnEscape}
      className={clsx(
        'mx-auto mt-[8dvh] max-h-[84dvh] w-[calc(100vw-1rem)] flex-col rounded-xl border bg-panel text-ink shadow-2xl backdrop:bg-black/40 open:flex',
        wide ? 'max-w-5xl' : 'max-w-xl',
      )}
    >
      <div className="flex items-center justify-between gap-2 border-b py-2.5 ps-4 pe-3">
        <h2 id={titleId} className="truncate font-semibold">
          {title}
        </h2>
        <IconButton label={t.close} icon={X} onClick={onClose} />
      </div>
      <div className="flex min-h-0 flex-col gap-3 overflow-y-auto p-4">{children}</div>
      <Notices inDialog />
    </dialog>
  );
}
