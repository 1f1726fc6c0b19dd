import { statSync } from 'node:fs';
import { readFile, writeFile, mkdir } from 'node:fs/promises';
import { dirname } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { isEstimated } from '@/lib/conversation/totals';
import { NOTHING_SPENT, type Spending } from '@/lib/experiments/budget';
import { runShellJob } from '@/lib/platform/bash-node';
import { runMockJob } from '@/lib/platform/mock-node';
import { messageOf } from '@/lib/protocol/failure';
import { stringifyJson } from '@/lib/protocol/json';
import { junitOf, testSuitesOf } from '@/lib/suites/junit';
import { jsonOf, Results } from '@/lib/suites/results';
import { DEFAULT_CONCURRENCY, DEFAULT_DOLLAR_LIMIT, objectionToSuite, runSuite } from '@/lib/suites/run';
import type { SuiteEnding, SuiteHost, SuiteTerms } from '@/lib/suites/run';
import { MOST_RUNS, SUITE_SCHEMA } from '@/lib/suites/schema';
import { narrowed, type Suite } from '@/lib/suites/suite';
import { sandboxSources } from '@/lib/tools/sandbox/sources';
import type { ResultSources } from '@/lib/tools/source';
import { createResultSources } from '@/lib/tools/sources';
import { plural } from '@/lib/util/count';
import { EXIT, oneOf, parseFlags, UsageError, wholeNumber, type Command, type ExitStatus } from './command';
import { keepMemoryFlat } from './memory';
import { clearProgress, print, report, tell } from './output';
import { openOwnTools, OWN_TOOL_FLAGS, type OwnTools } from './own-tools';
import { Progress } from './suite-progress';
import { SOURCES, suiteSourceFor, type SuiteSource } from './suite-source';
import { SIMULATED_NOTE, summaryOf } from './suite-summary';
import { openAll } from './suite-files';
import {
  jsonOfLesson,
  playLessons,
  summaryOfLesson,
  testSuiteOfLesson,
  type PlayedLesson,
} from './played-lessons';

/** Where the time goes in waiting for the API, optimising the code costs more than it saves on fewer runs. */
const WORTH_OPTIMISING = 3000;

const MOST_AT_ONCE = 256;

const FLAGS = {
  source: { type: 'string' },
  record: { type: 'boolean' },
  runs: { type: 'string' },
  variant: { type: 'string', multiple: true },
  case: { type: 'string', multiple: true },
  concurrency: { type: 'string', default: String(DEFAULT_CONCURRENCY) },
  'max-usd': { type: 'string', default: String(DEFAULT_DOLLAR_LIMIT) },
  'allow-unbounded': { type: 'boolean' },
  json: { type: 'boolean' },
  junit: { type: 'string' },
  schema: { type: 'boolean' },
  ...OWN_TOOL_FLAGS,
} as const;

type Flags = ReturnType<typeof parseFlags<typeof FLAGS>>['values'];

/** One file's part of the command. */
interface Job {
  readonly results: Results;
  readonly source: SuiteSource;
}

const testCommand: Command = async (args) => {
  const { values: flags, positionals } = parseFlags(args, FLAGS);
  if (flags.schema) {
    print(stringifyJson(SUITE_SCHEMA, 2));
    return EXIT.fine;
  }
  if (positionals.length === 0) throw new UsageError('Name a suite or a lesson to run.');
  const own = await openOwnTools(flags);
  return testSuites(positionals, flags, own).finally(() => own.close());
};

export default testCommand;

