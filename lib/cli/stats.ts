import { availableParallelism } from 'node:os';
import { normalize } from 'node:path';
import { rowAt } from '@/lib/conversation/tree';
import { isGap } from '@/lib/formats/partial';
import { nodeThread } from '@/lib/platform/node-thread';
import { threadPool } from '@/lib/platform/pool';
import { messageOf } from '@/lib/protocol/failure';
import { givenPrices } from '@/lib/protocol/prices';
import { groupRuns, namesOf, type NamedFile } from '@/lib/traces/files';
import type { Described } from '@/lib/traces/read';
import type { Group } from '@/lib/util/group';
import { inLanes } from '@/lib/util/lanes';
import { EXIT, parseFlags, UsageError, type Command, type ExitStatus } from './command';
import { filesOfRuns, showReading, tellUnread, namedFile } from './inputs';
import { tuneForShortJobs } from './memory';
import { clearProgress, print, report, tell } from './output';
import type { Stats, StatsJob } from './stats-job';
import { describeMany, describeOne, jsonLineOf, type StatsRow } from './stats-output';

/** Each thread takes about 50 MB, and the command is to stay under 300 MB however many cores there are. */
const MOST_THREADS = 4;
const THREADS = Math.min(availableParallelism(), MOST_THREADS);
/** Room for new objects is most of a thread's memory, so many threads get a quarter of the usual. A large trace has no limit of ours. */
const THREAD_LIMITS = { maxYoungGenerationSizeMb: THREADS > 2 ? 12 : 48 };
/** A small trace is read in about the time that a message to a thread takes. */
const MOST_TRACES_PER_BATCH = 16;
/** So that the threads finish together. */
const LEAST_BATCHES_PER_THREAD = 16;

const stats: Command = async (args) => {
  const { values, positionals } = parseFlags(args, { json: { type: 'boolean' } });
  if (positionals.length === 0) throw new UsageError('Name a file or a folder.');
  const paths = positionals.map(normalize);
  const groups = await groupRuns((await filesOfRuns(paths)).map(namedFile));
  const rows: StatsRow[] = [];
  let status: ExitStatus = EXIT.fine;
  let found = 0;

  const jobFor = (group: Group<NamedFile>): StatsJob => ({
    files: namesOf(group),
    prices: givenPrices(),
    withFindings: !values.json,
    withSpending: values.json || found < 2,
  });
  await readAll(groups, jobFor, ({ rows: own, notes, unread }, [{ name }]) => {
    const isSkipped = unread?.kind === 'skipped' && !paths.includes(name);
    if (unread) tellUnread(name, isSkipped ? 'skipped' : 'error', unread.reason);
    for (const note of groups.length > 1 ? notes.filter(isGap) : notes) tell(`${name}: ${note}`);
    if (notes.some(isGap) || (unread && !isSkipped)) status = EXIT.unusable;
    found += own.length;
    for (const row of own) {
      if (values.json) print(jsonLineOf(row));
      else rows.push(row);
    }
  });
  clearProgress();
  if (found === 0 && status === EXIT.fine) throw new Error(`There is no trace in ${positionals.join(', ')}.`);
  const [first, second] = rows;
  if (first) report(second ? describeMany(rows) : describeOne(first));
  return status;
};

export default stats;

const lostThread = (error: unknown): Described<never> => ({
  rows: [],
  notes: [],
  unread: { kind: 'error', reason: messageOf(error) },
});

/** On several cores, and delivered in order. One trace is read where it is, without a thread's start. */
async function readAll(
  groups: readonly Group<NamedFile>[],
  jobFor: (group: Group<NamedFile>) => StatsJob,
  deliver: (described: Described<Stats>, group: Group<NamedFile>) => void,
): Promise<void> {
  if (groups.length > 1) tuneForShortJobs();
  const pool = threadPool<StatsJob[], Described<Stats>[]>(
    () => nodeThread('stats', { beside: import.meta.url, resourceLimits: THREAD_LIMITS }),
    THREADS,
  );
  let done = 0;
  const read = async (jobs: StatsJob[]): Promise<Described<Stats>[]> => {
    if (groups.length === 1 || jobs.some(({ files }) => files.includes('-'))) {
      const { runStatsJobs } = await import('./stats-job');
      return runStatsJobs(jobs, (share) => showReading(done + share, groups.length));
    }
    // A trace that is too much for its thread must not take the others of its batch with it.
    return pool.run(jobs).catch(async (error: unknown) => {
      if (jobs.length === 1) return [lostThread(error)];
      return (await Promise.all(jobs.map((job) => read([job])))).flat();
    });
  };
  const size = Math.min(Math.ceil(groups.length / THREADS / LEAST_BATCHES_PER_THREAD), MOST_TRACES_PER_BATCH);
  const batches = Array.from({ length: Math.ceil(groups.length / size) }, (_, index) =>
    groups.slice(index * size, (index + 1) * size),
  );
  try {
    await inLanes(
      batches,
      THREADS,
      async (batch) => {
        const described = await read(batch.map(jobFor));
        showReading((done += batch.length), groups.length);
        return described;
      },
      (described, batch) => batch.forEach((group, index) => deliver(rowAt(described, index), group)),
    );
  } finally {
    pool.end();
  }
}
