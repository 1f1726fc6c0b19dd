// A suite's results for a person: what went wrong first, and the figures last, where the eye comes to rest.
import type { Comparison, Shortfall } from '@/lib/suites/figures';
import type { Results, RunResult, VariantResult } from '@/lib/suites/results';
import { formatCount, plural } from '@/lib/util/count';
import { groupBy } from '@/lib/util/group';

const MOST_CASES = 30;
const MOST_FAILURES = 4;

export const SIMULATED_NOTE = 'These responses are the simulator’s, and say nothing about Claude.';

const points = (share: number): number => Math.round(share * 100);
const signed = (share: number): string => `${points(share) > 0 ? '+' : ''}${points(share)}`;
/** Only all is 100%, and only none is 0%. */
const percent = (share: number): string =>
  `${share > 0 && share < 1 ? Math.min(Math.max(points(share), 1), 99) : points(share)}%`;

export function summaryOf(results: Results): string[] {
  const { cases, runs } = results.suite;
  const variants = results.variants();
  const width = Math.max(...variants.map(({ name }) => name.length));
  const size = [plural(cases.length, 'case'), plural(variants.length, 'variant'), plural(runs, 'run')];
  const made = variants.reduce((sum, { runs }) => sum + runs.passed + runs.failed + runs.error, 0);
  return [
    `${results.file}: ${size.join(' × ')}`,
    ...variants.flatMap((_, variant) => troubleIn(results, variant)),
    '',
    ...variants.map((variant) => `  ${variant.name.padEnd(width)}  ${figuresLine(variant)}`),
    '',
    ...variants.flatMap(({ name, shortfalls }) =>
      shortfalls.map((each) => shortfallLine(results, name, each)),
    ),
    ...(made < results.planned ? [`${formatCount(made)} of ${plural(results.planned, 'run')} ended.`] : []),
    ...(results.isSimulated ? [SIMULATED_NOTE] : []),
    results.holds ? 'Passed: every threshold is met.' : 'Not passed.',
  ];
}

function troubleIn(results: Results, variant: number): string[] {
  const { cases, variants } = results.suite;
  const troubled = cases
    .map(({ name }, index) => ({ name, runs: results.runsOf({ case: index, variant }) }))
    .filter(({ runs }) => runs.some(({ status }) => status !== 'passed'));
  const under = variants.length > 1 ? ` [${variants[variant]?.name}]` : '';
  const shown = troubled.slice(0, MOST_CASES).flatMap(({ name, runs }) => {
    const passed = runs.filter(({ status }) => status === 'passed').length;
    const mark = runs.some(({ status }) => status === 'failed') ? '✗' : '!';
    return [`  ${mark} ${name}${under}: ${passed} of ${runs.length} passed`, ...failuresIn(runs)];
  });
  const rest = troubled.length - MOST_CASES;
  if (rest > 0) shown.push(`  … and ${plural(rest, 'more case')}${under}. --json has them all.`);
  return shown.length > 0 ? ['', ...shown] : [];
}

const CUT_SHORT: Partial<Record<RunResult['ended'], string>> = {
  waiting: 'The run ended at a call that nothing answers.',
  limit: 'The run ended at max_requests.',
};

/** Each failure once, the commonest first. */
function failuresIn(runs: readonly RunResult[]): string[] {
  const failures = runs.flatMap(({ status, failures, ended }) => {
    const mayBeCause = failures.some((failure) => /^(Missing call|The answer)/.test(failure));
    return [
      ...new Set(failures),
      ...(status === 'failed' && mayBeCause ? [CUT_SHORT[ended] ?? []].flat() : []),
    ];
  });
  const groups = [...groupBy(failures, (failure) => failure).values()].sort((a, b) => b.length - a.length);
  const lines = groups
    .slice(0, MOST_FAILURES)
    .flatMap((group) => `${runs.length > 1 ? `${group.length}× ` : ''}${group[0]}`.split('\n'));
  if (groups.length > MOST_FAILURES) lines.push(`… and ${groups.length - MOST_FAILURES} more.`);
  return lines.map((line) => `      ${line}`);
}

function figuresLine({ rate, interval, passK, againstBaseline, runs }: VariantResult): string {
  const parts = [
    rate === undefined || !interval
      ? 'no run was judged'
      : `${percent(rate).padStart(4)} (${interval.map(points).join(' to ')})`,
    passK.length > 1 && `pass^${passK.length} ${percent(passK.at(-1) ?? 0)}`,
    runs.error > 0 && plural(runs.error, 'error'),
    againstBaseline && comparisonOf(againstBaseline),
  ];
  return parts.filter(Boolean).join('   ');
}

const comparisonOf = ({ difference, interval, verdict }: Comparison): string =>
  `${signed(difference)} points (${interval.map(signed).join(' to ')}): ${verdict}`;

function shortfallLine(results: Results, variant: string, shortfall: Shortfall): string {
  const { passed, failed } = shortfall.runs;
  const own = shortfall.case === undefined ? '' : `, "${results.suite.cases[shortfall.case]?.name}"`;
  const needed = shortfall.threshold === 1 ? 'all' : `${Number((shortfall.threshold * 100).toFixed(4))}%`;
  return `${variant}${own}: ${formatCount(passed)} of ${plural(passed + failed, 'run')} passed, and ${needed} must.`;
}
