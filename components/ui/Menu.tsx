import clsx from 'clsx';
import { Check, type LucideIcon } from 'lucide-react';
import { use, type ReactNode } from 'react';
import { InMenu } from './in-menu';
import { Popover, type PopoverProps } from './Popover';

/** For `MenuItem`s and their headings alone. What holds a field or another control is a plain `Popover`. */
export const Menu = (props: PopoverProps): ReactNode => <Popover opens="menu" {...props} />;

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
  const semantics = use(InMenu)
    ? { role: checked === undefined ? 'menuitem' : 'menuitemradio', 'aria-checked': checked }
    : { 'aria-pressed': checked };
  return (
    <button
      type="button"
      data-item
      disabled={disabled}
      {...semantics}
      className="flex w-full min-w-0 gap-2 rounded-md px-2 py-1.5 text-start -outline-offset-2 enabled:hover:bg-hover disabled:opacity-50"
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
  return (
    <p role="none" className="px-2 pt-2 pb-1 text-xs font-medium text-muted">
      {children}
    </p>
  );
}
