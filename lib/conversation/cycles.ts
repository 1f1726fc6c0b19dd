import { sameJson } from '@/lib/protocol/json';
import { isPrompt, type Call, type PairedMessage, type Pairing, type Result } from '@/lib/protocol/pairing';
import { attached } from '@/lib/util/attached';

/** A loop that goes round in a circle: the same calls, in the same order, with the same results. */
export interface Cycle {
  /** The calls of the first time round. */
  readonly lap: readonly Call[];
  /** All that came after it, which brought nothing new. */
  readonly repeats: readonly Call[];
}

/** In steps. */
const LONGEST_LAP = 12;
/** Looking at two things twice is ordinary, so a short lap must begin a third time. */
const FEWEST_REPEATS = 3;

/** A message of results, with the calls that they answer. */
interface Step {
  readonly results: readonly Result[];
  readonly previous: Step | undefined;
  /** By distance, how many steps running, up to this one, are the same as the step that far before them. */
  readonly matches: ReadonlyMap<number, number> | undefined;
}

interface Span {
  readonly last: Step;
  readonly lap: number;
  readonly repeats: number;
  readonly earlier: Span | undefined;
}

/** All that is known up to a message. It is kept, so a longer history costs only its new messages. */
interface Trail {
  readonly step?: Step;
  readonly span?: Span;
}

/** Keeping the trail at every message would cost more than following it does. */
const KEPT_EVERY = 32;
const trails = attached<PairedMessage, Trail>();

/** Cycles in order. By default one step that is repeated is not a cycle. A user's prompt ends one. */
export function cyclesIn({ entries }: Pairing, shortestLap = 2): Cycle[] {
  const known = entries.findLast((entry) => trails.has(entry));
  let trail = (known && trails.get(known)) ?? {};
  for (const entry of entries.slice((known?.index ?? -1) + 1)) {
    if (entry.role === 'user')
      trail = isPrompt(entry) ? { span: trail.span } : extended(trail, entry.results);
    if (entry.index % KEPT_EVERY === 0) trails.set(entry, trail);
  }
  const cycles: Cycle[] = [];
  for (let span = trail.span; span; span = span.earlier)
    if (span.lap >= shortestLap) cycles.push(cycleOf(span));
  return cycles.reverse();
}

function extended({ step: previous, span }: Trail, results: readonly Result[]): Trail {
  let matches: Map<number, number> | undefined;
  // Of the laps that fit, the one that reaches furthest back, and of those the shortest.
  let [lap, repeats] = [0, 0];
  for (
    let distance = 1, other = previous;
    other && distance <= LONGEST_LAP;
    distance++, other = other.previous
  ) {
    if (!sameResults(results, other.results)) continue;
    const run = (previous?.matches?.get(distance) ?? 0) + 1;
    (matches ??= new Map()).set(distance, run);
    if (run >= Math.max(distance, FEWEST_REPEATS) && distance + run > lap + repeats)
      [lap, repeats] = [distance, run];
  }
  const step = { results, previous, matches };
  if (lap === 0) return { step, span };
  const goesOn = span?.last === previous && span?.lap === lap;
  return { step, span: { last: step, lap, repeats, earlier: goesOn ? span.earlier : span } };
}

function sameResults(results: readonly Result[], others: readonly Result[]): boolean {
  if (results.length !== others.length) return false;
  return results.every(({ call, block }, index) => {
    const other = others[index];
    return (
      call !== undefined &&
      call.name === other?.call?.name &&
      sameJson(call.block.input, other.call.block.input) &&
      sameJson(block.content, other.block.content)
    );
  });
}

function cycleOf({ last, lap, repeats }: Span): Cycle {
  const steps: Call[][] = [];
  for (let step: Step | undefined = last; step && steps.length < lap + repeats; step = step.previous)
    steps.push(step.results.flatMap(({ call }) => call ?? []));
  steps.reverse();
  return { lap: steps.slice(0, lap).flat(), repeats: steps.slice(lap).flat() };
}
