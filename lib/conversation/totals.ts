import { failureOf } from '@/lib/protocol/failure';
import { givenPrices, type PriceList } from '@/lib/protocol/prices';
import { isSimulated } from '@/lib/protocol/simulated';
import { billedUsageOf, costByPart, sumOfCost, type CostParts, type Usage } from '@/lib/protocol/usage';
import { attached } from '@/lib/util/attached';
import type { Run } from './run';
import type { Exchange } from './tree';

export interface Totals {
  readonly requests: number;
  readonly failedRequests: number;
  /** The turns, with those that have no request on record. */
  readonly iterations: number;
  /** Turns that the trace holds only as history. What they used is in no total. */
  readonly unrecordedTurns: number;
  /** All input: uncached, read from the cache and written to it. */
  readonly inputTokens: number;
  readonly outputTokens: number;
  readonly cacheReadTokens: number;
  readonly cacheWriteTokens: number;
  /** Undefined where some response has no usage or a model whose price is unknown, or none is on record. */
  readonly dollars: number | undefined;
  /** Some of the counts are the simulator's guesses. */
  readonly estimated: boolean;
}

export function isEstimated({ source, response }: Pick<Exchange, 'source' | 'response'>): boolean {
  return source === 'simulator' || source === 'you' || isSimulated(response?.id);
}

/** What a run has used. */
export function totalsOf(run: Run): Totals {
  return totalsOfRequests(run.requests, run.unrecordedTurns);
}

/** What some of a run's requests have used, such as a sub-agent's. */
export function totalsOfRequests(
  requests: readonly { readonly exchange: Exchange }[],
  unrecordedTurns = 0,
): Totals {
  const sum = {
    requests: requests.length,
    failedRequests: 0,
    iterations: unrecordedTurns,
    unrecordedTurns,
    inputTokens: 0,
    outputTokens: 0,
    cacheReadTokens: 0,
    cacheWriteTokens: 0,
    dollars: 0,
    estimated: false,
  };
  for (const { exchange } of requests) {
    const { usage, dollars, estimated } = billOf(exchange);
    if (failureOf(exchange)) sum.failedRequests++;
    if (exchange.reply !== undefined) sum.iterations++;
    sum.inputTokens += usage?.input ?? 0;
    sum.outputTokens += usage?.output ?? 0;
    sum.cacheReadTokens += usage?.cacheRead ?? 0;
    sum.cacheWriteTokens += usage?.cacheWrite ?? 0;
    sum.dollars += dollars ?? NaN;
    sum.estimated ||= estimated;
  }
  const isUnknown = Number.isNaN(sum.dollars) || (unrecordedTurns > 0 && sum.iterations === unrecordedTurns);
  return { ...sum, dollars: isUnknown ? undefined : sum.dollars };
}

interface Bill {
  /** Absent, as is `cost`, where nothing was used. */
  readonly usage?: Usage;
  readonly cost?: CostParts;
  readonly dollars?: number;
  readonly estimated: boolean;
  readonly prices: PriceList;
}

/** The sum is taken again at every step, and pricing each response anew would be most of it. */
const bills = attached<Exchange, Bill>();

export function billOf(exchange: Exchange): Bill {
  const known = bills.get(exchange);
  if (known?.prices === givenPrices()) return known;
  const usage = billedUsageOf(exchange.response);
  // Claude Code writes messages of its own, which name no real model and used nothing.
  const isFree = usage ? usage.input + usage.output === 0 : exchange.failure !== undefined;
  const cost = isFree ? undefined : costByPart(exchange.response);
  const bill = {
    usage: isFree ? undefined : usage,
    cost,
    dollars: isFree ? 0 : cost && sumOfCost(cost),
    estimated: exchange.response !== undefined && isEstimated(exchange),
    prices: givenPrices(),
  };
  bills.set(exchange, bill);
  return bill;
}
