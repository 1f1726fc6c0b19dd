export interface Span {
  readonly start: number;
  readonly end: number;
}

/** In order, with those that touch or overlap made one. */
export function merged(spans: readonly Span[]): Span[] {
  const joined: Span[] = [];
  let last: Span | undefined;
  for (const span of spans.toSorted((a, b) => a.start - b.start)) {
    if (!last || span.start > last.end) joined.push((last = span));
    else if (span.end > last.end) joined[joined.length - 1] = last = { start: last.start, end: span.end };
  }
  return joined;
}

export function cutTo(spans: readonly Span[], period: Span): Span[] {
  const cut = (span: Span): Span =>
    span.start >= period.start && span.end <= period.end
      ? span
      : { start: Math.max(span.start, period.start), end: Math.min(span.end, period.end) };
  return spans.filter(({ start, end }) => end >= period.start && start <= period.end).map(cut);
}

export const lengthOf = (spans: readonly Span[]): number =>
  spans.reduce((sum, { start, end }) => sum + end - start, 0);

export const spanOf = (start?: number, end?: number): Span | undefined =>
  start === undefined || end === undefined ? undefined : { start, end };
