import { isSimulated } from '@/lib/protocol/simulated';
import { costOf, usageOf } from '@/lib/protocol/usage';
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

/** What the responses in a history add up to, from message `from` on. */
export function totalsOf(tree: Tree, { path, pairing }: History, from = 0): Totals {
  let [iterations, inputTokens, outputTokens, dollars] = [0, 0, 0, 0];
  let estimated = false;
  path.forEach((id, index) => {
    if (index < from || pairing.entries[index]?.role !== 'assistant') return;
    const exchange = exchangeAt(tree, id);
    const usage = usageOf(exchange?.response);
    iterations++;
    inputTokens += usage?.input ?? 0;
    outputTokens += usage?.output ?? 0;
    dollars += costOf(exchange?.response) ?? NaN;
    estimated ||= exchange !== undefined && isEstimated(exchange);
  });
  return {
    iterations,
    inputTokens,
    outputTokens,
    dollars: Number.isNaN(dollars) ? undefined : dollars,
    estimated,
  };
}
