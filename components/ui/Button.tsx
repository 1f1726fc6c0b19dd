import clsx from 'clsx';
import type { LucideIcon } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';
import { keyLabel } from './keys';

const VARIANTS = {
  primary: 'border-ink bg-ink text-panel enabled:hover:opacity-85',
  outline: 'bg-panel enabled:hover:bg-hover',
  quiet: 'border-transparent enabled:hover:bg-hover',
};

export interface ButtonProps extends ComponentProps<'button'> {
  readonly variant?: keyof typeof VARIANTS;
  readonly small?: boolean;
  readonly icon?: LucideIcon;
  /** The key that does the same, shown on screens that are likely to have a keyboard. */
  readonly shortcut?: string;
  /** Ignores the second click of a double click, which would repeat or undo the first, or hit the row that has moved up. */
  readonly once?: boolean;
}

export function Button(props: ButtonProps): ReactNode {
  const { variant = 'outline', small, icon: Icon, shortcut, once, className, children, ...button } = props;
  return (
    <button
      type="button"
      className={clsx(
        'inline-flex shrink-0 items-center justify-center gap-1.5 rounded-md border font-medium whitespace-nowrap disabled:opacity-45',
        small ? 'h-6 min-w-6 text-xs' : 'h-7.5 min-w-7.5 text-sm',
        children && (small ? 'px-2' : 'px-2.5'),
        VARIANTS[variant],
        className,
      )}
      {...button}
      onClick={(event) => (once && event.detail > 1) || button.onClick?.(event)}
    >
      {Icon && <Icon aria-hidden size={small ? 13 : 15} className="shrink-0" />}
      {children}
      {shortcut && (
        <kbd aria-hidden className="font-sans text-xs font-normal opacity-70 max-lg:hidden">
          {keyLabel(shortcut)}
        </kbd>
      )}
    </button>
  );
}

export function IconButton({
  label,
  ...props
}: ButtonProps & { label: string; icon: LucideIcon }): ReactNode {
  return <Button variant="quiet" small aria-label={label} title={label} {...props} />;
}
