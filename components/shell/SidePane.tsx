import clsx from 'clsx';
import { useId, useRef, type KeyboardEvent, type PointerEvent, type ReactNode } from 'react';
import { setPaneShare, usePaneShares } from '@/lib/store/pane-shares';
import type { Pane } from '@/lib/store/ui';

/** `sign` is the direction, along the axis, in which the separator moves to make the pane larger. */
const EDGES = {
  left: { extent: 'width', pointer: 'clientX', sign: 1, grow: 'ArrowRight', shrink: 'ArrowLeft' },
  right: { extent: 'width', pointer: 'clientX', sign: -1, grow: 'ArrowLeft', shrink: 'ArrowRight' },
  bottom: { extent: 'height', pointer: 'clientY', sign: -1, grow: 'ArrowUp', shrink: 'ArrowDown' },
} as const;

const KEY_STEP = 0.05;

interface SidePaneProps {
  readonly pane: Pane;
  readonly label: string;
  readonly edge: keyof typeof EDGES;
  /** In per cent of the flex container, until the user chooses another. */
  readonly defaultShare: number;
  readonly leastPx: number;
  /** What must be left for the neighbour across the separator. */
  readonly neighbourLeastPx: number;
  readonly children: ReactNode;
}

/**
 * A pane at one edge of a flex container, with the separator that resizes it. The layout is plain CSS, since a
 * library of panels would have to be in the first load, and took an eighth of it.
 */
export function SidePane(props: SidePaneProps): ReactNode {
  const { pane, label, edge, defaultShare, leastPx, neighbourLeastPx, children } = props;
  const { extent, pointer, sign, grow, shrink } = EDGES[edge];
  const share = usePaneShares((shares) => shares[pane]) ?? defaultShare;
  const id = useId();
  const body = useRef<HTMLDivElement>(null);
  const grabbed = useRef({ at: 0, px: 0 });
  const pxOf = (element: Element | null): number => element?.getBoundingClientRect()[extent] ?? 0;

  const resize = (separator: Element, px: number): void => {
    const neighbour = sign > 0 ? separator.nextElementSibling : separator.previousElementSibling;
    const mostPx = pxOf(body.current) + pxOf(neighbour) - neighbourLeastPx;
    setPaneShare(pane, (100 * Math.max(leastPx, Math.min(px, mostPx))) / pxOf(separator.parentElement));
  };
  const grab = (event: PointerEvent): void => {
    if (event.button !== 0) return;
    event.currentTarget.setPointerCapture(event.pointerId);
    grabbed.current = { at: event[pointer], px: pxOf(body.current) };
  };
  const drag = (event: PointerEvent): void => {
    if (event.currentTarget.hasPointerCapture(event.pointerId))
      resize(event.currentTarget, grabbed.current.px + sign * (event[pointer] - grabbed.current.at));
  };
  const resizeByKey = (event: KeyboardEvent): void => {
    const stepPx = KEY_STEP * pxOf(event.currentTarget.parentElement);
    const change = { [grow]: stepPx, [shrink]: -stepPx, Home: -Infinity, End: Infinity }[event.key];
    if (change === undefined || event.altKey || event.metaKey) return;
    event.preventDefault();
    resize(event.currentTarget, pxOf(body.current) + change);
  };

  const isColumn = extent === 'width';
  const separator = (
    <div
      role="separator"
      tabIndex={0}
      aria-label={label}
      aria-controls={id}
      aria-orientation={isColumn ? 'vertical' : 'horizontal'}
      aria-valuenow={Math.round(share)}
      className={clsx(
        'relative z-10 shrink-0 touch-none bg-line outline-none select-none hover:bg-accent focus-visible:bg-accent active:bg-accent',
        'after:absolute after:inset-0',
        isColumn
          ? 'w-px cursor-col-resize after:-inset-x-1 pointer-coarse:after:-inset-x-2.5'
          : 'h-px cursor-row-resize after:-inset-y-1 pointer-coarse:after:-inset-y-2.5',
      )}
      onPointerDown={grab}
      onPointerMove={drag}
      onKeyDown={resizeByKey}
      onDoubleClick={() => setPaneShare(pane, undefined)}
    />
  );
  return (
    <>
      {sign < 0 && separator}
      <div
        ref={body}
        id={id}
        className="overflow-auto"
        style={{
          flexBasis: `${share}%`,
          ...(isColumn ? { minWidth: leastWidth(leastPx) } : { minHeight: leastPx }),
        }}
      >
        {children}
      </div>
      {sign > 0 && separator}
    </>
  );
}

/** In a row narrower than its `--least-width`, as beside a lesson's guide, the panes give way in proportion. */
export const leastWidth = (px: number): string => `min(${px}px, 100% * ${px} / var(--least-width))`;
