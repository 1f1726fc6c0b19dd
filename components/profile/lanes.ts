import { scaleLinear, scaleUtc, type ScaleLinear } from 'd3-scale';
import { rowAt } from '@/lib/conversation/tree';
import type { ProfiledCall } from '@/lib/profile/activity';
import type { Profile } from '@/lib/profile/profile';
import type { ProfiledRequest, Spot } from '@/lib/profile/requests';
import { lengthOf, type Span } from '@/lib/profile/spans';
import { failureOf } from '@/lib/protocol/failure';
import { groupBy } from '@/lib/util/group';

/** `start` and `end` are places on the axis, where idle time is folded. */
export interface Mark extends Span {
  readonly kind: 'prompt' | 'request' | 'call';
  readonly request: ProfiledRequest;
  readonly call?: ProfiledCall;
  readonly spot: Spot;
  readonly isFailed: boolean;
  /** By the clock, where the trace has times. */
  readonly time?: Span;
  /** Marks that overlap share their lane's height. */
  row: number;
  rows: number;
}

export interface Lane {
  readonly kind: 'person' | 'model' | 'tool' | 'agent';
  readonly name: string;
  /** By their start. */
  readonly marks: readonly Mark[];
}

interface Fold extends Span {
  readonly idleMs: number;
}

export interface Timeline {
  /** Otherwise the axis is the order of the requests, one unit to each. */
  readonly isTimed: boolean;
  readonly length: number;
  readonly folds: readonly Fold[];
  /** From milliseconds since the epoch. */
  readonly placeOfTime: ScaleLinear<number, number>;
  /** From a request's index, which may have a fraction. */
  readonly placeOfRequest: ScaleLinear<number, number>;
  readonly marks: readonly Mark[];
}

const IDLE_MS = { least: 1000, most: 30_000, shareOfWork: 0.05 };
/** As shares of the working time. */
const FOLD_WIDTH = { each: 0.05, all: 0.25 };
const MOST_ROWS = 4;
const LANES_AT_FIRST = { tool: 8, agent: 6 };
/** Without times, where each kind of mark lies in its request's unit. */
const SLOTS = { prompt: [0, 0.12], request: [0.16, 0.56], call: [0.6, 0.96] } as const;

export function timelineOf({ requests, calls, prompts, busy }: Profile): Timeline {
  const timed = requests.filter(({ exchange }) => exchange?.startedAt !== undefined);
  const isTimed = 2 * timed.length > requests.length && (busy.at(-1)?.end ?? 0) > (busy[0]?.start ?? 0);
  const { folds, placeOfTime, length } = foldIdleTime(isTimed ? busy : []);

  // A request without a time stands where the one before it does.
  let place = 0;
  const starts = requests.map(({ exchange, index }) =>
    isTimed ? (place = Math.max(place, placeOfTime(exchange?.startedAt ?? -Infinity))) : index,
  );
  const markOf = (
    kind: Mark['kind'],
    request: ProfiledRequest,
    spot: Spot,
    time?: Span,
    call?: ProfiledCall,
  ): Mark => {
    const at = starts[request.index] ?? 0;
    const start = !isTimed ? at + SLOTS[kind][0] : time ? placeOfTime(time.start) : at;
    const end = !isTimed ? at + SLOTS[kind][1] : time ? placeOfTime(time.end) : at;
    const isFailed = call?.isFailed ?? (kind === 'request' && failureOf(request.exchange) !== undefined);
    return {
      kind,
      request,
      call,
      spot,
      isFailed,
      time: isTimed ? time : undefined,
      start,
      end,
      row: 0,
      rows: 1,
    };
  };

  let next = 0;
  const marks = [
    ...prompts.map(({ request, spot, at }) => {
      if (at === undefined) return markOf('prompt', request, spot);
      while ((busy[next]?.start ?? Infinity) < at) next++;
      return markOf('prompt', request, spot, { start: Math.min(busy[next - 1]?.end ?? at, at), end: at });
    }),
    ...requests.map((request) => markOf('request', request, request.spot, request.time)),
    ...calls.map((call) => markOf('call', call.request, call.spot, call.time, call)),
  ].sort((a, b) => a.start - b.start);

  const end = isTimed ? length : requests.length;
  const placeOfRequest = scaleLinear([...starts.keys(), starts.length], [...starts, end]).clamp(true);
  return { isTimed, length: end, folds, placeOfTime, placeOfRequest, marks };
}

