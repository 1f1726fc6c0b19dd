import { STOP_WORDS, SYNONYMS } from './vocabulary';

export interface Word {
  readonly text: string;
  readonly start: number;
}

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

/** The stems of the words that carry meaning. Identifiers are split, whether snake_case or camelCase. */
export function stemsOf(text: string): string[] {
  return wordsIn(text.replace(/(?<=[a-z])(?=[A-Z])/g, ' '))
    .filter((word) => !isStopWord(word.text))
    .map((word) => stem(word.text));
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

const listFormat = new Intl.ListFormat('en-GB');

export const listed = (items: Iterable<string>): string => listFormat.format(new Set(items));
