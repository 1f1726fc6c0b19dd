// Runs of one case are alike, so every interval here takes cases as its sample, and never runs.
import type { Status } from './judge';
import type { Suite } from './suite';

/** One case's runs under one variant. */
export type Tally = Readonly<Record<Status, number>>;

export type Interval = readonly [low: number, high: number];

export interface Comparison {
  /** The mean, over the cases that both have runs of, of this variant's rate less the baseline's. */
  readonly difference: number;
  readonly interval: Interval;
  readonly verdict: 'better' | 'worse' | 'unclear';
}

export interface Figures {
  /** Undefined, as is the interval, until a run has been judged. */
  readonly rate?: number;
  readonly interval?: Interval;
  /** At `k - 1`, the chance that k runs of a case all pass. */
  readonly passK: readonly number[];
  readonly againstBaseline?: Comparison;
  readonly runs: Tally;
}

export const NO_RUNS: Tally = { passed: 0, failed: 0, error: 0 };

export const withRun = (tally: Tally, status: Status): Tally => ({ ...tally, [status]: tally[status] + 1 });

const sum = (values: readonly number[]): number => values.reduce((total, value) => total + value, 0);
const mean = (values: readonly number[]): number => sum(values) / values.length;

/** An error says nothing about the model, so it is no part of any rate. */
const judged = ({ passed, failed }: Tally): number => passed + failed;
const rateOf = (tally: Tally): number => tally.passed / judged(tally);

const totalOf = (tallies: readonly Tally[]): Tally => ({
  passed: sum(tallies.map(({ passed }) => passed)),
  failed: sum(tallies.map(({ failed }) => failed)),
  error: sum(tallies.map(({ error }) => error)),
});

/** A variant's figures, from a tally for each case. The baseline's are in the same order. */
export function figuresOf(tallies: readonly Tally[], baseline?: readonly Tally[]): Figures {
  const cases = tallies.filter(judged);
  const runs = totalOf(tallies);
  if (cases.length === 0) return { passK: [], runs };
  const rates = cases.map(rateOf);
  return {
    rate: mean(rates),
    interval: rateInterval(rates),
    passK: passK(cases),
    againstBaseline: baseline && compare(tallies, baseline),
    runs,
  };
}

/** For each case, the share of the ways to draw k of its runs that draw only passes. */
function passK(cases: readonly Tally[]): number[] {
  const chances: number[][] = [];
  for (const tally of cases) {
    for (let drawn = 0, chance = 1; drawn < judged(tally); drawn++) {
      chance *= Math.max(tally.passed - drawn, 0) / (judged(tally) - drawn);
      (chances[drawn] ??= []).push(chance);
    }
  }
  return chances.map(mean);
}

const Z = 1.959964;

/** Student's t at 97.5%: from a table for the fewest degrees of freedom, and then by Fisher's expansion. */
function studentT(degrees: number): number {
  const first = (Z ** 3 + Z) / 4;
  const second = (5 * Z ** 5 + 16 * Z ** 3 + 3 * Z) / 96;
  return [Infinity, 12.706, 4.303, 3.182, 2.776][degrees] ?? Z + first / degrees + second / degrees ** 2;
}

/** The variance of one case that passes or fails by the toss of a coin. */
const DOUBT = 0.25;

/**
 * Wilson's interval, on the number of all-or-nothing cases that would vary as much as these do. `DOUBT` keeps a few
 * cases that happen to agree from counting as many, and where all pass leaves Wilson's interval for the cases.
 */
function rateInterval(rates: readonly number[]): Interval {
  const { length } = rates;
  const rate = mean(rates);
  const spread = (sum(rates.map((each) => (each - rate) ** 2)) * length) / (length - 1);
  const dispersion = length > 1 ? Math.min((spread + DOUBT) / (length * rate * (1 - rate) + DOUBT), 1) : 1;
  const weight = (Z ** 2 * dispersion) / length;
  const centre = (rate + weight / 2) / (1 + weight);
  const margin = Math.sqrt(weight * rate * (1 - rate) + weight ** 2 / 4) / (1 + weight);
  return [rate === 0 ? 0 : centre - margin, rate === 1 ? 1 : centre + margin];
}

/** A t interval on the paired differences, with half a case added that goes each way, after Agresti and Min. */
function compare(tallies: readonly Tally[], baseline: readonly Tally[]): Comparison | undefined {
  const differences = tallies.flatMap((tally, index) => {
    const before = baseline[index] ?? NO_RUNS;
    return judged(tally) && judged(before) ? rateOf(tally) - rateOf(before) : [];
  });
  if (differences.length === 0) return undefined;
  const size = differences.length + 1;
  const centre = sum(differences) / size;
  const variance = (sum(differences.map((each) => each ** 2)) + 1) / size - centre ** 2;
  const margin = studentT(differences.length - 1) * Math.sqrt(variance / size);
  const [low, high] = [Math.max(centre - margin, -1), Math.min(centre + margin, 1)];
  const verdict = low > 0 ? 'better' : high < 0 ? 'worse' : 'unclear';
  return { difference: mean(differences), interval: [low, high], verdict };
}

/** A threshold that was not met: a case's own, or else the variant's. */
export interface Shortfall {
  readonly case?: number;
  readonly threshold: number;
  readonly runs: Tally;
}

/** A case with a threshold of its own is held to that alone, and the other cases' runs together to the variant's. */
export function shortfallsOf(suite: Suite, variant: number, tallies: readonly Tally[]): Shortfall[] {
  const own = suite.cases.flatMap(({ threshold }, index) =>
    threshold === undefined ? [] : { case: index, threshold, runs: tallies[index] ?? NO_RUNS },
  );
  const runs = totalOf(tallies.filter((_, index) => suite.cases[index]?.threshold === undefined));
  return [{ threshold: suite.variants[variant]?.threshold ?? 1, runs }, ...own].filter(
    (each) => rateOf(each.runs) < each.threshold,
  );
}
