/** Where a line meets the left edge of a card, in pixels. */
export interface Plug {
  readonly end: 'call' | 'result' | 'awaited';
  readonly callId: string;
  readonly x: number;
  readonly y: number;
  readonly order: number;
  readonly of: number;
  readonly isLate: boolean;
  readonly isAnswered: boolean;
}

/** The strip beside the cards, and the part of it that has rows on the page. */
export interface Gutter {
  readonly right: number;
  readonly top: number;
  readonly bottom: number;
}

/** An end that is missing is off the page. */
export interface Wire<End extends Plug> {
  readonly from?: End;
  readonly to?: End;
  /** As SVG's `d`. */
  readonly path: string;
}

const CLEARANCE_PX = 12;
const WIDEST_PITCH_PX = 7;
const CORNER_PX = 6;
/** More parallel calls than this share one track, and only their numbers tell them apart. */
const MOST_TRACKS = 6;

/** Joins each result to the nearest call before it with its id. The plugs are in the order of the page. */
export function layWires<End extends Plug>(plugs: readonly End[], gutter: Gutter): Wire<End>[] {
  const calls = new Map<string, End>();
  const unjoined = new Set<End>();
  const wires: Wire<End>[] = [];
  plugs.forEach((plug, index) => {
    if (plug.end === 'call') {
      calls.set(plug.callId, plug);
      if (plug.isAnswered) unjoined.add(plug);
      return;
    }
    const from = calls.get(plug.callId);
    if (from) unjoined.delete(from);
    // A server's call and its result lie one above the other, far from the gutter.
    const isStacked = from !== undefined && from === plugs[index - 1] && from.x === plug.x;
    const x = isStacked ? plug.x - CLEARANCE_PX : trackOf(plug, gutter);
    // The place for an awaited result is always on the page, so its call may lie below the rows that are.
    const top = plug.end === 'awaited' ? plug.y - CLEARANCE_PX : gutter.top;
    wires.push({ from, to: plug, path: `${leaving(from, x, top)} ${entering(plug, x)}` });
  });
  for (const from of unjoined)
    wires.push({ from, path: `${leaving(from, trackOf(from, gutter), gutter.top)} V${gutter.bottom}` });
  return wires;
}

/** The first call takes the track nearest the cards, so results in the order of their calls cross no line. */
function trackOf({ order, of, isLate }: Plug, { right }: Gutter): number {
  const [nearest, farthest] = [right - CLEARANCE_PX, 3];
  if (isLate) return farthest;
  if (of > MOST_TRACKS) return nearest;
  return nearest - order * Math.min(WIDEST_PITCH_PX, (nearest - farthest) / of);
}

function leaving(from: Plug | undefined, x: number, top: number): string {
  return from
    ? `M${from.x} ${from.y} H${x + CORNER_PX} Q${x} ${from.y} ${x} ${from.y + CORNER_PX}`
    : `M${x} ${top}`;
}

const entering = (to: Plug, x: number): string =>
  `V${to.y - CORNER_PX} Q${x} ${to.y} ${x + CORNER_PX} ${to.y} H${to.x}`;
