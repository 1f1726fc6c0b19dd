import { sameJson } from '@/lib/protocol/json';
import { isPrompt, type Call, type Pairing } from '@/lib/protocol/pairing';

type Calls = readonly [Call, ...Call[]];

/** A loop that goes round in a circle: the same calls, in the same order, with the same results. */
export interface Cycle {
  /** The calls of the first time round. */
  readonly lap: Calls;
  /** All that came after it, which brought nothing new. */
  readonly repeats: Calls;
}

/** The calls of one turn. */
type Step = readonly Call[];

/** In turns. */
const LONGEST_LAP = 12;
/** Looking at two things twice is ordinary, so a short lap must begin a third time. */
const FEWEST_REPEATS = 3;

/** Cycles of two turns or more. One turn that is repeated is not a cycle, and a user's prompt ends one. */
export function cyclesIn(pairing: Pairing): Cycle[] {
  const stretches: Step[][] = [[]];
  for (const entry of pairing.entries) {
    const steps = stretches.at(-1) as Step[];
    if (isPrompt(entry) && steps.length > 0) stretches.push([]);
    if (entry.calls.some(({ side }) => side === 'client')) steps.push(entry.calls);
  }
  return stretches.flatMap((steps) => cyclesAmong(steps, pairing));
}

function cyclesAmong(steps: readonly Step[], pairing: Pairing): Cycle[] {
  const cycles: Cycle[] = [];
  const callsOf = (from: number, to: number): Calls => steps.slice(from, to).flat() as unknown as Calls;
  for (let start = 0; start < steps.length; start++) {
    for (let length = 1; length <= LONGEST_LAP; length++) {
      let end = start + length;
      while (sameStep(steps[end], steps[end - length], pairing)) end++;
      if (end - start - length < Math.max(length, FEWEST_REPEATS)) continue;
      if (length > 1)
        cycles.push({ lap: callsOf(start, start + length), repeats: callsOf(start + length, end) });
      start = end - 1;
      break;
    }
  }
  return cycles;
}

function sameStep(step: Step | undefined, earlier: Step | undefined, pairing: Pairing): boolean {
  if (!step || step.length !== earlier?.length) return false;
  return step.every((call, index) => {
    const other = earlier[index] as Call;
    if (call.name !== other.name || !sameJson(call.block.input, other.block.input)) return false;
    const [result, earlierResult] = [call, other].map((made) => pairing.resultsOf(made).at(-1));
    return result !== undefined && sameJson(result.block.content, earlierResult?.block.content);
  });
}
