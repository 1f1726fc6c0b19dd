import { scaleLinear } from 'd3-scale';
import clsx from 'clsx';
import { memo, useMemo, useState, type ReactNode } from 'react';
import { formatCount, formatDuration, plural } from '@/components/ui/format';
import { subjectOf } from '@/lib/profile/parts';
import type { Profile } from '@/lib/profile/profile';
import type { Range } from '@/lib/profile/requests';
import { lengthOf, merged, type Span } from '@/lib/profile/summary';
import { Card, MarkTable } from './Card';
import type { Colour } from './colours';
import { clock, lanesOf, timelineOf, timeTicks } from './lanes';
import type { Lane, Mark, Tick, Timeline } from './lanes';
import { Plot, type Box, type Brush, type Description, type Drawing, type Margins } from './Plot';
import { failureOf, nameOf, type Viewport } from './viewport';

const AXIS_PX = 22;
const LANE_PX = 19;
const BAR_PX = 13;
const TICK_PX = 110;
const LABELLED_PX = 36;
const COLOURS: Record<Mark['kind'], Colour> = {
  prompt: 'chart-rose',
  request: 'chart-dark',
  call: 'chart-blue',
};

export function TimeChart({ profile, viewport }: { profile: Profile; viewport: Viewport }): ReactNode {
  const { shown, range, lit, onZoom, onPoint, onOpen } = viewport;
  const [showsAll, setShowsAll] = useState(false);
  const timeline = useMemo(() => timelineOf(profile), [profile]);
  const { lanes, hidden } = useMemo(() => lanesOf(timeline, showsAll), [timeline, showsAll]);
  const { isTimed, placeOfRequest: place } = timeline;
  const drawing = useMemo(
    () => drawingOf(timeline, lanes, { start: place(shown.start), end: place(shown.end) }),
    [timeline, lanes, place, shown],
  );
  const aside = (
    <>
      <span>
        {isTimed
          ? 'Drag to zoom. Click a bar to open its block.'
          : 'The trace has no times, so the axis is the order of the requests.'}
      </span>
      {hidden > 0 && (
        <button type="button" className="link" onClick={() => setShowsAll(!showsAll)}>
          {showsAll ? 'Fewer lanes' : 'All lanes'}
        </button>
      )}
    </>
  );
  const table = (): ReactNode => (
    <MarkTable
      label="Time"
      columns={['What', 'Began', 'Took', 'Note']}
      rows={timeline.marks.filter((mark) => isIn(range, mark))}
      cellsOf={(mark) => [titleOf(mark), beganOf(timeline, mark), tookOf(mark), noteOf(mark)]}
      onOpen={({ spot }) => onOpen(spot)}
    />
  );
  return (
    <Card title="Time" aside={aside} table={table}>
      <Plot
        label="Time"
        drawing={drawing}
        lit={lit && { start: place(lit.index), end: place(lit.index + 1) }}
        onZoom={(to) =>
          onZoom(to && { start: to.start > 0 ? place.invert(to.start) : 0, end: place.invert(to.end) })
        }
        onPoint={(mark) => onPoint(mark?.request)}
        onOpen={({ spot }) => onOpen(spot)}
      >
        {(margins) => <LaneLabels lanes={lanes} range={range} isTimed={isTimed} {...margins} />}
      </Plot>
    </Card>
  );
}

const isIn = ({ from, to }: Range, { request }: Mark): boolean => request.index >= from && request.index < to;

type LabelProps = Margins & { lanes: readonly Lane[]; range: Range; isTimed: boolean };

/** Each lane's name, and how long it was busy. */
const LaneLabels = memo(function LaneLabels({ lanes, range, isTimed, left, right }: LabelProps) {
  return (
    <ul aria-label="Lanes" className="text-sm" style={{ paddingTop: AXIS_PX }}>
      {lanes.map(({ kind, name, marks }, index) => {
        const own = marks.filter((mark) => isIn(range, mark));
        const busy = lengthOf(merged(own.flatMap(({ time }) => time ?? [])));
        const bound = own.some(({ call }) => call?.isBounded) ? '≤ ' : '';
        return (
          <li key={index} className="flex items-center justify-between" style={{ height: LANE_PX }}>
            <span
              title={name}
              className={clsx('pointer-events-auto truncate pe-2', kind === 'tool' && 'font-mono text-xs')}
              style={{ width: left }}
            >
              {kind === 'agent' && <span className="text-schema">↳ </span>}
              {name}
            </span>
            <span className={clsx('text-xs text-muted tabular-nums', right < 40 && 'sr-only')}>
              {isTimed ? busy > 0 && bound + formatDuration(busy) : `${formatCount(own.length)}×`}
            </span>
          </li>
        );
      })}
    </ul>
  );
});

function titleOf({ kind, call, request }: Mark): string {
  if (call) return `${call.tool}${request.subAgent ? ` · ${request.subAgent.name}` : ''}`;
  return kind === 'prompt' ? 'Your prompt' : nameOf(request);
}

