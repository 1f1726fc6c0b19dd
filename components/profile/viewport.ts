import type { ProfiledRequest, Range, Spot } from '@/lib/profile/requests';
import type { Span } from '@/lib/profile/spans';

/** What the charts share. Its axis is the order of the requests: the first lies between 0 and 1. */
export interface Viewport {
  readonly shown: Span;
  /** The requests that the totals are of. It follows `shown` once that is at rest. */
  readonly range: Range;
  /** The request that is pointed at, or else selected. */
  readonly lit?: ProfiledRequest;
  readonly onZoom: (shown: Span | undefined) => void;
  readonly onPoint: (request: ProfiledRequest | undefined) => void;
  readonly onOpen: (spot: Spot) => void;
}

/** Every request that is at least partly in view. */
export function rangeOf({ start, end }: Span): Range {
  const from = Math.floor(start + 1e-6);
  return { from, to: Math.max(Math.ceil(end - 1e-6), from + 1) };
}

export function nameOf({ index, subAgent }: ProfiledRequest): string {
  return `Request ${index + 1}${subAgent ? ` · ${subAgent.name}` : ''}`;
}
