// A suite's results for a person: what went wrong first, and the figures last, where the eye comes to rest.
import type { Comparison, Shortfall } from '@/lib/suites/figures';
import type { Status } from '@/lib/suites/judge';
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
  const under = variants.length > 1 ? ` [${variants[variant]?.name}]` : '';
  const cells = cases.map(({ name }, index) => ({ name, runs: results.runsOf({ case: index, variant }) }));
  const withStatus = (runs: readonly RunResult[], wanted: Status): RunResult[] =>
    runs.filter(({ status }) => status === wanted);

  const failed = cells.filter(({ runs }) => withStatus(runs, 'failed').length > 0);
  const failedLines = failed
    .slice(0, MOST_CASES)
    .flatMap(({ name, runs }) => [
      `  ✗ ${name}${under}: ${withStatus(runs, 'passed').length} of ${runs.length} passed`,
      ...failuresIn(withStatus(runs, 'failed'), runs.length > 1),
    ]);
  // One cause, such as a changed tool in a replay, is usually behind the errors of many cases.
  const errors = cells.flatMap(({ name, runs }) =>
    withStatus(runs, 'error').map(({ failures }) => ({ name, cause: failures.join('\n') })),
  );
  const causes = [...groupBy(errors, ({ cause }) => cause)];
  const errorLines = causes.slice(0, MOST_CASES).flatMap(([cause, runs]) => {
    const others = new Set(runs.map(({ name }) => name)).size - 1;
    const where = `${runs[0].name}${others > 0 ? ` and ${plural(others, 'other case')}` : ''}`;
    return [`  ! ${where}${under}: ${plural(runs.length, 'error')}`, ...indented(cause)];
  });

  const rest = Math.max(failed.length - MOST_CASES, 0) + Math.max(causes.length - MOST_CASES, 0);
  const lines = [...failedLines, ...errorLines];
  if (rest > 0) lines.push(`  … and ${formatCount(rest)} more${under}. --json has them all.`);
  return lines.length > 0 ? ['', ...lines] : [];
}

const indented = (text: string): string[] => text.split('\n').map((line) => `      ${line}`);

const CUT_SHORT: Partial<Record<RunResult['ended'], string>> = {
  waiting: 'The run ended at a call that nothing answers.',
  limit: 'The run ended at max_requests.',
};

/** Each failure once, the commonest first. */
function failuresIn(runs: readonly RunResult[], isCounted: boolean): string[] {
  const failures = runs.flatMap(({ failures, ended }) => {
    const wantedMore = failures.some((failure) => /^(Missing call|The answer)/.test(failure));
    return [...new Set(failures), ...(wantedMore ? [CUT_SHORT[ended] ?? []].flat() : [])];
  });
  const groups = [...groupBy(failures, (failure) => failure).values()].sort((a, b) => b.length - a.length);
  const lines = groups
    .slice(0, MOST_FAILURES)
    .map((group) => `${isCounted ? `${group.length}× ` : ''}${group[0]}`);
  if (groups.length > MOST_FAILURES) lines.push(`… and ${groups.length - MOST_FAILURES} more.`);
  return lines.flatMap(indented);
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
