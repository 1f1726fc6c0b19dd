import type { CacheMiss } from '@/lib/conversation/cache-miss';
import { asObject } from '@/lib/protocol/json';
import { costOf } from '@/lib/protocol/usage';
import { formatDuration } from '@/lib/util/quantity';
import { ratesOf } from './charges';
import type { Context } from './context';
import type { ProfiledRequest } from './requests';

export interface Miss extends CacheMiss {
  /** Of the lost tokens, those that the request sent again. After a compaction that is few of them. */
  readonly resentTokens: number;
  /** What those cost beyond reading them from the cache. */
  readonly extraDollars: number;
}

export function missOf(request: ProfiledRequest, context: Context | undefined): Miss | undefined {
  const { miss } = request;
  if (!miss || !context) return undefined;
  const resentTokens = Math.min(miss.lostTokens, resentBy(request, context));
  return { ...miss, resentTokens, extraDollars: overpaidFor(request, resentTokens) };
}

/** What an earlier request had sent, and this one did not read from the cache. */
export const resentBy = ({ usage }: ProfiledRequest, { tokens, newTokens }: Context): number =>
  Math.max(Math.round(tokens - newTokens) - (usage?.cacheRead ?? 0), 0);

/** What the first `tokens` after the cache's reads cost, less what reading them would have. */
export function overpaidFor(request: ProfiledRequest, tokens: number): number {
  const { written, uncached } = ratesOf(request);
  const rewritten = Math.min(tokens, request.usage?.cacheWrite ?? 0);
  const { model, usage } = request.exchange?.response ?? {};
  const { service_tier, inference_geo, speed } = asObject(usage);
  const read = costOf({
    model,
    usage: { service_tier, inference_geo, speed, cache_read_input_tokens: tokens },
  });
  return Math.max(rewritten * written + (tokens - rewritten) * uncached - (read ?? 0), 0);
}

/** A few words, to follow "cache miss". */
export function causeOf({ reason, changedAt, idleMs = 0 }: CacheMiss): string {
  return {
    changed: `${changedAt} changed`,
    reordered: `reordered at ${changedAt}`,
    unmarked: 'no cache_control marker',
    expired: `${formatDuration(idleMs)} since the last request`,
    unknown: 'unexplained',
  }[reason];
}
