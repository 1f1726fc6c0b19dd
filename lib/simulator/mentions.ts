import { DATE, NUMBER, TIME } from './quantities';
import { LOOKUP_VERBS } from './vocabulary';
import { contains, isStopWord, stem, stemsOf, topicOf, wordsIn, type Stretch } from './words';

const LOCAL_HOST = String.raw`localhost|\d{1,3}(?:\.\d{1,3}){3}|(?:[\w-]+\.)+(?:test|local|localhost)`;
/** Any other ending could be a file's. */
const PUBLIC_HOST = String.raw`www(?:\.[\w-]+){2,}|(?:[\w-]+\.)+(?:com|org|net|edu|gov|io|dev|app|ai|co\.[a-z]{2})`;
const HOST_END = String.raw`(?![\w-]|\.\w|[\w.+-]*@)`;
const BARE_ADDRESS = String.raw`(?<![\w@./-])(?:${LOCAL_HOST}|${PUBLIC_HOST})${HOST_END}(?::\d+)?(?:/(?:[!-~]*[\w/])?)?`;
const IS_LOCAL = new RegExp(String.raw`^(?:${LOCAL_HOST})${HOST_END}|^[^./]+:\d`);

/** An address as a browser would complete it. */
export function withScheme(address: string): string {
  return /^\w+:\/\//.test(address) ? address : `${IS_LOCAL.test(address) ? 'http' : 'https'}://${address}`;
}

/** Earlier patterns claim their text first. */
const PATTERNS = {
  quoted: /"[^"\n]+"|“[^”\n]+”|「[^」\n]+」|`[^`\n]+`|(?<!\w)'[^'\n]+'(?!\w)/g,
  url: new RegExp(String.raw`https?://[!-~]*[\w/]|${BARE_ADDRESS}`, 'g'),
  email: /\b[\w.+-]+@[\w-]+(?:\.[\w-]+)+/g,
  date: DATE,
  time: TIME,
  path: /(?<![\w/])(?:[.~]?\/)?(?:[\w.-]+\/)*(?:[\w-]{2,}\.[a-z]{1,4}|\w\.[a-z]{2,4})\b|(?<![\w/])[.~]?(?:\/[\w.-]*\w)+/g,
  id: /(?<=#)[\w-]+|\+\d{7,}|\b\d{3,4}-\d{3,4}-\d{3,4}\b|\b(?!and\/)[a-z][\w-]+\/[\w-]{2,}|\b[A-Za-z][A-Za-z_-]*\d[\w-]*/g,
  number: NUMBER,
};

/** `code` is in capitals, as AAPL is; `name` is capitalised or in a script without case; `word` is the rest. */
export type MentionKind = keyof typeof PATTERNS | 'code' | 'name' | 'word';

/** A piece of text that could be a tool's input. */
export interface Mention extends Stretch {
  readonly kind: MentionKind;
  readonly text: string;
  /** What quoted text would be without its quotes, where it is all one thing. */
  readonly inner?: MentionKind;
  /** The stems of the two words before it and the one after: "from" and "days" say what it is. */
  readonly before: readonly string[];
  readonly after?: string;
  /** Shared by the members of a list such as "Paris, Rome and Tokyo". */
  readonly list?: number;
}

type Span = Pick<Mention, 'kind' | 'text' | 'start' | 'end'>;

const lookupVerbs = new Set(stemsOf(LOOKUP_VERBS));

export const isLookupVerb = (wordStem: string): boolean => lookupVerbs.has(wordStem);

export const within = (mentions: readonly Mention[], stretch: Stretch): Mention[] =>
  mentions.filter(({ start }) => contains(stretch, start));

export const isKind = (mention: Mention, kind: MentionKind | undefined): boolean =>
  kind !== undefined && (mention.kind === kind || mention.inner === kind);

const VALUES = new RegExp(
  [PATTERNS.quoted, PATTERNS.url, PATTERNS.email, PATTERNS.path].map(({ source }) => source).join('|'),
  'g',
);

