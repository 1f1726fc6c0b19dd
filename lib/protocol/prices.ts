import { modelFacts, type KnownModel, type RetiredModel } from './models';

export const PRICES_DATED = '2026-12-21';

/** US dollars per million tokens. */
export interface Prices {
  readonly input: number;
  readonly output: number;
  readonly cacheRead: number;
  /** For five minutes. Absent where it is the usual multiple of `input`. */
  readonly cacheWrite?: number;
  /** What multiplies the prices in fast mode. Absent where it is the usual factor. */
  readonly fastFactor?: number;
  /** What multiplies the prices once the prompt has more than `above` tokens. */
  readonly longPrompt?: { readonly above: number; readonly input: number; readonly output: number };
}

/** Prices by model id. */
export type PriceList = Readonly<Record<string, Prices>>;

const at = (input: number, output: number, cacheRead: number, rest?: Partial<Prices>): Prices => ({
  input,
  output,
  cacheRead,
  ...rest,
});

const PAST_200K = { longPrompt: { above: 200_000, input: 2, output: 1.5 } };

/** docs/profile.md names the source of each. */
const LIST_PRICES: Record<KnownModel | RetiredModel, Prices> = {
  'claude-opus-5-6': at(4, 20, 0.2),
  'claude-sonnet-5-6': at(2, 10, 0.1),
  'claude-fable-5-2': at(8, 40, 0.2),
  'claude-mythos-5-2': at(8, 40, 0.2),
  'claude-haiku-5-5': at(0.1, 0.5, 0.01, { longPrompt: { above: 100_000, input: 5, output: 5 } }),
  'claude-opus-5-5': at(4, 20, 0.2),
  'claude-sonnet-5-5': at(2, 10, 0.1),
  'claude-fable-5-1': at(10, 50, 0.25),
  'claude-mythos-5-1': at(10, 50, 0.25),
  'claude-fable-5': at(10, 50, 1),
  'claude-mythos-5': at(10, 50, 1),
  'claude-opus-5': at(5, 25, 0.5),
  'claude-sonnet-5': at(2, 10, 0.2),
  'claude-opus-4-8': at(5, 25, 0.5),
  'claude-opus-4-7': at(5, 25, 0.5, { fastFactor: 6 }),
  'claude-opus-4-6': at(5, 25, 0.5, { fastFactor: 6 }),
  'claude-sonnet-4-6': at(3, 15, 0.3),
  'claude-opus-4-5': at(5, 25, 0.5),
  'claude-haiku-4-5': at(1, 5, 0.1),
  'claude-sonnet-4-5': at(3, 15, 0.3, PAST_200K),
  'claude-opus-4-1': at(15, 75, 1.5),
  'claude-opus-4': at(15, 75, 1.5),
  'claude-sonnet-4': at(3, 15, 0.3, PAST_200K),
  'claude-3-7-sonnet': at(3, 15, 0.3),
  'claude-3-5-sonnet': at(3, 15, 0.3),
  'claude-3-5-haiku': at(0.8, 4, 0.08),
  'claude-3-opus': at(15, 75, 1.5),
  'claude-3-sonnet': at(3, 15, 0.3),
  'claude-3-haiku': at(0.25, 1.25, 0.03, { cacheWrite: 0.3 }),
};

let given: PriceList = {};

/** The user's own prices, which come before the list's. The same object until they change. */
export const givenPrices = (): PriceList => given;

/** They hold for the whole page or command, so that no two of its parts can disagree about a cost. */
export function givePrices(prices: PriceList): void {
  given = prices;
}

/** A run asks about the same model for every response. */
let lastAsked = { model: '', id: '' };

/** One id for all of a model's spellings and snapshots, since a response names a model otherwise than its request. */
export function pricedId(model: unknown): string {
  if (typeof model !== 'string') return '';
  if (model !== lastAsked.model)
    lastAsked = { model, id: modelFacts(model)?.id ?? model.replace(/-\d{4}-?\d\d-?\d\d$/, '') };
  return lastAsked.id;
}

const lookUp = (list: PriceList, id: string): Prices | undefined =>
  Object.hasOwn(list, id) ? list[id] : undefined;

export const givenPricesOf = (model: unknown): Prices | undefined => lookUp(given, pricedId(model));

/** Undefined where the price is not known, which is never the same as free. */
export const pricesOf = (model: unknown): Prices | undefined =>
  givenPricesOf(model) ?? lookUp(LIST_PRICES, pricedId(model));

/** Reads `INPUT/OUTPUT` or `INPUT/OUTPUT/CACHE_READ`. A cache read with no price is taken to bring no discount. */
export function parsePrices(text: string): Prices | undefined {
  const parts = text.split('/').map((part) => Number(/^\s*\$?(\d*\.?\d+)\s*$/.exec(part)?.[1]));
  const [input = NaN, output = NaN, cacheRead = input] = parts;
  return parts.length <= 3 && Number.isFinite(input + output + cacheRead)
    ? { input, output, cacheRead }
    : undefined;
}

export const writePrices = ({ input, output, cacheRead }: Prices): string =>
  `${input}/${output}/${cacheRead}`;
