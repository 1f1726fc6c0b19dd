export interface Span {
  readonly start: number;
  readonly end: number;
}

/** In order, with those that touch or overlap made one. */
export function merged(spans: readonly Span[]): Span[] {
  const joined: { start: number; end: number }[] = [];
  for (const { start, end } of spans.toSorted((a, b) => a.start - b.start)) {
    const last = joined.at(-1);
    if (last && start <= last.end) last.end = Math.max(last.end, end);
    else joined.push({ start, end });
  }
  return joined;
}

export const cutTo = (spans: readonly Span[], period: Span): Span[] =>
  spans
    .filter(({ start, end }) => end >= period.start && start <= period.end)
    .map(({ start, end }) => ({ start: Math.max(start, period.start), end: Math.min(end, period.end) }));

export const lengthOf = (spans: readonly Span[]): number =>
  spans.reduce((sum, { start, end }) => sum + end - start, 0);

export const spanOf = (start?: number, end?: number): Span | undefined =>
  start === undefined || end === undefined ? undefined : { start, end };
