import { create } from 'zustand';
import { givePrices, pricedId, type PriceList, type Prices } from '@/lib/protocol/prices';
import { useLocalServer } from './local-server';
import { usePreferences } from './preferences';

/** The user's prices as they stand. Whatever shows a cost reads this, so as to be drawn again when they change. */
export const useGivenPrices = create<PriceList>(() => ({}));

/** A price typed in the page comes before one that the local server was started with. */
function applyPrices(): void {
  const server = useLocalServer.getState();
  const prices = {
    ...(server.status === 'connected' && server.info.prices),
    ...usePreferences.getState().prices,
  };
  if (JSON.stringify(prices) === JSON.stringify(useGivenPrices.getState())) return;
  givePrices(prices);
  useGivenPrices.setState(prices, true);
}

export function followPrices(signal: AbortSignal): void {
  applyPrices();
  for (const stop of [usePreferences.subscribe(applyPrices), useLocalServer.subscribe(applyPrices)])
    signal.addEventListener('abort', stop);
  // Otherwise this tab would write its older prices over another's.
  addEventListener('storage', () => void usePreferences.persist.rehydrate(), { signal });
}

export function setPrices(model: string, prices: Prices | undefined): void {
  const id = pricedId(model);
  const { [id]: replaced, ...others } = usePreferences.getState().prices;
  usePreferences.setState({ prices: prices ? { ...others, [id]: prices } : others });
}
