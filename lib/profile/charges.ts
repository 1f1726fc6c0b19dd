// Charges each piece for every request that carried it, at the price paid for its place there. The cache serves a
// prefix, so a request has three prices along its input: read, written, uncached. Each is a rate on a prefix, which
// is noted on that prefix's last layer only. One sweep from the top then hands the rates down to the layers below.
import type { Context, Layer, Layout, Piece } from './context';
import type { ProfiledRequest, Range } from './requests';

/** What is shared out. Where no price is known, it is the tokens that were sent and received. */
export type Unit = 'dollars' | 'tokens';

export interface Charges {
  amountOf(piece: Piece): number;
  /** How many requests carried it. */
  timesOf(piece: Piece): number;
}

/** The price of a token that is read from the cache, written to it, and neither. */
type Rates = Readonly<Record<'read' | 'written' | 'uncached', number>>;

export function ratesOf({ usage, cost }: ProfiledRequest): Rates {
  if (!usage || !cost) return flatRate(0);
  return {
    read: per(cost.cacheRead, usage.cacheRead),
    written: per(cost.cacheWrite, usage.cacheWrite),
    uncached: per(cost.input, usage.input - usage.cacheRead - usage.cacheWrite),
  };
}

const per = (dollars: number, tokens: number): number => (tokens > 0 ? dollars / tokens : 0);
const flatRate = (rate: number): Rates => ({ read: rate, written: rate, uncached: rate });

function add(sums: Float64Array, id: number | undefined, amount: number): void {
  if (id !== undefined) sums[id] = (sums[id] ?? 0) + amount;
}

/** `rates` and `passes` are by layer, and `amounts` and `times` by piece. */
type Sums = Readonly<Record<'amounts' | 'times' | 'rates' | 'passes', Float64Array>>;

function sweep(layers: readonly Layer[], { amounts, times, rates, passes }: Sums): void {
  for (let id = layers.length - 1; id >= 0; id--) {
    const count = passes[id] ?? 0;
    const layer = layers[id];
    if (count === 0 || !layer) continue;
    const rate = rates[id] ?? 0;
    add(amounts, layer.piece.id, rate * (layer.end - layer.start));
    add(times, layer.piece.id, count);
    add(rates, layer.below?.id, rate);
    add(passes, layer.below?.id, count);
  }
}

export function chargesOf(
  { contexts, pieces, layers }: Layout,
  requests: readonly ProfiledRequest[],
  { from, to }: Range,
  unit: Unit,
): Charges {
  const [amounts, times] = [new Float64Array(pieces.length), new Float64Array(pieces.length)];
  const [rates, passes] = [new Float64Array(layers.length), new Float64Array(layers.length)];

  /** `last` is the layer in which the prefix ends. */
  const chargePrefix = (context: Context, length: number, last: Layer | undefined, rate: number): void => {
    const { head, top, scale, tail } = context;
    let left = length;
    for (const { piece, tokens } of head) {
      add(amounts, piece.id, Math.min(left, tokens) * rate);
      if ((left -= tokens) <= 0) return;
    }
    if (last) {
      add(amounts, last.piece.id, (Math.min(left, last.end * scale) - last.start * scale) * rate);
      add(rates, last.below?.id, rate * scale);
    }
    add(amounts, tail?.piece.id, Math.max(left - (top?.end ?? 0) * scale, 0) * rate);
  };

  for (const request of requests.slice(from, to)) {
    const context = contexts[request.index];
    if (!context) continue;
    const { cacheRead = 0, cacheWrite = 0 } = request.usage ?? {};
    const { read, written, uncached } = unit === 'tokens' ? flatRate(1) : ratesOf(request);
    chargePrefix(context, context.tokens, context.top, uncached);
    chargePrefix(context, cacheRead + cacheWrite, context.lastWritten, written - uncached);
    chargePrefix(context, cacheRead, context.lastRead, read - written);
    add(passes, context.top?.id, 1);
  }

  sweep(layers, { amounts, times, rates, passes });
  return { amountOf: ({ id }) => amounts[id] ?? 0, timesOf: ({ id }) => times[id] ?? 0 };
}
