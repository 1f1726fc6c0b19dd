import { scaleLinear, type ScaleLinear } from 'd3-scale';
import { useEffect, useEffectEvent, useLayoutEffect, useRef, useState } from 'react';
import type { KeyboardEvent, PointerEvent, ReactNode } from 'react';
import type { Span } from '@/lib/profile/spans';
import { useIsDark } from '@/lib/store/theme';
import { Swatch } from './Card';
import { paletteAt, type Colour, type Palette } from './colours';

/** What a chart paints with. `x` leads from its axis to pixels. */
export interface Brush {
  readonly pen: CanvasRenderingContext2D;
  readonly x: ScaleLinear<number, number>;
  readonly left: number;
  readonly right: number;
  readonly palette: Palette;
}

/** Along the axis, and down in pixels. */
export interface Box extends Span {
  readonly top: number;
  readonly height: number;
}

export interface Description {
  readonly title: string;
  readonly facts: readonly (readonly [name: string, value: string, colour?: Colour])[];
  readonly note?: string;
}

export interface Drawing<Mark> {
  readonly height: number;
  /** Where the axis ends. It begins at 0. */
  readonly length: number;
  /** The part of the axis that is in view. */
  readonly shown: Span;
  paint(brush: Brush): void;
  /** `reach` is how far from the pointer a mark may lie. */
  markAt(place: number, y: number, reach: number): Mark | undefined;
  boxOf(mark: Mark): Box;
  /** This drawing's own copy of a mark of an earlier one, where marks are made anew as the run grows. */
  ownCopyOf?(mark: Mark): Mark | undefined;
  /** Where an arrow key leads. From nowhere, to the first mark in view. */
  step(from: Mark | undefined, along: number, down: number): Mark | undefined;
  describe(mark: Mark): Description;
}

interface PlotProps<Mark> {
  readonly label: string;
  readonly drawing: Drawing<Mark>;
  /** The stretch that is pointed at in another chart, or selected in the Loop view. */
  readonly lit?: Span;
  readonly onZoom: (shown: Span | undefined, by: 'drag' | 'step') => void;
  readonly onPoint: (mark: Mark | undefined) => void;
  readonly onOpen: (mark: Mark) => void;
  /** Laid over the canvas, given the widths of its margins. */
  readonly children?: (margins: Margins) => ReactNode;
}

export interface Margins {
  readonly left: number;
  readonly right: number;
}

type Position = Pick<MouseEvent, 'offsetX' | 'offsetY'>;

const NARROW_PX = 560;
const DRAG_PX = 4;
const REACH_PX = 4;
const TIP_PX = 256;
const KEY_ZOOM = 0.5;
const STEPS: Readonly<Record<string, readonly [number, number]>> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
  PageUp: [-10, 0],
  PageDown: [10, 0],
  Home: [-Infinity, 0],
  End: [Infinity, 0],
};

const scaleOf = ({ start, end }: Span, left: number, right: number): Brush['x'] =>
  scaleLinear([start, end], [left, right]);

