import clsx from 'clsx';
import { memo, useMemo, useState, type ReactNode } from 'react';
import { formatCount, formatDuration, plural } from '@/components/ui/format';
import { subjectOf } from '@/lib/profile/parts';
import type { Profile } from '@/lib/profile/profile';
import type { Range } from '@/lib/profile/requests';
import type { Span } from '@/lib/profile/spans';
import { periodOf } from '@/lib/profile/summary';
import { nameOfFailure } from '@/lib/protocol/failure';
import { Card, MarkTable } from './Card';
import { clock, lanesOf, timelineOf } from './lanes';
import type { Lane, Mark, Timeline } from './lanes';
import { AXIS_PX, boxIn, LANE_PX, paintLanes } from './paint-lanes';
import { Plot, type Description, type Drawing, type Margins } from './Plot';
import { nameOf, type Viewport } from './viewport';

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
        {(margins) => (
          <LaneLabels profile={profile} lanes={lanes} range={range} isTimed={isTimed} {...margins} />
        )}
      </Plot>
    </Card>
  );
}

const isIn = ({ from, to }: Range, { request }: Mark): boolean => request.index >= from && request.index < to;

type LabelProps = Margins & { profile: Profile; lanes: readonly Lane[]; range: Range; isTimed: boolean };

/** Each lane's name, and how long it was busy. */
const LaneLabels = memo(function LaneLabels({ profile, lanes, range, isTimed, left }: LabelProps) {
  const period = periodOf(profile, range);
  return (
    <ul aria-label="Lanes" className="text-sm" style={{ paddingTop: AXIS_PX }}>
      {lanes.map(({ kind, name, marks }, index) => {
        const { count, busy, isBounded } = loadOf(marks, range, period);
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
            <span className="text-xs text-muted tabular-nums">
              {isTimed
                ? busy > 0 && `${isBounded ? '≤ ' : ''}${formatDuration(busy)}`
                : `${formatCount(count)}×`}
            </span>
          </li>
        );
      })}
    </ul>
  );
});

/** How many of a lane's marks belong to a range, and for how much of its period any of them was under way. */
function loadOf(
  marks: readonly Mark[],
  range: Range,
  period: Span,
): { count: number; busy: number; isBounded: boolean } {
  const load = { count: 0, busy: 0, isBounded: false };
  let reach = period.start;
  for (const mark of marks) {
    const { time, call } = mark;
    if (time) {
      load.busy += Math.max(Math.min(time.end, period.end) - Math.max(time.start, reach), 0);
      reach = Math.max(reach, time.end);
    }
    if (!isIn(range, mark)) continue;
    load.count++;
    load.isBounded ||= call?.isBounded ?? false;
  }
  return load;
}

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
  if (request.exchange?.failure) return nameOfFailure(request.exchange.failure);
  return request.usage ? `${plural(request.usage.output, 'token')} of output` : '';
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
    paint: (brush) => paintLanes(brush, timeline, lanes, shown, height),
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
    ownCopyOf: ({ kind, request, spot }) =>
      timeline.marks.find(
        (mark) =>
          mark.request.index === request.index &&
          mark.kind === kind &&
          mark.spot.message === spot.message &&
          mark.spot.block === spot.block,
      ),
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
