import { normalize } from 'node:path';
import { isGap } from '@/lib/formats/partial';
import { givenPrices } from '@/lib/protocol/prices';
import type { Described } from '@/lib/traces/described';
import type { Group } from '@/lib/util/group';
import { EXIT, parseFlags, UsageError, type Command, type ExitStatus } from './command';
import { filesOfRuns, runsAmong, showReading, tellUnread } from './inputs';
import { tuneForShortJobs } from './memory';
import { clearProgress, print, report, tell } from './output';
import type { Stats, StatsJob } from './stats-job';
import { describeMany, describeOne, jsonLineOf, type StatsRow } from './stats-output';
import { readAll } from './stats-threads';

const stats: Command = async (args) => {
  const { values, positionals } = parseFlags(args, { json: { type: 'boolean' } });
  if (positionals.length === 0) throw new UsageError('Name a file or a folder.');
  const paths = positionals.map(normalize);
  const groups = await runsAmong(await filesOfRuns(paths));
  const rows: StatsRow[] = [];
  let status: ExitStatus = EXIT.fine;
  let found = 0;

  const jobFor = (files: Group<string>): StatsJob => ({
    files,
    prices: givenPrices(),
    withFindings: !values.json,
    withSpending: values.json || found < 2,
  });
  const deliver = ({ rows: own, notes, unread }: Described<Stats>, [name]: Group<string>): void => {
    const isSkipped = unread?.kind === 'skipped' && !paths.includes(name);
    if (unread) tellUnread(name, isSkipped ? 'skipped' : 'error', unread.reason);
    for (const note of groups.length > 1 ? notes.filter(isGap) : notes) tell(`${name}: ${note}`);
    if (notes.some(isGap) || (unread && !isSkipped)) status = EXIT.unusable;
    found += own.length;
    for (const row of own) {
      if (values.json) print(jsonLineOf(row));
      else rows.push(row);
    }
  };
  if (groups.length > 1) tuneForShortJobs();
  await readAll(groups, {
    jobFor,
    deliver,
    // One trace is not worth a thread's start.
    readsHere: ({ files }) => groups.length === 1 || files.includes('-'),
    onProgress: (done) => showReading(done, groups.length),
  });
  clearProgress();
  if (found === 0 && status === EXIT.fine) throw new Error(`There is no trace in ${positionals.join(', ')}.`);
  const [first, second] = rows;
  if (first) report(second ? describeMany(rows) : describeOne(first));
  return status;
};

export default stats;
