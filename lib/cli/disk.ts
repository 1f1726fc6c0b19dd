import type { Disk } from '@/lib/server/summaries';
import { runsAmong } from './inputs';

/** The server reads named files for the Traces view just as `stats` does. */
export const diskWith = (names: readonly string[]): Disk => ({
  names: new Set(names),
  group: runsAmong,
  async summarise({ groups, prices }, deliver, signal) {
    const { readAll } = await import('./stats-threads');
    await readAll(groups, {
      jobFor: (files) => ({ files, prices, withFindings: true, withSpending: false }),
      deliver,
      signal,
    });
  },
});
