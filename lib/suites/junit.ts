// JUnit XML, which CI services show: a `testsuite` to a variant, and a `testcase` to a case.
import { plural } from '@/lib/util/count';
import type { Results, VariantResult } from './results';

interface TestCase {
  readonly name: string;
  /** A failure that a threshold allows is only `system-out`, so that the report agrees with the exit status. */
  readonly outcome?: 'failure' | 'error' | 'skipped' | 'system-out';
  readonly message: string;
  readonly details: string;
}

export interface TestSuite {
  readonly name: string;
  readonly cases: readonly TestCase[];
}

/** XML 1.0 cannot carry most control characters, even as references. */
const escaped = (text: string): string =>
  text
    .toWellFormed()
    .replace(/[^\P{Cc}\n\t]|[\uFFFE\uFFFF]/gu, '\uFFFD')
    .replace(/[&<>"\n]/g, (character) => `&#${character.charCodeAt(0)};`);

function element(name: string, attributes: Record<string, string | number>, content = ''): string {
  const written = Object.entries(attributes).map(([key, value]) => ` ${key}="${escaped(String(value))}"`);
  return `<${name}${written.join('')}${content ? `>${content}</${name}>` : '/>'}`;
}

const lines = (elements: readonly string[]): string => `\n${elements.map((each) => `${each}\n`).join('')}`;

function countsOf(cases: readonly TestCase[]): Record<string, number> {
  const count = (wanted: TestCase['outcome']): number =>
    cases.filter(({ outcome }) => outcome === wanted).length;
  return {
    tests: cases.length,
    failures: count('failure'),
    errors: count('error'),
    skipped: count('skipped'),
  };
}

function testCasesOf(results: Results, variant: number, { shortfalls }: VariantResult): TestCase[] {
  const short = new Set(shortfalls.map((shortfall) => shortfall.case));
  return results.suite.cases.map(({ name, threshold }, index) => {
    const runs = results.runsOf({ case: index, variant });
    const { passed, failed, error } = results.tallyOf({ case: index, variant });
    const counts = failed > 0 && short.has(threshold === undefined ? undefined : index);
    const failures = runs.flatMap((run) => run.failures.map((failure) => `Run ${run.number}: ${failure}`));
    const first = runs.find(({ status }) => status === (counts ? 'failed' : 'error'))?.failures[0];
    const share = `${passed} of ${plural(results.suite.runs, 'run')} passed.`;
    const wording = { name, message: first ? `${share} ${first}` : share, details: failures.join('\n') };
    if (counts) return { ...wording, outcome: 'failure' };
    if (error > 0) return { ...wording, outcome: 'error' };
    if (runs.length < results.suite.runs) return { ...wording, outcome: 'skipped' };
    return { ...wording, outcome: failed > 0 ? 'system-out' : undefined };
  });
}

export const testSuitesOf = (results: Results): TestSuite[] =>
  results.variants().map((variant, index) => ({
    name: `${results.file} · ${variant.name}${results.isSimulated ? ' (simulator, not Claude)' : ''}`,
    cases: testCasesOf(results, index, variant),
  }));

export function junitOf(suites: readonly TestSuite[]): string {
  const written = suites.map(({ name: classname, cases }) => {
    const testCases = cases.map(({ name, outcome, message, details }) => {
      const inner =
        outcome && element(outcome, outcome === 'system-out' ? {} : { message }, escaped(details));
      return element('testcase', { name, classname }, inner);
    });
    return element('testsuite', { name: classname, ...countsOf(cases) }, lines(testCases));
  });
  const totals = countsOf(suites.flatMap(({ cases }) => cases));
  return `<?xml version="1.0" encoding="UTF-8"?>\n${element('testsuites', totals, lines(written))}\n`;
}
