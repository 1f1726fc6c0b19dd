import type { Conversation } from '@/lib/conversation/conversation';
import { profileOf } from '@/lib/profile/profile';
import { spendingOf, wholePartsOf } from '@/lib/profile/spending';
import { givePrices, type PriceList } from '@/lib/protocol/prices';
import { unreadFor, type Described } from '@/lib/traces/described';
import { describeTrace } from '@/lib/traces/read';
import { traceSummaryOf, type TraceSummary } from '@/lib/traces/summary';
import { openForReading } from './inputs';

export interface StatsJob {
  readonly files: readonly string[];
  readonly prices: PriceList;
  /** Checking takes time, and the JSON has no findings. */
  readonly withFindings: boolean;
  /** So does sharing out the cost, which a table of many does not show. */
  readonly withSpending: boolean;
}

export interface Stats {
  readonly summary: TraceSummary;
  /** Absent where the cost is unknown. */
  readonly costBy?: readonly { readonly part: string; readonly dollars: number }[];
  readonly worthALook?: readonly {
    readonly text: string;
    readonly dollars: number;
    readonly isExact: boolean;
  }[];
}

/** One after another, so that only one trace is in memory. */
export async function runStatsJobs(
  jobs: readonly StatsJob[],
  onProgress?: (share: number) => void,
): Promise<Described<Stats>[]> {
  const described: Described<Stats>[] = [];
  for (const job of jobs) described.push(await runStatsJob(job, onProgress));
  return described;
}

async function runStatsJob(
  { files, prices, withFindings, withSpending }: StatsJob,
  onProgress?: (share: number) => void,
): Promise<Described<Stats>> {
  givePrices(prices);
  const checker = withFindings ? await import('@/lib/traces/findings') : undefined;
  const statsOf = (conversation: Conversation): Stats => {
    const profile = profileOf(conversation);
    const summary = traceSummaryOf(conversation, checker?.findingsOf(conversation) ?? [], profile);
    if (!withSpending || summary.dollars === undefined) return { summary };
    if (profile.unit !== 'dollars') return { summary, costBy: [] };
    const { parts, leads } = withFindings ? spendingOf(profile) : { parts: wholePartsOf(profile), leads: [] };
    return {
      summary,
      costBy: parts.map(({ name, amount }) => ({ part: name, dollars: amount })),
      worthALook: leads.map(({ text, amount, isExact }) => ({ text, dollars: amount, isExact })),
    };
  };
  return Promise.all(files.map(openForReading)).then(
    (inputs) => describeTrace(inputs, statsOf, onProgress),
    unreadFor,
  );
}
