import { scaleLinear } from 'd3-scale';
import { formatCount } from '@/components/ui/format';
import type { ProfiledRequest } from '@/lib/profile/requests';
import type { Span } from '@/lib/profile/spans';
import { failureOf, nameOfFailure } from '@/lib/protocol/failure';
import type { Colour } from './colours';
import type { Brush, Drawing } from './Plot';
import { nameOf, rangeOf } from './viewport';

export interface Series {
  readonly name: string;
  readonly colour: Colour;
  readonly valueOf: (request: ProfiledRequest) => number;
}

/** Something that happened at a request: a line before its bar, or a pointer above it. */
export interface Flag {
  readonly text: string;
  readonly shape: 'line' | 'pointer';
  /** Where labels would collide, the heavier is written. */
  readonly weight: number;
}

/** A stacked bar for each request. */
export interface Bars {
  readonly requests: readonly ProfiledRequest[];
  /** From the bottom up. */
  readonly series: readonly Series[];
  /** By request. Undefined where it is not known. */
  readonly totals: readonly (number | undefined)[];
  readonly flags: readonly (Flag | undefined)[];
  readonly format: (value: number) => string;
  /** Whether a request's total, and whether its parts, are estimates. */
  readonly isEstimate: (request: ProfiledRequest, of: 'total' | 'parts') => boolean;
}

const HEIGHT = 152;
const [TOP, BOTTOM] = [22, HEIGHT - 24];
const WIDEST_BAR = 56;
const LABELS_TRIED = 12;

export function valuesOf({ series, totals, format, isEstimate }: Bars, request: ProfiledRequest): string[] {
  const total = totals[request.index];
  const write = (value: number, of: 'total' | 'parts'): string =>
    total === undefined ? '–' : `${value > 0 && isEstimate(request, of) ? '≈' : ''}${format(value)}`;
  return [...series.map(({ valueOf }) => write(valueOf(request), 'parts')), write(total ?? 0, 'total')];
}

export const UNDERLINES = {
  'sub-agent': 'chart-teal',
  failed: 'chart-red',
  stopped: 'chart-grey',
} as const satisfies Record<string, Colour>;

export function underlineOf({ exchange, subAgent }: ProfiledRequest): keyof typeof UNDERLINES | undefined {
  if (exchange?.failure) return failureOf(exchange) ? 'failed' : 'stopped';
  return subAgent && 'sub-agent';
}

export const noteOf = ({ flags }: Bars, { exchange, index }: ProfiledRequest): string =>
  [exchange?.failure && nameOfFailure(exchange.failure), flags[index]?.text].filter(Boolean).join('; ');