/** A canvas on an axis that zooms, whose marks can be pointed at and opened by pointer or by keyboard. */
export function Plot<Mark>(props: PlotProps<Mark>): ReactNode {
  const { label, drawing, lit, onZoom, onPoint, onOpen, children } = props;
  const { height, length, shown } = drawing;
  const canvas = useRef<HTMLCanvasElement>(null);
  /** Where the pointer is, if it chose the mark. */
  const resting = useRef<Position>(undefined);
  const [width, setWidth] = useState(0);
  const [palette, setPalette] = useState<Palette>();
  const [chosen, setMark] = useState<Mark>();
  const mark = chosen !== undefined && drawing.ownCopyOf ? drawing.ownCopyOf(chosen) : chosen;
  const [drag, setDrag] = useState<{ from: number; to: number }>();
  const isDark = useIsDark();

  const margins =
    width < NARROW_PX
      ? { left: 84, right: children ? 70 : 4 }
      : { left: Math.round(Math.min(width / 6, 180)), right: 76 };
  const [left, right] = [margins.left, width - margins.right];
  const x = scaleOf(shown, left, right);
  const within = (pixel: number): number => Math.min(Math.max(pixel, left), right);

  useLayoutEffect(() => {
    const element = canvas.current;
    if (!element) return undefined;
    setPalette(paletteAt(element));
    setWidth(element.clientWidth);
    const observer = new ResizeObserver(() => setWidth(element.clientWidth));
    observer.observe(element);
    return () => observer.disconnect();
  }, [isDark]);

  useLayoutEffect(() => {
    const pen = canvas.current?.getContext('2d');
    if (!pen || !palette || width === 0) return;
    const [across, down] = [Math.round(width * devicePixelRatio), Math.round(height * devicePixelRatio)];
    if (pen.canvas.width !== across || pen.canvas.height !== down)
      Object.assign(pen.canvas, { width: across, height: down });
    pen.reset();
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.font = '11px "Inter Variable", system-ui, sans-serif';
    pen.textBaseline = 'middle';
    drawing.paint({ pen, x: scaleOf(drawing.shown, left, right), left, right, palette });
  }, [drawing, palette, width, height, left, right]);

  function point(at: Mark | undefined, from?: Position): void {
    resting.current = from;
    setMark(at);
    onPoint(at);
  }

  function move(start: number, span: number): void {
    const from = Math.min(Math.max(start, 0), length - span);
    onZoom(span >= length ? undefined : { start: from, end: from + span }, 'step');
  }

  const span = shown.end - shown.start;
  const zoomAbout = (place: number, factor: number): void =>
    move(place - (place - shown.start) * factor, span * factor);

  const onWheel = useEffectEvent((event: WheelEvent) => {
    const { deltaX, deltaY, offsetX, ctrlKey, metaKey } = event;
    if (ctrlKey || metaKey)
      zoomAbout(x.invert(within(offsetX)), 2 ** Math.min(Math.max(deltaY / 150, -1), 1));
    else if (Math.abs(deltaX) > Math.abs(deltaY) && span < length)
      move(shown.start + (deltaX / (right - left)) * span, span);
    else return;
    event.preventDefault();
    point(undefined);
  });
  // React listens to the wheel passively, and so could not keep the browser from zooming the page.
  useEffect(() => {
    const stop = new AbortController();
    canvas.current?.addEventListener('wheel', (event) => onWheel(event), {
      passive: false,
      signal: stop.signal,
    });
    return () => stop.abort();
  }, []);

  function onKeyDown(event: KeyboardEvent): void {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const { key } = event;
    const centre = mark === undefined ? shown.start + span / 2 : drawing.boxOf(mark).start;
    if (STEPS[key]) {
      const next = drawing.step(mark, ...STEPS[key]) ?? mark;
      const place = next === undefined ? shown.start : drawing.boxOf(next).start;
      if (place < shown.start || place >= shown.end) move(place - span / 2, span);
      point(next);
    } else if (key === 'Enter' && mark !== undefined) onOpen(mark);
    else if (key === '+' || key === '=') zoomAbout(centre, KEY_ZOOM);
    else if (key === '-') zoomAbout(centre, 1 / KEY_ZOOM);
    else if (key === '0' || key === 'Escape') onZoom(undefined, 'step');
    else return;
    event.preventDefault();
  }

  function markUnder({ offsetX, offsetY }: Position): Mark | undefined {
    if (offsetX < left - REACH_PX || offsetX > right + REACH_PX) return undefined;
    return drawing.markAt(x.invert(within(offsetX)), offsetY, (REACH_PX / (right - left)) * span);
  }

  // A live run moves the marks under a pointer that rests, and a click opens the one that is there by then.
  const pointAgain = useEffectEvent(() => {
    if (resting.current) point(markUnder(resting.current), resting.current);
  });
  useEffect(() => pointAgain(), [length]);

  const isDragging = drag !== undefined && Math.abs(drag.to - drag.from) > DRAG_PX;

  function onPointerUp(event: PointerEvent): void {
    if (!drag) return;
    setDrag(undefined);
    const under = markUnder(event.nativeEvent);
    if (isDragging) {
      const [from, to] = [x.invert(drag.from), x.invert(drag.to)];
      onZoom({ start: Math.min(from, to), end: Math.max(from, to) }, 'drag');
      point(undefined);
    } else if (event.pointerType === 'touch' && under !== mark) point(under);
    else if (under !== undefined) onOpen(under);
  }

  const across = ({ start, end }: Span): { left: number; width: number } | undefined =>
    end < shown.start || start > shown.end
      ? undefined
      : { left: within(x(start)), width: Math.max(within(x(end)) - within(x(start)), 2) };
  const box = mark === undefined || isDragging ? undefined : drawing.boxOf(mark);
  const [ring, band] = [box && across(box), lit && !box && across(lit)];

  return (
    <div className="relative select-none" style={{ height }}>
      {band && <div className="absolute inset-y-0 rounded-xs bg-accent/15" style={band} />}
      <canvas
        ref={canvas}
        tabIndex={0}
        role="application"
        aria-roledescription="chart"
        aria-label={`${label}. Arrow keys move between marks, Enter opens one, and plus and minus zoom.`}
        className="relative size-full touch-pan-y rounded-sm"
        style={{ cursor: isDragging ? 'col-resize' : box ? 'pointer' : 'crosshair' }}
        onKeyDown={onKeyDown}
        onBlur={() => point(undefined)}
        onPointerDown={({ button, pointerId, currentTarget, nativeEvent }) => {
          if (button !== 0) return;
          currentTarget.setPointerCapture(pointerId);
          setDrag({ from: within(nativeEvent.offsetX), to: within(nativeEvent.offsetX) });
        }}
        onPointerMove={({ nativeEvent: { offsetX, offsetY } }) => {
          if (drag) return setDrag({ ...drag, to: within(offsetX) });
          point(markUnder({ offsetX, offsetY }), { offsetX, offsetY });
        }}
        onPointerUp={onPointerUp}
        onPointerCancel={() => setDrag(undefined)}
        onPointerLeave={({ pointerType }) => pointerType !== 'touch' && point(undefined)}
      />
      <div className="pointer-events-none absolute inset-0">
        {width > 0 && children?.(margins)}
        {isDragging && (
          <div
            className="absolute inset-y-0 border-x border-accent bg-accent/15"
            style={{ left: Math.min(drag.from, drag.to), width: Math.abs(drag.to - drag.from) }}
          />
        )}
        {box && ring && (
          <div
            className="absolute rounded-xs outline-[1.5px] outline-offset-1 outline-ink"
            style={{ ...ring, top: box.top, height: box.height }}
          />
        )}
        <div aria-live="polite" aria-atomic>
          {box && ring && mark !== undefined && (
            <Tip
              left={besides(ring, width)}
              top={Math.min(box.top, height - 64)}
              {...drawing.describe(mark)}
            />
          )}
        </div>
      </div>
    </div>
  );
}

/** To the right of a mark where there is room, and else to its left. */
function besides({ left, width }: { left: number; width: number }, room: number): number {
  const after = left + width + 10;
  return after + TIP_PX <= room ? after : Math.max(left - 10 - TIP_PX, 0);
}

function Tip({ left, top, title, facts, note }: Description & { left: number; top: number }): ReactNode {
  return (
    <div
      className="absolute z-10 space-y-1 rounded-md border bg-panel px-2.5 py-2 text-xs shadow-lg"
      style={{ left, top, width: TIP_PX }}
    >
      <p className="text-sm font-semibold wrap-anywhere">{title}</p>
      {facts.map(([name, value, colour]) => (
        <p key={name} className="flex items-center gap-1.5">
          {colour && <Swatch colour={colour} />}
          <span className="flex-1 text-muted">{name}</span> <span className="tabular-nums">{value}</span>
        </p>
      ))}
      {note && <p className="line-clamp-4 border-t pt-1 wrap-anywhere">{note}</p>}
    </div>
  );
}
