import clsx from 'clsx';
import { ChevronDown } from 'lucide-react';
import { useEffect, useId, useRef, useState } from 'react';
import type { KeyboardEvent, ReactNode, RefObject, ToggleEvent } from 'react';
import { Boundary } from './Boundary';
import { Button, type ButtonProps } from './Button';
import { InMenu } from './in-menu';

export interface PopoverProps extends Omit<ButtonProps, 'children'> {
  /** The button's text. Without it, give an `icon` and an `aria-label`. */
  readonly label?: ReactNode;
  /** The panel's role. */
  readonly opens?: 'dialog' | 'menu';
  readonly align?: 'start' | 'end';
  readonly panelClassName?: string;
  readonly children: ReactNode;
}

/** A button with a panel. The panel's content may be `lazy`, and exists only while it is open. */
export function Popover(props: PopoverProps): ReactNode {
  const panelId = useId();
  const {
    id = `${panelId}button`,
    label,
    opens = 'dialog',
    align,
    panelClassName,
    children,
    ...button
  } = props;
  const panel = useRef<HTMLDivElement>(null);
  const opener = useRef<Element>(null);
  const [open, setOpen] = useState(false);

  const onBeforeToggle = ({ target, currentTarget, newState }: ToggleEvent): void => {
    if (target !== currentTarget) return;
    const { activeElement: focused, body } = document;
    setOpen(newState === 'open');
    if (newState === 'open') opener.current = focused === body ? document.getElementById(id) : focused;
    // The browser would give the focus back too late, when the item that had it has gone.
    else if (focused === body || currentTarget.contains(focused))
      (opener.current as HTMLElement | null)?.focus({ preventScroll: true });
  };

  const onKeyDown = (event: KeyboardEvent): void => {
    const { key, target, currentTarget } = event;
    if (!open) {
      if (key !== 'ArrowDown') return;
      event.preventDefault();
      return (currentTarget as HTMLElement).click();
    }
    if (key === 'Tab' && opens === 'menu') return panel.current?.hidePopover();
    const items = itemsIn(panel.current);
    const at = items.indexOf(target as HTMLElement);
    const next = { ArrowDown: (at + 1) % items.length, ArrowUp: Math.max(at, 0) - 1, Home: 0, End: -1 }[key];
    if (next === undefined || (target as Element).matches('input, select')) return;
    event.preventDefault();
    items.at(next)?.focus();
  };

  return (
    <>
      <Button
        id={id}
        popoverTarget={panelId}
        aria-haspopup={opens}
        aria-expanded={open}
        onKeyDown={onKeyDown}
        {...button}
      >
        {label && (
          <>
            <span className="truncate">{label}</span>
            <ChevronDown aria-hidden size={13} className="shrink-0 text-muted" />
          </>
        )}
      </Button>
      <div
        ref={panel}
        id={panelId}
        popover="auto"
        role={opens}
        tabIndex={-1}
        aria-labelledby={open ? id : undefined}
        onBeforeToggle={onBeforeToggle}
        onKeyDown={onKeyDown}
        style={{
          positionArea: align === 'end' ? 'bottom span-left' : 'bottom span-right',
          positionTryFallbacks: 'flip-inline, flip-block, flip-block flip-inline, bottom span-all',
        }}
        className={clsx(
          'inset-auto m-0 my-1 max-h-[75dvh] max-w-[calc(100vw-1rem)] overflow-y-auto rounded-lg border bg-panel p-1 font-sans text-base font-normal text-ink shadow-lg outline-none',
          panelClassName ?? 'w-64',
        )}
      >
        {open && (
          <InMenu value={opens === 'menu'}>
            <Boundary>
              {children}
              <TakeFocus panel={panel} />
            </Boundary>
          </InMenu>
        )}
      </div>
    </>
  );
}

const itemsIn = (panel: Element | null): HTMLElement[] =>
  [...(panel?.querySelectorAll<HTMLElement>('[data-item]:enabled') ?? [])].filter((item) =>
    item.checkVisibility(),
  );

/** Mounts with the content, however late that loads. The element marked `data-autofocus` goes before any item. */
function TakeFocus({ panel: ref }: { panel: RefObject<HTMLElement | null> }): undefined {
  useEffect(() => {
    // The content is rendered just before the panel shows.
    const frame = requestAnimationFrame(() => {
      const panel = ref.current;
      if (!panel || panel.contains(document.activeElement)) return;
      (panel.querySelector<HTMLElement>('[data-autofocus]') ?? itemsIn(panel)[0] ?? panel).focus();
    });
    return () => cancelAnimationFrame(frame);
  }, [ref]);
}