const beganOf = ({ placeOfTime }: Timeline, { time, request }: Mark): string =>
  time ? clock(Math.max(time.start - placeOfTime.invert(0), 0), 100) : `request ${request.index + 1}`;

function tookOf({ time, call }: Mark): string {
  if (!time || time.end === time.start) return '–';
  return `${call?.isBounded ? 'at most ' : ''}${formatDuration(time.end - time.start)}`;
}

function noteOf({ kind, call, request, isFailed }: Mark): string {
  if (call) return [isFailed && 'Failed', subjectOf(call.block)].filter(Boolean).join(': ');
  if (kind === 'prompt') return '';
  return failureOf(request) ?? (request.usage ? `${plural(request.usage.output, 'token')} of output` : '');
}

const topOf = (lane: number): number => AXIS_PX + lane * LANE_PX + (LANE_PX - BAR_PX) / 2;

function boxIn(lane: number, { start, end, row, rows }: Mark): Box {
  const pitch = (BAR_PX + 1) / rows;
  return { start, end, top: topOf(lane) + row * pitch, height: pitch - 1 };
}

const distance = ({ start, end }: Span, place: number): number => Math.max(start - place, place - end, 0);

function drawingOf(timeline: Timeline, lanes: readonly Lane[], shown: Span): Drawing<Mark> {
  const laneOf = (mark: Mark): number => lanes.findIndex(({ marks }) => marks.includes(mark));
  const nearest = (lane: number, away: (mark: Mark) => number): Mark | undefined =>
    lanes[lane]?.marks.reduce((best, mark) => (away(mark) < away(best) ? mark : best));
  const height = AXIS_PX + lanes.length * LANE_PX + 2;
  return {
    height,
    length: timeline.length,
    shown,
    paint(brush) {
      paintAxis(brush, timeline, shown, height);
      brush.pen.beginPath();
      brush.pen.rect(brush.left, 0, brush.right - brush.left + 2, height);
      brush.pen.clip();
      lanes.forEach((lane, index) => paintLane(brush, lane, index, shown));
      labelFolds(brush, timeline, shown, height);
    },
    markAt(place, y, reach) {
      const lane = Math.floor((y - AXIS_PX) / LANE_PX);
      const offRow = (mark: Mark): number => {
        const box = boxIn(lane, mark);
        return y < box.top || y > box.top + box.height + 1 ? reach / 2 : 0;
      };
      const mark = nearest(lane, (one) => distance(one, place) + offRow(one));
      return mark && distance(mark, place) <= reach ? mark : undefined;
    },
    boxOf: (mark) => boxIn(Math.max(laneOf(mark), 0), mark),
    step(from, along, down) {
      const lane = from ? laneOf(from) : -1;
      if (!from || lane < 0) return timeline.marks.find(({ end }) => end >= shown.start);
      if (down !== 0) return nearest(lane + down, (mark) => distance(mark, from.start));
      const marks = lanes[lane]?.marks ?? [];
      return marks[Math.min(Math.max(marks.indexOf(from) + along, 0), marks.length - 1)];
    },
    describe: (mark): Description => ({
      title: titleOf(mark),
      facts: mark.time
        ? [
            ['Began', beganOf(timeline, mark)],
            [mark.kind === 'prompt' ? 'The run waited' : 'Took', tookOf(mark)],
          ]
        : [],
      note: noteOf(mark),
    }),
  };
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
  // Failures go on top. Of marks that fall on the same pixel, only the first is painted.
  for (const paintsFailures of [false, true]) {
    let painted = -Infinity;
    for (const mark of marks) {
      if (mark.start > shown.end) break;
      if (mark.end < shown.start || mark.isFailed !== paintsFailures) continue;
      const from = Math.max(left + (mark.start - shown.start) * perUnit, left - 9);
      const width = Math.min(left + (mark.end - shown.start) * perUnit, right + 9) - from;
      const isSliver = width < 1.5;
      if (isSliver && from < painted) continue;
      const isAgents = kind === 'agent' && mark.kind === 'request';
      pen.fillStyle = palette[mark.isFailed ? 'chart-red' : isAgents ? 'chart-teal' : COLOURS[mark.kind]];
      if (isSliver) {
        const thickness = marks.length > right - left ? 1 : 2;
        pen.fillRect(Math.floor(from), topOf(lane), thickness, BAR_PX);
        painted = Math.floor(from) + 1;
        continue;
      }
      const { top, height } = boxIn(lane, mark);
      if (width < 6) pen.fillRect(from, top, Math.max(width - 0.5, 1.5), height);
      else {
        pen.beginPath();
        pen.roundRect(from, top, width - 1, height, 2);
        pen.fill();
      }
      if (!mark.call || mark.rows > 1 || width < LABELLED_PX) continue;
      const label = kind === 'agent' ? mark.call.tool : subjectOf(mark.call.block);
      const start = Math.max(from, left) + 4;
      pen.fillStyle = palette.panel;
      if (start + pen.measureText(label).width < from + width - 3)
        pen.fillText(label, start, top + height / 2 + 0.5);
    }
  }
}
