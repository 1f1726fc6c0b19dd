// Draws many suites from worlds whose true rates are known, and counts how often the intervals hold them.
import { figuresOf, type Interval, type Tally } from '@/lib/suites/figures';
import type { Report } from '../check';

const DRAWS = 2000;
const SIZES = [10, 25, 100];
const RUNS = [1, 5];

/** Counts are whole, so no interval covers exactly 95% in every world. */
const LEAST_COVERAGE = { each: 0.9, mean: 0.945 };
const MOST_FALSE_VERDICTS = 0.06;

/** A case's chance of passing, from how hard it is between 0 and 1. */
type World = (hardness: number) => number;

const WORLDS: readonly World[] = [
  ...[0.5, 0.8, 0.95].map((chance) => () => chance),
  ...[0.5, 0.75, 0.9].map((share) => (hardness: number) => Number(hardness < share)),
  ...[0.5, 1, 3, 9].map((power) => (hardness: number) => 1 - hardness ** power),
  (hardness) => (hardness < 0.85 ? 0.98 : 0.1),
];

/** Park and Miller's generator. */
const seeded = (state: number) => (): number => (state = (state * 48271) % 2147483647) / 2147483647;

const mean = (values: readonly number[]): number => values.reduce((sum, each) => sum + each) / values.length;
const trueRateOf = (world: World): number =>
  mean(Array.from({ length: 10_000 }, (_, at) => world((at + 0.5) / 10_000)));
const holds = ([low, high]: Interval, truth: number): number => Number(low <= truth && truth <= high);
const percent = (share: number): string => `${(share * 100).toFixed(1)}%`;

interface Shares {
  readonly rate: number;
  readonly difference: number;
  readonly falseVerdicts: number;
}

function simulate(world: World, other: World, size: number, runs: number, random: () => number): Shares {
  const tally = (chance: number): Tally => {
    let passed = 0;
    for (let run = 0; run < runs; run++) passed += Number(random() < chance);
    return { passed, failed: runs - passed, error: 0 };
  };
  const [truth, otherTruth] = [trueRateOf(world), trueRateOf(other)];
  let [rate, difference, falseVerdicts] = [0, 0, 0];
  for (let draw = 0; draw < DRAWS; draw++) {
    const cases = Array.from({ length: size }, random);
    const under = (each: World): Tally[] => cases.map((hardness) => tally(each(hardness)));
    const baseline = under(world);
    const equal = figuresOf(under(world), baseline);
    const changed = figuresOf(under(other), baseline).againstBaseline;
    rate += equal.interval ? holds(equal.interval, truth) : 0;
    difference += changed ? holds(changed.interval, otherTruth - truth) : 0;
    falseVerdicts += Number(equal.againstBaseline?.verdict !== 'unclear');
  }
  return { rate: rate / DRAWS, difference: difference / DRAWS, falseVerdicts: falseVerdicts / DRAWS };
}

export default function intervals(): Report {
  const random = seeded(20_270_102);
  const lines: string[] = [];
  const faults: string[] = [];
  for (const size of SIZES) {
    for (const runs of RUNS) {
      const all = WORLDS.map((world, index) =>
        simulate(world, WORLDS.at(index - 1) ?? world, size, runs, random),
      );
      const label = `${size} cases × ${runs}`;
      const coverage = (['rate', 'difference'] as const).map((kind) => {
        const shares = all.map((each) => each[kind]);
        if (mean(shares) < LEAST_COVERAGE.mean || Math.min(...shares) < LEAST_COVERAGE.each)
          faults.push(`${label}: the interval of the ${kind} covers too seldom`);
        return `${kind} covered ${percent(mean(shares))} (least ${percent(Math.min(...shares))})`;
      });
      const worst = Math.max(...all.map(({ falseVerdicts }) => falseVerdicts));
      if (worst > MOST_FALSE_VERDICTS) faults.push(`${label}: equal variants are too often called different`);
      lines.push(`${label}: ${coverage.join(', ')}, equals called different at most ${percent(worst)}`);
    }
  }
  return { lines, faults };
}