async function testSuites(paths: readonly string[], flags: Flags, own: OwnTools): Promise<ExitStatus> {
  const kind = flags.source === undefined ? undefined : oneOf('source', flags.source, SOURCES);
  const terms = termsOf(flags);
  keepMemoryFlat();
  const contained = { runMockJob, sandbox: sandboxSources(runShellJob) };
  const resultSources = createResultSources({ ...contained, ...own.sources });

  const { suites, lessons } = await openAll(paths, own);
  if (suites.size === 0 && ((kind ?? 'simulator') !== 'simulator' || flags.record || flags.runs))
    throw new UsageError(
      'A lesson is played once, on the simulator. --source, --record and --runs are for suites.',
    );
  const hasCase = (name: string): boolean =>
    flags.case?.some((part) => name.toLowerCase().includes(part.toLowerCase())) ?? true;
  const parts = chosen(suites, flags, hasCase);
  const played = await playLessons(lessons, createResultSources(contained), hasCase);
  if (parts.length + played.length === 0)
    throw new UsageError(`No case has "${flags.case?.join('" or "')}" in its name.`);
  const jobs: Job[] = [];
  for (const [whole, results] of parts) {
    const choice = { path: results.file, whole, suite: results.suite, kind, records: flags.record };
    jobs.push({ results, source: await suiteSourceFor(choice) });
  }
  const all = jobs.map(({ results }) => results);
  if (kind === 'api') stateLimit(all, terms);
  // A place that cannot be written to is found out before the money is spent, and no earlier report is left there.
  if (flags.junit !== undefined) await writeJunit(flags.junit, all, played);

  if (kind === 'api' && plannedIn(all) < WORTH_OPTIMISING) setFlagsFromString('--no-opt');
  const { ending, spending, writeError } = await runJobs(jobs, terms, resultSources);
  const isSimulated = all.length === 0 || all.some((results) => results.isSimulated);
  if (flags.json) {
    const head = {
      source: kind ?? (all.length > 0 ? 'replay' : 'simulator'),
      simulated: isSimulated,
      ending: ending.kind,
    };
    const tail = played.length > 0 && { lessons: played.map(jsonOfLesson) };
    print(stringifyJson({ ...head, usd: spending.dollars, ...jsonOf(all), ...tail }));
    if (isSimulated) tell(SIMULATED_NOTE);
  } else report([...played.map(summaryOfLesson), ...all.map(summaryOf)].flatMap((lines) => ['', ...lines]));
  if (ending.kind !== 'finished') tell(`${ENDINGS[ending.kind]} ${ending.detail ?? ''}`.trim());
  if (kind === 'api') tell(describeSpending(spending, terms));
  if (writeError) tell(`loopstep: ${messageOf(writeError)}`);
  if (flags.junit !== undefined) await writeJunit(flags.junit, all, played);
  if (writeError) return EXIT.unusable;
  return [...all, ...played].every(({ holds }) => holds) ? EXIT.fine : EXIT.failed;
}

const ENDINGS = {
  stopped: 'Stopped early, so the results are those of the runs that had ended.',
  'dollar-limit': 'Stopped at the dollar limit, which --max-usd raises.',
  'key-refused': 'Stopped, since the API refused the key.',
};

const remedies = {
  unpriced: 'LOOPSTEP_PRICES=MODEL=INPUT/OUTPUT gives a price, in dollars per million tokens.',
  unbounded: '--allow-unbounded sends such requests one at a time, and the last may pass the limit.',
};

function termsOf(flags: Flags): SuiteTerms {
  const dollarLimit = Number(flags['max-usd']);
  if (!(dollarLimit > 0 && dollarLimit < Infinity))
    throw new UsageError(`--max-usd takes a number of dollars above zero, not "${flags['max-usd']}".`);
  const concurrency = wholeNumber('concurrency', flags.concurrency, 1, MOST_AT_ONCE);
  return { dollarLimit, concurrency, allowsUnbounded: flags['allow-unbounded'], remedies };
}

/** Each suite that the flags leave something of, with empty results for that part. */
function chosen(
  suites: ReadonlyMap<string, Suite>,
  flags: Flags,
  hasCase: (name: string) => boolean,
): [whole: Suite, Results][] {
  const runs = flags.runs === undefined ? undefined : wholeNumber('runs', flags.runs, 1, MOST_RUNS);
  const known = new Set([...suites.values()].flatMap(({ variants }) => variants.map(({ name }) => name)));
  const unknown = flags.variant?.find((name) => !known.has(name));
  if (unknown !== undefined)
    throw new UsageError(`No variant is named "${unknown}". There are: ${[...known].join(', ') || 'none'}.`);
  const hasVariant = (name: string): boolean => flags.variant?.includes(name) ?? true;

  return [...suites].flatMap(([path, whole]): [Suite, Results][] => {
    const suite = { ...narrowed(whole, hasCase, hasVariant), runs: runs ?? whole.runs };
    const results = new Results(path, suite, suite.variants[0] === whole.variants[0]);
    return results.planned > 0 ? [[whole, results]] : [];
  });
}

