import { givenPrices, type PriceList } from '@/lib/protocol/prices';
import { isSimulated } from '@/lib/protocol/simulated';
import { billedUsageOf, costOf } from '@/lib/protocol/usage';
import type { History } from './history';
import { exchangeAt, type Exchange, type Tree } from './tree';

export interface Totals {
  readonly iterations: number;
  readonly inputTokens: number;
  readonly outputTokens: number;
  /** Undefined where some response has no usage, or a model whose price is unknown. */
  readonly dollars: number | undefined;
  /** Some of the counts are the simulator's guesses. */
  readonly estimated: boolean;
}

export function isEstimated({ source, response }: Pick<Exchange, 'source' | 'response'>): boolean {
  return source === 'simulator' || source === 'you' || isSimulated(response?.id);
}

const UNRECORDED: Totals = {
  iterations: 1,
  inputTokens: 0,
  outputTokens: 0,
  dollars: undefined,
  estimated: false,
};

/** The sum is taken again at every step, and pricing each response anew would be most of it. */
const known = new WeakMap<Exchange, { totals: Totals; prices: PriceList }>();

function totalsOfOne(exchange: Exchange | undefined): Totals {
  if (!exchange) return UNRECORDED;
  const cached = known.get(exchange);
  if (cached?.prices === givenPrices()) return cached.totals;
  const usage = billedUsageOf(exchange.response);
  const totals = {
    iterations: 1,
    inputTokens: usage?.input ?? 0,
    outputTokens: usage?.output ?? 0,
    // Claude Code writes messages of its own, which name no real model and used nothing.
    dollars: usage && usage.input + usage.output === 0 ? 0 : costOf(exchange.response),
    estimated: isEstimated(exchange),
  };
  known.set(exchange, { totals, prices: givenPrices() });
  return totals;
}

/** What the responses in a history add up to, or those among some of its `entries`. */
export function totalsOf(tree: Tree, { path, pairing }: History, entries = pairing.entries): Totals {
  const sum = { ...UNRECORDED, iterations: 0, dollars: 0 };
  for (const { index, role } of entries) {
    if (role !== 'assistant') continue;
    const one = totalsOfOne(exchangeAt(tree, path[index]));
    sum.iterations++;
    sum.inputTokens += one.inputTokens;
    sum.outputTokens += one.outputTokens;
    sum.dollars += one.dollars ?? NaN;
    sum.estimated ||= one.estimated;
  }
  return { ...sum, dollars: Number.isNaN(sum.dollars) ? undefined : sum.dollars };
}
