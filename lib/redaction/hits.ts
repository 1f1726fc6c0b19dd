export interface Hit {
  readonly start: number;
  readonly end: number;
  /** Spellings with the same value share a placeholder. */
  readonly value: string;
}

export type Finder = (text: string) => Hit[];

export const NONE: Hit[] = [];
export const hitAt = (start: number, value: string): Hit => ({ start, end: start + value.length, value });

/** `matchAll` copies its pattern, which costs more than searching a short text does. `hit` may use the pattern too. */
export function hitsOf<Found>(
  pattern: RegExp,
  text: string,
  hit: (match: RegExpExecArray) => Found | Found[],
): Found[] {
  const matches: RegExpExecArray[] = [];
  pattern.lastIndex = 0;
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    matches.push(match);
    if (!match[0])
      pattern.lastIndex += (text.codePointAt(match.index) ?? 0) > 0xffff && pattern.unicode ? 2 : 1;
  }
  return matches.length === 0 ? [] : matches.flatMap(hit);
}

export const either =
  (...finders: Finder[]): Finder =>
  (text) => {
    let hits = NONE;
    for (const find of finders) {
      const more = find(text);
      if (more.length > 0) hits = hits.concat(more);
    }
    return hits;
  };

/** Searches only a text that passes a quicker test, which must let through whatever has a hit. */
export const onlyIf =
  (hint: Pick<RegExp, 'test'>, find: Finder): Finder =>
  (text) =>
    hint.test(text) ? find(text) : NONE;

/**
 * Finds each run of at least so many of these ASCII characters. It looks from the far end of where one would lie, so
 * in ordinary text it passes over most characters, as a pattern cannot.
 */
export function runsOf(character: RegExp, shortest: number): Finder {
  const belongs = Uint8Array.from({ length: 128 }, (_, code) =>
    Number(character.test(String.fromCharCode(code))),
  );
  const isIn = (code: number): boolean => code < 128 && belongs[code] === 1;
  return (text) => {
    const runs: Hit[] = [];
    for (let start = 0; start + shortest <= text.length;) {
      let end = start + shortest;
      while (end > start && isIn(text.charCodeAt(end - 1))) end--;
      if (end === start) {
        for (end += shortest; end < text.length && isIn(text.charCodeAt(end));) end++;
        runs.push(hitAt(start, text.slice(start, end)));
      }
      start = end;
    }
    return runs;
  };
}