const plannedIn = (all: readonly Results[]): number => all.reduce((sum, { planned }) => sum + planned, 0);

const inDollars = (amount: number): string =>
  `$${amount.toFixed(amount > 0 && Number(amount.toFixed(2)) !== amount && amount < 1 ? 4 : 2)}`;

function stateLimit(all: readonly Results[], terms: SuiteTerms): void {
  for (const { file, suite } of all) {
    const objection = objectionToSuite(suite, terms);
    if (objection) throw new Error(`${file}: ${objection}`);
  }
  tell(
    `${plural(plannedIn(all), 'run')} will go to the API, and may cost up to ${inDollars(terms.dollarLimit)} (--max-usd).`,
  );
}

function describeSpending({ dollars, unconfirmed }: Spending, { dollarLimit }: SuiteTerms): string {
  const spent = `Spent ${inDollars(dollars)} of ${inDollars(dollarLimit)}.`;
  if (unconfirmed === 0) return spent;
  return `${spent} Up to ${inDollars(unconfirmed)} more may be billed for requests that reported no usage.`;
}

/** The files share one dollar limit, and whatever stops one stops those after it. */
async function runJobs(
  jobs: readonly Job[],
  terms: SuiteTerms,
  resultSources: ResultSources,
): Promise<{ ending: SuiteEnding; spending: Spending; writeError?: unknown }> {
  const interrupt = new AbortController();
  const stop = (): void => interrupt.abort();
  process.once('SIGINT', stop).once('SIGTERM', stop);
  const progress = new Progress(plannedIn(jobs.map(({ results }) => results)));
  let spending = NOTHING_SPENT;
  let ending: SuiteEnding = { kind: 'finished' };
  let writeError: unknown;
  // Without room for the recording no more is spent, but the results that were paid for are still printed.
  const orStop = (write: () => void): void => {
    try {
      write();
    } catch (error) {
      writeError ??= error;
      stop();
    }
  };
  try {
    for (const { results, source } of jobs) {
      const host: SuiteHost = {
        modelFor: source.modelFor,
        resultSources,
        onRun(run) {
          results.add(run);
          results.isSimulated ||= run.conversation.tree.exchanges.some(isEstimated);
          orStop(() => source.onRun?.(run));
          progress.count(run.status);
        },
        onSpend: (latest) => (progress.dollars = (spending = latest).dollars),
        onWait: (seconds, reason) => progress.wait(seconds, reason),
      };
      source.begin?.();
      try {
        ending = await runSuite(results.suite, { ...terms, spent: spending }, host, interrupt.signal);
      } finally {
        clearProgress();
        orStop(() => source.end?.());
      }
      if (ending.kind !== 'finished' || writeError) break;
    }
  } finally {
    process.off('SIGINT', stop).off('SIGTERM', stop);
  }
  return { ending, spending, writeError };
}

async function writeJunit(
  path: string,
  all: readonly Results[],
  played: readonly PlayedLesson[],
): Promise<void> {
  const isFile = statSync(path, { throwIfNoEntry: false })?.isFile();
  const earlier = isFile ? await readFile(path, 'utf8') : '';
  if (earlier.trim() && !earlier.trimStart().startsWith('<'))
    throw new UsageError(`--junit names the report to write, and ${path} is not one. It was left as it is.`);
  await mkdir(dirname(path), { recursive: true });
  await writeFile(path, junitOf([...played.map(testSuiteOfLesson), ...all.flatMap(testSuitesOf)])).catch(
    (cause: unknown) => {
      throw new Error(`The JUnit report could not be written to ${path}. ${messageOf(cause)}`, { cause });
    },
  );
}