export function drawingOf(bars: Bars, shown: Span): Drawing<ProfiledRequest> {
  const { requests, series, totals } = bars;
  const { from, to } = rangeOf(shown);
  const at = (index: number): ProfiledRequest | undefined =>
    requests[Math.min(Math.max(index, 0), requests.length - 1)];
  /** The request that stands for those that share a pixel, so that no peak is lost. */
  const tallest = (first: number, end: number): number => {
    let best = first;
    for (let index = first + 1; index < end; index++)
      if ((totals[index] ?? 0) > (totals[best] ?? 0)) best = index;
    return best;
  };
  const y = scaleLinear([0, totals[tallest(from, to)] || 1], [BOTTOM, TOP]);

  function paintBars({ pen, x, left, right, palette }: Brush): void {
    const pitch = x(1) - x(0);
    const stride = Math.ceil(1 / pitch);
    const width = pitch < 4 ? stride * pitch : Math.min(pitch - Math.min(pitch * 0.15, 4), WIDEST_BAR);
    const perUnit = y(0) - y(1);
    const snap = (pixel: number): number => Math.round(pixel * devicePixelRatio) / devicePixelRatio;
    const columns = [];
    for (let first = from - (from % stride); first < to; first += stride) {
      const [start, end] = [Math.max(first, from), Math.min(first + stride, to)];
      const edge = x(first) + (stride * pitch - width) / 2;
      const [west, east] = [snap(Math.max(edge, left)), snap(Math.min(edge + width, right))];
      const request = at(tallest(start, end));
      if (request && east > west) columns.push({ request, west, east, base: BOTTOM });
    }
    pen.fillStyle = palette['chart-teal'];
    pen.globalAlpha = 0.1;
    for (const { request } of columns) {
      if (!request.subAgent) continue;
      const first = request.index - (request.index % stride);
      const [west, east] = [snap(Math.max(x(first), left)), snap(Math.min(x(first + stride), right))];
      pen.fillRect(west, TOP, east - west, BOTTOM + 3 - TOP);
    }
    pen.globalAlpha = 1;
    for (const { colour, valueOf } of series) {
      pen.fillStyle = palette[colour];
      for (const column of columns) {
        const top = column.base - valueOf(column.request) * perUnit;
        const height = snap(column.base) - snap(top);
        if (height > 0) pen.fillRect(column.west, snap(top), column.east - column.west, height);
        column.base = top;
      }
    }
    for (const request of requests.slice(from, to)) {
      const { index } = request;
      const underline = underlineOf(request);
      if (!underline) continue;
      const [west, east] = [snap(Math.max(x(index), left)), snap(Math.min(x(index + 1), right))];
      pen.fillStyle = palette[UNDERLINES[underline]];
      pen.fillRect(west, BOTTOM + 3, Math.max(east - west, 1), 3);
    }
  }

  function paintAxes({ pen, x, left, right, palette }: Brush): void {
    pen.textAlign = 'right';
    for (const value of totals[tallest(from, to)] ? y.ticks(3) : [0]) {
      pen.fillStyle = palette[value === 0 ? 'line' : 'hover'];
      pen.fillRect(left, Math.round(y(value)), right - left, 1);
      pen.fillStyle = palette.muted;
      pen.fillText(value === 0 ? '0' : bars.format(value), left - 8, y(value));
    }
    pen.textAlign = 'center';
    const numbers = scaleLinear()
      .domain([shown.start + 0.5, shown.end + 0.5])
      .ticks((right - left) / 90);
    for (const number of numbers.filter(Number.isInteger))
      pen.fillText(formatCount(number), x(number - 0.5), BOTTOM + 16);
  }

  function paintFlags({ pen, x, left, right, palette }: Brush): void {
    const flagged = [];
    let painted = -Infinity;
    for (let index = from; index < to; index++) {
      const flag = bars.flags[index];
      const place = flag ? x(flag.shape === 'line' ? index : index + 0.5) : -1;
      if (flag && place >= left && place <= right) flagged.push({ flag, place, top: y(totals[index] ?? 0) });
    }
    // A client that trims before every request would hide the chart behind its lines.
    const isCrowded = flagged.length > (right - left) / 40;
    for (const { flag, place, top } of flagged) {
      if (place < painted + 3) continue;
      painted = place;
      pen.beginPath();
      if (flag.shape === 'line') {
        pen.strokeStyle = palette[isCrowded ? 'muted' : 'ink'];
        pen.setLineDash(isCrowded ? [] : [3, 3]);
        pen.moveTo(Math.round(place) - 0.5, isCrowded ? TOP - 6 : 2);
        pen.lineTo(Math.round(place) - 0.5, isCrowded ? TOP - 2 : BOTTOM);
        pen.stroke();
      } else {
        pen.fillStyle = palette.warn;
        pen.moveTo(place, top - 2);
        pen.lineTo(place - 3.5, top - 8);
        pen.lineTo(place + 3.5, top - 8);
        pen.fill();
      }
    }
    const taken: Span[] = [];
    pen.textAlign = 'left';
    for (const { flag, place } of flagged
      .sort((a, b) => b.flag.weight - a.flag.weight)
      .slice(0, LABELS_TRIED)) {
      const text = isCrowded ? `${flag.text} (1 of ${formatCount(flagged.length)})` : flag.text;
      const { width } = pen.measureText(text);
      const after = flag.shape === 'line' ? place + 6 : place - 4;
      const start = Math.max(after + width <= right ? after : 2 * place - after - width, 0);
      if (taken.some((other) => start < other.end + 24 && start + width + 24 > other.start)) continue;
      taken.push({ start, end: start + width });
      // The lines of the rewrites that have no label must not run through this one.
      pen.clearRect(start - 3, 0, width + 6, 14);
      pen.fillStyle = palette[flag.shape === 'line' ? 'ink' : 'warn'];
      pen.fillText(text, start, 7);
      const top = y(totals[Math.floor(x.invert(place))] ?? 0);
      if (flag.shape === 'pointer' && top > TOP + 4) pen.fillRect(place - 0.25, 15, 0.5, top - 23);
      if (isCrowded) break;
    }
  }

  return {
    height: HEIGHT,
    length: requests.length,
    shown,
    paint(brush) {
      paintAxes(brush);
      paintBars(brush);
      paintFlags(brush);
    },
    markAt(place, _, reach) {
      const [first, last] = reach > 1 ? [place - reach / 2, place + reach / 2] : [place, place];
      return at(tallest(Math.max(Math.floor(first), from), Math.min(Math.ceil(last), to)));
    },
    boxOf: ({ index }) => ({ start: index, end: index + 1, top: TOP, height: BOTTOM - TOP }),
    step: (request, along) => at(request ? request.index + along : along === Infinity ? to - 1 : from),
    describe(request) {
      const values = valuesOf(bars, request);
      const parts = series.flatMap(({ name, colour, valueOf }, index) =>
        valueOf(request) > 0 ? [[name, values[index] ?? '', colour] as const] : [],
      );
      return {
        title: nameOf(request),
        facts: [...parts.reverse(), ['total', values.at(-1) ?? '']],
        note: noteOf(bars, request),
      };
    },
  };
}
