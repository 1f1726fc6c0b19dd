import clsx from 'clsx';
import { useEffect, useRef, useState, type ReactNode } from 'react';
import { flushSync } from 'react-dom';
import { layWires, type Plug, type Wire } from './wire-layout';

interface CardPlug extends Plug {
  readonly colour: string;
  readonly isSelected: boolean;
}

interface Drawing {
  /** The drawing begins at the first row on the page, since SVG is imprecise millions of pixels down. */
  readonly top: number;
  readonly wires: readonly Wire<CardPlug>[];
}

/** From the top of a card to the middle of its heading. */
const HEADING_PX = 16;

/**
 * The line from each call to its result, drawn over the element that holds it. It measures the cards that are on
 * the page, so its cost does not grow with the history.
 */
export default function Wires(): ReactNode {
  const svg = useRef<SVGSVGElement>(null);
  const [{ top, wires }, setDrawing] = useState<Drawing>({ top: 0, wires: [] });
  useEffect(() => {
    const list = svg.current?.parentElement;
    if (!list) return undefined;
    // This observer reports once a frame, between layout and paint, so a line never lags behind its cards.
    const sizes = new ResizeObserver(() => flushSync(() => setDrawing(measure(list))));
    const changes = new MutationObserver((records) => {
      if (records.every(({ target }) => svg.current?.contains(target))) return;
      sizes.unobserve(list);
      sizes.observe(list);
    });
    sizes.observe(list);
    changes.observe(list, { subtree: true, childList: true, attributes: true });
    return () => {
      sizes.disconnect();
      changes.disconnect();
    };
  }, []);
  return (
    <svg
      ref={svg}
      aria-hidden
      className="pointer-events-none absolute left-0 z-1 size-px overflow-visible"
      style={{ top }}
    >
      {wires.map((wire, index) => (
        <Line key={index} wire={wire} />
      ))}
    </svg>
  );
}

const isSelected = ({ from, to }: Wire<CardPlug>): boolean => Boolean(from?.isSelected || to?.isSelected);

function Line({ wire }: { wire: Wire<CardPlug> }): ReactNode {
  const { from, to, path } = wire;
  return (
    <g data-line style={{ color: (from ?? to)?.colour }}>
      {/* Parts a line from those that it crosses. */}
      <path d={path} className="fill-none stroke-canvas" strokeWidth={4} />
      <path
        d={path}
        className={clsx('fill-none stroke-current', !isSelected(wire) && 'opacity-60')}
        strokeWidth={isSelected(wire) ? 2.5 : 1.5}
        strokeDasharray={to?.end === 'awaited' ? '3 3' : undefined}
      />
      {from && <End plug={from} />}
      {to && <End plug={to} />}
    </g>
  );
}

/** Both ends of a parallel call carry its number. */
function End({ plug: { end, x, y, order, of } }: { plug: CardPlug }): ReactNode {
  if (of === 1)
    return end !== 'call' && <path d={`M${x - 6} ${y - 4} l6 4 l-6 4 z`} className="fill-current" />;
  const number = String(order + 1);
  const width = 9 + 5 * number.length;
  return (
    <>
      <rect x={x + 8 - width} y={y - 7} {...{ width }} height={14} rx={7} className="fill-current" />
      <text
        x={x + 8 - width / 2}
        y={y + 3.5}
        textAnchor="middle"
        className="fill-panel text-[10px] font-bold"
      >
        {number}
      </text>
    </>
  );
}

function measure(list: HTMLElement): Drawing {
  const frame = list.getBoundingClientRect();
  const rows = [...list.querySelectorAll('[data-index]')];
  const top = rows[0]?.getBoundingClientRect().top ?? frame.top;
  const bottom = rows.at(-1)?.getBoundingClientRect().bottom ?? top;
  const plugs = [...list.querySelectorAll<HTMLElement>('[data-wire]')].map((card): CardPlug => {
    const box = card.getBoundingClientRect();
    const { wire, call = '', order, of, late, answered, failed } = card.dataset;
    return {
      end: wire as Plug['end'],
      callId: call,
      x: box.left - frame.left,
      y: Math.round(box.top - top) + HEADING_PX,
      order: Number(order),
      of: Number(of),
      isLate: Boolean(late),
      isAnswered: Boolean(answered),
      colour: failed ? 'var(--danger)' : getComputedStyle(card).getPropertyValue('--kind') || 'var(--muted)',
      isSelected: card.ariaCurrent === 'true',
    };
  });
  const gutter = { right: parseFloat(getComputedStyle(list).paddingLeft), top: 0, bottom: bottom - top };
  const wires = layWires(plugs, gutter).sort((a, b) => Number(isSelected(a)) - Number(isSelected(b)));
  return { top: top - frame.top, wires };
}
