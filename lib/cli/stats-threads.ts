import { availableParallelism } from 'node:os';
import { rowAt } from '@/lib/conversation/tree';
import { nodeThread } from '@/lib/platform/node-thread';
import { threadPool } from '@/lib/platform/pool';
import { unreadFor, type Described } from '@/lib/traces/described';
import type { Group } from '@/lib/util/group';
import { inLanes } from '@/lib/util/lanes';
import type { Stats, StatsJob } from './stats-job';

/** Each thread takes about 50 MB, and the command is to stay under 300 MB however many cores there are. */
const MOST_THREADS = 4;
const THREADS = Math.min(availableParallelism(), MOST_THREADS);
/** Room for new objects is most of a thread's memory, so many threads get a quarter of the usual. A large trace has no limit of ours. */
const THREAD_LIMITS = { maxYoungGenerationSizeMb: THREADS > 2 ? 12 : 48 };
/** A small trace is read in about the time that a message to a thread takes. */
const MOST_TRACES_PER_BATCH = 16;
/** So that the threads finish together. */
const LEAST_BATCHES_PER_THREAD = 16;

interface Reading {
  /** Asked just before the trace is read. */
  readonly jobFor: (files: Group<string>) => StatsJob;
  readonly deliver: (described: Described<Stats>, files: Group<string>) => void;
  /** Whether to read it on this thread. */
  readonly readsHere?: (job: StatsJob) => boolean;
  /** With the number of traces read so far. */
  readonly onProgress?: (done: number) => void;
  readonly signal?: AbortSignal;
}

/** Reads the files of each trace on several cores, and delivers them in order. */
export async function readAll(
  groups: readonly Group<string>[],
  { jobFor, deliver, readsHere, onProgress, signal }: Reading,
): Promise<void> {
  const pool = threadPool<StatsJob[], Described<Stats>[]>(
    () => nodeThread('stats', { beside: import.meta.url, resourceLimits: THREAD_LIMITS }),
    THREADS,
  );
  signal?.addEventListener('abort', () => pool.end());
  let done = 0;
  const read = async (jobs: StatsJob[]): Promise<Described<Stats>[]> => {
    if (readsHere && jobs.some(readsHere)) {
      const { runStatsJobs } = await import('./stats-job');
      return runStatsJobs(jobs, (share) => onProgress?.(done + share));
    }
    // A trace that is too much for its thread must not take the others of its batch with it.
    return pool.run(jobs).catch(async (error: unknown) => {
      if (jobs.length === 1) return [unreadFor(error)];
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
        signal?.throwIfAborted();
        const described = await read(batch.map(jobFor));
        done += batch.length;
        onProgress?.(done);
        return described;
      },
      (described, batch) => batch.forEach((group, index) => deliver(rowAt(described, index), group)),
    );
  } finally {
    pool.end();
  }
}
