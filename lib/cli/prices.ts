import type { Exchange } from '@/lib/conversation/tree';
import { givePrices, parsePrices, pricedId, pricesOf, type Prices } from '@/lib/protocol/prices';
import { billedModelsOf, costOf } from '@/lib/protocol/usage';

/** Puts `LOOPSTEP_PRICES` in force: `MODEL=INPUT/OUTPUT[/CACHE_READ]`, with commas between models. */
export function givePricesFromEnvironment(): void {
  const entries = (process.env.LOOPSTEP_PRICES ?? '').split(',').filter((entry) => entry.trim());
  const read = (entry: string): [string, Prices] => {
    const [, model, text = ''] = /^\s*(\S+?)\s*=([^=]*)$/.exec(entry) ?? [];
    const prices = parsePrices(text);
    if (prices) return [pricedId(model), prices];
    throw new Error(
      `LOOPSTEP_PRICES holds "${entry.trim()}". Write MODEL=INPUT/OUTPUT or MODEL=INPUT/OUTPUT/CACHE_READ, in dollars per million tokens.`,
    );
  };
  givePrices(Object.fromEntries(entries.map(read)));
}

/** A sentence on what these exchanges cost. */
export function describeSpending(exchanges: readonly Pick<Exchange, 'response'>[]): string {
  const responses = exchanges.flatMap(({ response }) => (response ? [response] : []));
  if (responses.length === 0) return 'No response came, so there is no cost to report.';
  const dollars = responses.reduce((sum, response) => sum + (costOf(response) ?? NaN), 0);
  if (!Number.isNaN(dollars)) return `The responses cost $${dollars.toFixed(4)}.`;
  const [unpriced] = responses
    .flatMap(billedModelsOf)
    .filter((model) => !pricesOf(model))
    .map(pricedId);
  return unpriced
    ? `The cost is unknown. LOOPSTEP_PRICES=${unpriced}=INPUT/OUTPUT gives the price, in dollars per million tokens.`
    : 'The cost is unknown, since a response did not say what it used.';
}
