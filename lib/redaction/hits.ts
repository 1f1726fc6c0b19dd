export interface Hit {
  readonly start: number;
  readonly end: number;
  /** Spellings with the same value share a placeholder. */
  readonly value: string;
}

export type Finder = (text: string) => Hit[];

export const NONE: Hit[] = [];
export const hitAt = (start: number, value: string): Hit => ({ start, end: start + value.length, value });

/** `matchAll` copies its pattern, which costs more than searching a short text does. */
export function hitsOf<Found>(
  pattern: RegExp,
  text: string,
  hit: (match: RegExpExecArray) => Found | Found[],
): Found[] {
  return text.search(pattern) < 0 ? [] : [...text.matchAll(pattern)].flatMap(hit);
}

export const either =
  (...finders: Finder[]): Finder =>
  (text) =>
    finders.reduce((hits, find) => {
      const more = find(text);
      return more.length > 0 ? hits.concat(more) : hits;
    }, NONE);
