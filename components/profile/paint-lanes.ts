import { scaleLinear } from 'd3-scale';
import { formatCount, formatDuration } from '@/components/ui/format';
import { subjectOf } from '@/lib/profile/parts';
import type { Span } from '@/lib/profile/spans';
import type { Colour } from './colours';
import { timeTicks, type Lane, type Mark, type Tick, type Timeline } from './lanes';
import type { Box, Brush } from './Plot';

export const AXIS_PX = 22;
export const LANE_PX = 19;
const BAR_PX = 13;
const TICK_PX = 110;
const LABELLED_PX = 36;
const SLIVER_PX = 1.5;
const COLOURS: Record<Lane['kind'], Colour> = {
  person: 'chart-rose',
  model: 'chart-dark',
  tool: 'chart-blue',
  agent: 'chart-teal',
};

const topOf = (lane: number): number => AXIS_PX + lane * LANE_PX + (LANE_PX - BAR_PX) / 2;

export function boxIn(lane: number, { start, end, row, rows }: Mark): Box {
  const pitch = (BAR_PX + 1) / rows;
  return { start, end, top: topOf(lane) + row * pitch, height: pitch - 1 };
}

export function paintLanes(
  brush: Brush,
  timeline: Timeline,
  lanes: readonly Lane[],
  shown: Span,
  height: number,
): void {
  const { pen, left, right } = brush;
  paintAxis(brush, timeline, shown, height);
  pen.beginPath();
  pen.rect(left, 0, right - left + 2, height);
  pen.clip();
  lanes.forEach((lane, index) => paintLane(brush, lane, index, shown));
  labelFolds(brush, timeline, shown, height);
}

function paintAxis(
  { pen, x, left, right, palette }: Brush,
  timeline: Timeline,
  shown: Span,
  height: number,
): void {
  const count = Math.max((right - left) / TICK_PX, 2);
  const ticks: Tick[] = timeline.isTimed
    ? timeTicks(timeline, shown, count)
    : scaleLinear()
        .domain([shown.start + 1, shown.end + 0.99])
        .ticks(count)
        .filter(Number.isInteger)
        .map((number) => ({ place: number - 1, label: formatCount(number) }));
  for (const { place, label } of ticks) {
    const at = Math.round(x(place));
    pen.fillStyle = palette.hover;
    pen.fillRect(at, 4, 1, height);
    pen.fillStyle = palette.muted;
    if (at + 4 + pen.measureText(label).width < right + 4) pen.fillText(label, at + 4, 10);
  }
  pen.fillStyle = palette.hover;
  for (const { start, end } of timeline.folds) {
    const [from, to] = [Math.max(x(start), left), Math.min(x(end), right)];
    if (to > from) pen.fillRect(from, AXIS_PX, to - from, height);
  }
}

/** A fold too narrow for its label has it on its side. */
function labelFolds({ pen, x, palette }: Brush, { folds }: Timeline, shown: Span, height: number): void {
  pen.fillStyle = palette.muted;
  pen.textAlign = 'center';
  for (const { start, end, idleMs } of folds) {
    const [from, to] = [x(Math.max(start, shown.start)), x(Math.min(end, shown.end))];
    if (to - from < 11) continue;
    const label = `${formatDuration(idleMs)} idle`;
    const [length, room] = [pen.measureText(label).width, height - AXIS_PX - LANE_PX];
    const isUpright = length < to - from;
    if (!isUpright && length > room) continue;
    pen.save();
    pen.translate((from + to) / 2, height - room / 2);
    if (!isUpright) pen.rotate(-Math.PI / 2);
    pen.fillText(label, 0, 0);
    pen.restore();
  }
}

function paintLane(
  { pen, x, left, right, palette }: Brush,
  { kind, marks }: Lane,
  lane: number,
  shown: Span,
): void {
  const perUnit = (right - left) / (shown.end - shown.start);
  if (kind === 'agent') {
    const from = Math.max(x(marks[0]?.start ?? 0), left - 9);
    const to = Math.min(x(marks.reduce((last, { end }) => Math.max(last, end), 0)), right + 9);
    pen.fillStyle = palette['chart-teal'];
    pen.globalAlpha = 0.18;
    if (to >= from) pen.fillRect(from - 2, topOf(lane) - 2, to - from + 4, BAR_PX + 4);
    pen.globalAlpha = 1;
  }
  const visible = marks.filter(({ start, end }) => end >= shown.start && start <= shown.end);
  const isCrowded = visible.length > (right - left) / 2;
  const cover = new Float32Array(isCrowded ? Math.ceil(right) + 1 : 0);
  const colourOf = (mark: Mark): string =>
    palette[mark.isFailed ? 'chart-red' : COLOURS[mark.call ? 'tool' : kind]];
  const paint = (mark: Mark): void => {
    const from = Math.max(left + (mark.start - shown.start) * perUnit, left - 9);
    const width = Math.min(left + (mark.end - shown.start) * perUnit, right + 9) - from;
    const pixel = Math.floor(from);
    if (isCrowded && width < SLIVER_PX && !mark.isFailed) {
      cover[pixel] = (cover[pixel] ?? 0) + Math.max(width, 1e-6);
      return;
    }
    pen.fillStyle = colourOf(mark);
    const { top, height } = boxIn(lane, mark);
    if (isCrowded && width < SLIVER_PX) return pen.fillRect(pixel, topOf(lane) + BAR_PX - 3, 1, 4);
    if (width < 6) return pen.fillRect(from, top, Math.max(width - 0.5, SLIVER_PX), height);
    pen.beginPath();
    pen.roundRect(from, top, width - 1, height, 2);
    pen.fill();
    if (!mark.call || mark.rows > 1 || width < LABELLED_PX) return;
    const label = kind === 'agent' ? mark.call.tool : subjectOf(mark.call.block);
    const start = Math.max(from, left) + 4;
    pen.fillStyle = palette.panel;
    if (start + pen.measureText(label).width < from + width - 3)
      pen.fillText(label, start, top + height / 2 + 0.5);
  };
  for (const mark of visible) if (!mark.isFailed) paint(mark);
  // Marks too many to tell apart are shaded by how much of each pixel they fill.
  pen.fillStyle = palette[COLOURS[kind]];
  cover.forEach((share, pixel) => {
    if (share === 0) return;
    pen.globalAlpha = Math.min(0.3 + share, 1);
    pen.fillRect(pixel, topOf(lane), 1, BAR_PX);
  });
  pen.globalAlpha = 1;
  for (const mark of visible) if (mark.isFailed) paint(mark);
}