/** What a text asks, without the values that it gives: notes.txt is no request to take a note. */
export function withoutValues(text: string, toolNames: readonly string[] = []): string {
  return text.replace(VALUES, (value) =>
    toolNames.includes(value.slice(1, -1)) || value === text.trim() ? value : ' '.repeat(value.length),
  );
}

function kindOfAll(text: string): MentionKind | undefined {
  const [first] = mentionsIn(text);
  return first?.text === text ? first.kind : undefined;
}

/** Ordinary words with one of the `known` stems are no part of a mention: "kitchen light" names the kitchen. */
export function mentionsIn(text: string, known: readonly string[] = []): Mention[] {
  const spans: Span[] = [];
  let rest = text;
  for (const [kind, pattern] of Object.entries(PATTERNS) as [MentionKind, RegExp][]) {
    rest = rest.replace(pattern, (found, start: number) => {
      const inner = kind === 'quoted' ? found.slice(1, -1) : found;
      spans.push({ kind, text: inner, start, end: start + found.length });
      return '\0'.repeat(found.length);
    });
  }
  const ordered = [...spans, ...namesIn(rest, known)].sort((a, b) => a.start - b.start);
  const lists = listsOf(text, ordered);
  const words = wordsIn(text);
  return ordered.map((span) => {
    const next = words.find((word) => word.start >= span.end);
    const before = words.filter((word) => word.start < span.start).slice(-2);
    return {
      ...span,
      inner: span.kind === 'quoted' ? kindOfAll(span.text) : undefined,
      before: before.map((word) => stem(word.text)),
      after: next && stem(next.text),
      list: lists.get(span),
    };
  });
}

/** Runs of words that the vocabulary does not explain. */
function namesIn(text: string, known: readonly string[]): Span[] {
  const spans: Span[] = [];
  for (const { text: word, start } of wordsIn(text)) {
    const opensSentence = /(?:^|[.!?\n])\s*$/.test(text.slice(Math.max(0, start - 3), start));
    const kind = kindOfWord(word, opensSentence);
    if (!kind || (kind === 'word' && known.includes(stem(word)))) continue;
    const end = start + word.length;
    const last = spans.at(-1);
    if (last?.kind === kind && kind !== 'code' && /^[ -]?$/.test(text.slice(last.end, start))) {
      spans[spans.length - 1] = { ...last, text: text.slice(last.start, end), end };
    } else spans.push({ kind, text: word, start, end });
  }
  return spans;
}

function kindOfWord(word: string, opensSentence: boolean): MentionKind | undefined {
  if (/^[A-Z]{2,5}$/.test(word)) return 'code';
  if (isStopWord(word)) return undefined;
  if (/^\p{Lu}/u.test(word) && !opensSentence) return 'name';
  if (topicOf(stem(word)) || isLookupVerb(stem(word))) return undefined;
  return /^\p{Lo}/u.test(word) ? 'name' : 'word';
}

const CONJUNCTION = /^\s*,?\s*(?:and|or|vs\.?|versus|&|[、和與与跟及或と])\s*(?:in |for |of )?(?:the )?$/;

/** A comma alone makes no list: "Paris, France" is one place. */
function listsOf(text: string, spans: readonly Span[]): Map<Span, number> {
  const lists = new Map<Span, number>();
  for (let index = spans.length - 1; index > 0; index--) {
    const [left, right] = spans.slice(index - 1, index + 1) as [Span, Span];
    const gap = text.slice(left.end, right.start);
    const isJoined = CONJUNCTION.test(gap) || (lists.has(right) && /^[,，]\s*$/.test(gap));
    // A name that opens a sentence has passed for an ordinary word.
    const isAlike = left.kind === right.kind || (right.kind === 'name' && /^\p{Lu}\p{Ll}/u.test(left.text));
    if (!isAlike || !isJoined) continue;
    const list = lists.get(right) ?? index;
    lists.set(left, list).set(right, list);
  }
  return lists;
}
