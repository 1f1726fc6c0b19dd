import { expose } from 'comlink';
import type { Conversation } from '@/lib/conversation/conversation';
import { withFileAllowance } from '@/lib/contract/validator';
import type { Input } from '@/lib/formats/stream';
import { givePrices, type PriceList } from '@/lib/protocol/prices';
import { readStored, transact } from '@/lib/storage/conversations';
import { findingsOf } from '@/lib/traces/findings';
import { describeTrace } from '@/lib/traces/read';
import { traceSummaryOf, type Summarised, type TraceSummary } from '@/lib/traces/summary';

/** The files of one trace, or the id of a saved conversation. */
export interface SummaryJob {
  readonly source: readonly Input[] | string;
  readonly prices: PriceList;
}

const describe = (conversation: Conversation): { summary: TraceSummary } => ({
  summary: traceSummaryOf(conversation, findingsOf(conversation)),
});

async function summarise({ source, prices }: SummaryJob): Promise<Summarised> {
  givePrices(prices);
  if (typeof source !== 'string') return describeTrace(source, describe);
  const stored = await transact('readonly', (transaction) => readStored(transaction, source));
  const rows = stored ? [{ file: '', ...withFileAllowance(() => describe(stored.conversation)) }] : [];
  return { rows, notes: [] };
}

expose(summarise);
