import { STOP_WORDS, SYNONYMS } from './vocabulary';

export interface Word {
  readonly text: string;
  readonly start: number;
}

/** A part of the prompt. */
export interface Stretch {
  readonly start: number;
  readonly end: number;
}

export const contains = ({ start, end }: Stretch, at: number): boolean => at >= start && at < end;

const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}ー`;
const RUN = new RegExp(String.raw`([${UNSPACED}]+)|(?:(?![${UNSPACED}])[\p{L}\p{M}\p{N}])+`, 'gu');
const segmenter = new Intl.Segmenter('zh', { granularity: 'word' });

export function wordsIn(text: string): Word[] {
  return [...text.matchAll(RUN)].flatMap(({ 0: run, 1: unspaced, index }) =>
    unspaced
      ? Array.from(segmenter.segment(run), (part) => ({ text: part.segment, start: index + part.index }))
      : [{ text: run, start: index }],
  );
}

/** Crude, but the same for "trade", "trades" and "trading", which is all that matching needs. */
export function stem(word: string): string {
  return word
    .toLowerCase()
    .replace(/(?<=..)ies$/, 'y')
    .replace(/(?<=...)(?:ing|ed|es|(?<!s)s|e)$/, '')
    .replace(/(?<=..)([a-z])\1$/, '$1');
}

const stopWords = new Set(STOP_WORDS.split(/\s+/));

export const isStopWord = (word: string): boolean => stopWords.has(word.toLowerCase());

/** In lower case, with identifiers split, whether snake_case or camelCase. */
export function plainWords(text: string): string[] {
  return wordsIn(text.replace(/(?<=[a-z])(?=[A-Z])/g, ' ')).map((word) => word.text.toLowerCase());
}

/** The stems of the words that carry meaning. */
export function stemsOf(text: string): string[] {
  return plainWords(text)
    .filter((word) => !isStopWord(word))
    .map(stem);
}

const topics = new Map(
  SYNONYMS.flatMap((line) => {
    const stems = line.split(' ').map(stem);
    return stems.map((member) => [member, `#${stems[0]}`] as const);
  }),
);

/** A name shared by a stem and its near synonyms, in any of the vocabulary's languages. */
export const topicOf = (wordStem: string): string | undefined => topics.get(wordStem);

export function shorten(text: string, length: number): string {
  return text.length > length ? `${cut(text, length).trimEnd()}…` : text;
}

/** A prefix that does not end in half a surrogate pair. */
export const cut = (text: string, length: number): string =>
  text.slice(0, length).replace(/[\ud800-\udbff]$/, '');

export const listed = (items: readonly string[], locale = 'en-GB'): string =>
  new Intl.ListFormat(locale).format(new Set(items));
