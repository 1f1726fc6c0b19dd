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

/** The variance of one case that passes or fails by the toss of a coin. */
const DOUBT = 0.25;
/** What rounding leaves of the scatter of equal rates. */
const DUST = 1e-9;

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

/**
 * Newcombe's interval for paired rates: each end joins the facing margins of the two rates, less what the variants
 * have in common case by case. So a case that is hard for both adds nothing to the doubt about their difference.
 */
function compare(tallies: readonly Tally[], baseline: readonly Tally[]): Comparison | undefined {
  const isPaired = (_: Tally, index: number): boolean =>
    [tallies, baseline].every((each) => judged(each[index] ?? NO_RUNS));
  const [now, before] = [tallies.filter(isPaired).map(rateOf), baseline.filter(isPaired).map(rateOf)];
  if (now.length === 0) return undefined;
  const difference = mean(now) - mean(before);
  if (now.length === 1) return { difference, interval: [-1, 1], verdict: 'unclear' };
  const scatter = Math.sqrt(coScatter(now, now) * coScatter(before, before));
  const shared = coScatter(now, before);
  const correlation = scatter > DUST ? (shared - Math.min(Math.max(shared, 0), DOUBT)) / scatter : 0;
  // With Bessel's correction, without which two cases that both turn would be enough for a verdict.
  const joined = (left: number, right: number): number =>
    Math.sqrt(((left ** 2 + right ** 2 - 2 * correlation * left * right) * now.length) / (now.length - 1));
  const [[belowNow, aboveNow], [belowBefore, aboveBefore]] = [marginsOf(now), marginsOf(before)];
  const low = Math.max(difference - joined(belowNow, aboveBefore), -1);
  const high = Math.min(difference + joined(aboveNow, belowBefore), 1);
  return { difference, interval: [low, high], verdict: low > 0 ? 'better' : high < 0 ? 'worse' : 'unclear' };
}

function marginsOf(rates: readonly number[]): [below: number, above: number] {
  const [low, high] = rateInterval(rates);
  return [mean(rates) - low, high - mean(rates)];
}

/** The sum of the products of deviations from the means. */
function coScatter(left: readonly number[], right: readonly number[]): number {
  const [leftMean, rightMean] = [mean(left), mean(right)];
  return sum(left.map((each, index) => (each - leftMean) * ((right[index] ?? rightMean) - rightMean)));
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
