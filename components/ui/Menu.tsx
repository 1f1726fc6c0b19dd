import clsx from 'clsx';
import { Check, ChevronDown, type LucideIcon } from 'lucide-react';
import { useId, useState, type KeyboardEvent, type ReactNode } from 'react';
import { Button, type ButtonProps } from './Button';

interface MenuProps extends Omit<ButtonProps, 'children'> {
  /** The button's text. Without it, give an `icon` and an `aria-label`. */
  readonly label?: ReactNode;
  readonly align?: 'start' | 'end';
  readonly panelClassName?: string;
  readonly children: ReactNode;
}

/** A button with a panel of `MenuItem`s, or of anything else. The panel's content exists only while it is open. */
export function Menu({ label, align = 'start', panelClassName, children, ...button }: MenuProps): ReactNode {
  const id = useId();
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button popoverTarget={id} aria-expanded={open} onKeyDown={(event) => moveFocus(event, id)} {...button}>
        {label && (
          <>
            <span className="truncate">{label}</span>
            <ChevronDown aria-hidden size={13} className="shrink-0 text-muted" />
          </>
        )}
      </Button>
      <div
        id={id}
        popover="auto"
        onBeforeToggle={(event) => event.target === event.currentTarget && setOpen(event.newState === 'open')}
        onKeyDown={(event) => moveFocus(event, id)}
        style={{
          positionArea: align === 'start' ? 'bottom span-right' : 'bottom span-left',
          positionTryFallbacks: 'flip-inline, flip-block, flip-block flip-inline, bottom span-all',
        }}
        className={clsx(
          'inset-auto m-0 my-1 max-h-[75dvh] max-w-[calc(100vw-1rem)] overflow-y-auto rounded-lg border bg-panel p-1 font-sans text-base font-normal text-ink shadow-lg',
          panelClassName ?? 'w-64',
        )}
      >
        {open && children}
      </div>
    </>
  );
}

function moveFocus(event: KeyboardEvent, panelId: string): void {
  const offset = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const items = [
    ...(document.getElementById(panelId)?.querySelectorAll<HTMLElement>('[data-item]:enabled') ?? []),
  ];
  if (!offset || items.length === 0 || !(event.target instanceof HTMLButtonElement)) return;
  event.preventDefault();
  items.at((items.indexOf(event.target) + offset) % items.length)?.focus();
}

interface MenuItemProps {
  readonly onSelect: () => void;
  readonly icon?: LucideIcon;
  /** For one of a set of choices. */
  readonly checked?: boolean;
  readonly detail?: ReactNode;
  readonly disabled?: boolean;
  readonly keepOpen?: boolean;
  readonly children: ReactNode;
}

export function MenuItem({
  onSelect,
  icon,
  checked,
  detail,
  disabled,
  keepOpen,
  children,
}: MenuItemProps): ReactNode {
  const Icon = checked === undefined ? icon : Check;
  return (
    <button
      type="button"
      data-item
      disabled={disabled}
      aria-pressed={checked}
      className="flex w-full min-w-0 gap-2 rounded-md px-2 py-1.5 text-start enabled:hover:bg-hover disabled:opacity-50"
      onClick={({ currentTarget }) => {
        if (!keepOpen) currentTarget.closest<HTMLElement>('[popover]')?.hidePopover();
        onSelect();
      }}
    >
      {Icon && (
        <Icon aria-hidden size={14} className={clsx('mt-1 shrink-0', checked === false && 'invisible')} />
      )}
      <span className="min-w-0">
        <span className="block truncate">{children}</span>
        {detail && <span className="block text-xs text-muted">{detail}</span>}
      </span>
    </button>
  );
}

export function MenuHeading({ children }: { children: ReactNode }): ReactNode {
  return <p className="px-2 pt-2 pb-1 text-xs font-medium text-muted">{children}</p>;
}