function foldIdleTime(busy: readonly Span[]): Pick<Timeline, 'folds' | 'placeOfTime' | 'length'> {
  const working = lengthOf(busy);
  const shortest = Math.min(Math.max(working * IDLE_MS.shareOfWork, IDLE_MS.least), IDLE_MS.most);
  const gaps = busy
    .map(({ start }, index) => ({ start: busy[index - 1]?.end ?? start, end: start }))
    .filter(({ start, end }) => working > 0 && end - start > shortest);
  const width = working * Math.min(FOLD_WIDTH.each, FOLD_WIDTH.all / gaps.length);
  const [first, last] = [busy[0]?.start ?? 0, busy.at(-1)?.end ?? 1];
  let skipped = first;
  const folds = gaps.map(({ start, end }): Fold => {
    const [place, kept] = [start - skipped, Math.min(width, end - start)];
    skipped += end - start - kept;
    return { start: place, end: place + kept, idleMs: end - start };
  });
  const edges = (spans: readonly Span[]): number[] => spans.flatMap(({ start, end }) => [start, end]);
  const placeOfTime = scaleLinear([first, ...edges(gaps), last], [0, ...edges(folds), last - skipped]);
  return { folds, placeOfTime: placeOfTime.clamp(true), length: last - skipped };
}

/** The person, the model, each tool and each sub-agent. Unless `showsAll`, the least of them share a lane. */
export function lanesOf({ marks }: Timeline, showsAll: boolean): { lanes: Lane[]; hidden: number } {
  const byLane = groupBy(marks, ({ request, kind }) => request.subAgent ?? kind);
  const agents = [...byLane].flatMap(([agent, own]): Lane | [] =>
    typeof agent === 'string' ? [] : { kind: 'agent', name: agent.name, marks: own },
  );
  const byTool = groupBy(byLane.get('call') ?? [], ({ call }) => call?.tool);
  const tools = Array.from(byTool, ([name, own]): Lane => ({ kind: 'tool', name, marks: own }));
  let hidden = 0;
  const fewer = (lanes: Lane[], kind: 'tool' | 'agent', noun: string): Lane[] => {
    if (lanes.length <= LANES_AT_FIRST[kind]) return lanes;
    const least = lanes
      .map((lane) => ({ lane, length: lengthOf(lane.marks) }))
      .sort((a, b) => b.length - a.length)
      .slice(LANES_AT_FIRST[kind] - 1)
      .map(({ lane }) => lane);
    hidden += least.length;
    if (showsAll) return lanes;
    const shared = least.flatMap((lane) => lane.marks).sort((a, b) => a.start - b.start);
    const name = `${least.length} more ${noun}`;
    return [...lanes.filter((lane) => !least.includes(lane)), { kind, name, marks: shared }];
  };
  const lanes = [
    { kind: 'person', name: 'You', marks: byLane.get('prompt') ?? [] } as const,
    { kind: 'model', name: 'Model', marks: byLane.get('request') ?? [] } as const,
    ...fewer(tools, 'tool', 'tools'),
    ...fewer(agents, 'agent', 'agents'),
  ].filter((lane) => lane.marks.length > 0);
  for (const lane of lanes) shareHeight(lane.marks.filter(({ call }) => call));
  return { lanes, hidden };
}

function shareHeight(marks: readonly Mark[]): void {
  /** Where each row is free again, in the cluster of overlapping marks that begins at `first`. */
  let ends: number[] = [];
  let first = 0;
  let reach = -Infinity;
  marks.forEach((mark, index) => {
    const free = ends.findIndex((end) => end <= mark.start);
    mark.row = free >= 0 ? free : ends.length < MOST_ROWS ? ends.length : (index - first) % MOST_ROWS;
    ends[mark.row] = Math.max(ends[mark.row] ?? 0, mark.end);
    reach = Math.max(reach, mark.end);
    if ((marks[index + 1]?.start ?? Infinity) < reach) return;
    for (; first <= index; first++) rowAt(marks, first).rows = ends.length;
    ends = [];
  });
}

export interface Tick {
  readonly place: number;
  readonly label: string;
}

/** Round times since the run began. One that falls inside a fold gives way to the time at its end. */
export function timeTicks({ folds, placeOfTime }: Timeline, { start, end }: Span, count: number): Tick[] {
  const [first = 0, second = end - start] = scaleUtc()
    .domain([0, end - start])
    .ticks(count)
    .map(Number);
  const step = Math.max(second - first, 1);
  const origin = placeOfTime.invert(0);
  const ticks: Tick[] = [];
  for (let place = start; place <= end;) {
    const elapsed = Math.ceil((placeOfTime.invert(place) - origin) / step) * step;
    const at = Math.max(placeOfTime(origin + elapsed), place);
    const fold = folds.find((one) => at > one.start && at < one.end);
    if (origin + elapsed > placeOfTime.invert(end)) break;
    const tick = fold
      ? { place: fold.end, label: clock(placeOfTime.invert(fold.end) - origin, step) }
      : { place: at, label: clock(elapsed, step) };
    if (tick.place <= end) ticks.push(tick);
    place = tick.place + Math.max(0.7 * step, (0.6 * (end - start)) / count);
  }
  return ticks;
}

/** As in 1:05 and 2:01:05, with as much of a second as `step` needs. */
export function clock(ms: number, step = 1000): string {
  const digits = step >= 1000 ? 0 : step >= 100 ? 2 : 4;
  const time = new Date(ms).toISOString().slice(14, 19 + digits);
  const hours = Math.floor(ms / 3_600_000);
  return hours > 0 ? `${hours}:${time}` : time.replace(/^0/, '');
}
