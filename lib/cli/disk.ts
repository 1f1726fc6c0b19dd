import type { Disk } from '@/lib/server/summaries';
import { groupRuns, namesOf } from '@/lib/traces/files';
import { namedFile } from './inputs';
import { readAll } from './stats-threads';

/** The server reads named files for the Traces view just as `stats` does. */
export const diskWith = (names: readonly string[]): Disk => ({
  names: new Set(names),
  group: async (wanted) => (await groupRuns(wanted.map(namedFile))).map(namesOf),
  summarise: ({ groups, prices }, deliver, signal) =>
    readAll(groups, {
      jobFor: (files) => ({ files, prices, withFindings: true, withSpending: false }),
      deliver,
      signal,
    }),
});
