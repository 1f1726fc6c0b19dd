// Redacts one string, through whatever it is wrapped in: escapes, JSON and base64, in any order and at any depth.
import { rowAt } from '@/lib/conversation/tree';
import { SHORTEST_KEY } from '@/lib/protocol/credentials';
import { tryParseJson } from '@/lib/protocol/json';
import { mediaTypeOf, PDF_TYPE } from '@/lib/protocol/media';
import { readingsOf } from './escapes';
import { cutShort, finderOf, literal } from './finders';
import { either, hitsOf, type Finder } from './hits';
import { keysGivenTo } from './keys';
import type { Term } from './terms';

/** One value that was replaced. */
export interface Match {
  /** The index of the term that found it first. */
  readonly term: number;
  readonly kind: Term['kind'];
  /** Of an image, its data or its address. */
  readonly value: string;
  /** An image has none: a picture takes its place. */
  readonly placeholder?: string;
  count: number;
  readonly places: Set<string>;
}

/** A grey box, crossed out. */
export const PLACEHOLDER_IMAGE =
  'iVBORw0KGgoAAAANSUhEUgAAAGAAAABAAQMAAADf+uBNAAAABlBMVEXk5OSWlpZrEoiEAAABC0lEQVR42k3TMVLEMAwFUMkJ2TDjwmXowg28Nwg38VG8QElBSclRsjfhJmDrS8ieycRvMnEs64d+h0E/9D8u9Ol4pA/HlV4dL3SrNucb1cMQmGo2xIbVkBoWQ2lgQ5tVOjGfqGMHZsEGbIIZ2AUTcApINsQElI5FkTpWRezIitBxKNguWerAUyDjPWDFisCCbwFMepO9nBM59nnAtg2Y9wHTOYDrgKUMWNOAHAccwcGVfTtBSlJEKUmRpCRFkZIUchiKCUcNzGgCsKE9wI7GASdaKtB2V4EGoQg0Ikmg4YkCjVXoYA0c97gEy87REA25IRnWhmJYGjywTG8e5Tu9O57py/FE344HGn+ZP0sZTcvqnWXFAAAAAElFTkSuQmCC';

// Letters, digits and underscores need no escaping anywhere, and are valid in an id, a tool's name and code.
const PLACEHOLDER = /REDACTED_(?:[A-Z]+_)?\d+/g;
const LONGEST_PLACEHOLDER = 'REDACTED_EMAIL_99999'.length;
const PREFIXES: Partial<Record<Term['kind'], string>> = { keys: 'KEY_', emails: 'EMAIL_', paths: 'USER_' };

/** How the API's ids, the simulator's and the keys of the tools' state begin. */
const MEANINGFUL_START = /^(?:(?:srv|mcp)?toolu_|(?:[a-z]+_)?simulated_|file:|undo:|mock:(?:shared$)?)/;

const BASE64 = /(?<![\w+/-])(?:(?:[A-Za-z\d+/]{60,76}\r?\n)+[A-Za-z\d+/]*|[\w+/-]{14,})={0,2}/g;
/** Written out, unlike `{14}`, this lets the engine skip through ordinary text. */
const LONG_WORD = new RegExp(String.raw`[\w+/-]`.repeat(14));
/** Anything shorter that is not text is an id or a long word. */
const SHORTEST_FILE = 48;
const LONGEST_URL = 500;
const URL_PART = /[^/]{16,}/g;
const PRINTABLE_RUN = /[ -~]{12,}/g;
const JSON_TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;

interface Span {
  readonly start: number;
  readonly end: number;
  /** Counts the match too, so it is called only for a span that no other covers. Undefined leaves the text be. */
  readonly replacement: () => string | undefined;
  /** An image or a PDF, in whose base64 a match would be chance. */
  readonly isMedia?: boolean;
}

/** One pass over a conversation's texts. A second knows what the first found, and so can find more. */
export class TextRedactor {
  /** By value. */
  readonly matches = new Map<string, Match>();
  /** The images and PDFs that stay, and whose content cannot be searched. */
  readonly unsearched = new Set<string>();
  /** The indexes of the terms that found anything, even where another's match covered it. */
  readonly fruitful = new Set<number>();
  /** Where the texts that follow lie, and whether they may have broken off. */
  site = { place: '', mayBeCut: false };

  readonly #searches: readonly { find: Finder; findCut: Finder }[];
  /** What looks like a placeholder, and is there already. */
  readonly #taken: Set<string>;
  readonly #numbers = new Map<string, number>();
  /** Texts that hold no match. Most come up again, in this pass or the next. */
  readonly #harmless: Set<string>;

  /** `ownKeys` are known to be keys, whatever they look like. */
  constructor(
    private readonly terms: readonly Term[],
    ownKeys: readonly string[],
    earlier?: TextRedactor,
  ) {
    this.#taken = earlier ? earlier.#taken : new Set();
    const found = [...(earlier?.matches.values() ?? [])].filter(({ placeholder }) => placeholder);
    const seeksCopies = found.some(({ kind }) => kind === 'keys' || kind === 'pattern');
    this.#harmless = earlier && !seeksCopies ? earlier.#harmless : new Set();
    const keys = ownKeys.map((key) => key.trim()).filter(({ length }) => length >= SHORTEST_KEY);
    this.#searches = terms.map((term, index) => {
      const seen = found.filter((match) => match.term === index).map(({ value }) => value);
      const own = term.kind === 'keys' ? keys : [];
      return {
        find: either(finderOf(term, seen), ...own.map(literal)),
        findCut: cutShort([...seen, ...own, ...(term.kind === 'text' ? [term.text.trim()] : [])]),
      };
    });
  }

  /** `name` is that of the field that holds the text. */
  redact(text: string, name = ''): string {
    const named = keysGivenTo(name, text).map(({ start, end, value }) => ({
      start,
      end,
      replacement: () => this.#placeholder(this.#termFor('keys'), value),
    }));
    if (named.length === 0 && this.#harmless.has(text) && !this.#mayBeCut(text)) return text;
    const spans = inOrder([...named, ...this.#spansIn(text)]);
    if (spans.length === 0) this.#harmless.add(text);
    return spans.length === 0 ? text : replaced(text, inOrder([...quotedNumbers(text, spans), ...spans]));
  }

  /** Whether images are to go. If so, this one is counted. */
  removesImage(value: string): boolean {
    const term = this.#termFor('images');
    if (term < 0 || value === PLACEHOLDER_IMAGE) return false;
    this.fruitful.add(term);
    this.#count(this.matches.get(value) ?? { term, kind: 'images', value, count: 0, places: new Set() });
    return true;
  }

  #mayBeCut(text: string): boolean {
    return this.site.mayBeCut || text.endsWith('…') || text.endsWith('...');
  }

  #termFor(kind: Term['kind']): number {
    return this.terms.findIndex((term) => term.kind === kind);
  }

  #count(match: Match): void {
    match.count++;
    match.places.add(this.site.place);
    this.matches.set(match.value, match);
  }

  #placeholder(term: number, value: string): string {
    if (value.replace(PLACEHOLDER, '') === '') return value;
    const match = this.matches.get(value);
    const { kind } = rowAt(this.terms, term);
    const placeholder = match?.placeholder ?? this.#nextPlaceholder(kind);
    this.#count(match ?? { term, kind, value, placeholder, count: 0, places: new Set() });
    return placeholder;
  }

  #nextPlaceholder(kind: Term['kind']): string {
    const prefix = `REDACTED_${PREFIXES[kind] ?? ''}`;
    let number = (this.#numbers.get(prefix) ?? 0) + 1;
    while (this.#taken.has(prefix + number)) number++;
    this.#numbers.set(prefix, number);
    return prefix + number;
  }

  /** In order, and the longest first. */
  #spansIn(written: string): Span[] {
    const mayBeCut = this.#mayBeCut(written);
    const spared = MEANINGFUL_START.exec(written)?.[0].length ?? 0;
    const spans: Span[] = [];
    /** The ends of what was found with more escapes undone: `njo@example.com` is a misreading of `\njo@example.com`. */
    const ends = new Set<number>();
    for (const { text, sourceOf } of readingsOf(written).reverse()) {
      const found = LONG_WORD.test(text)
        ? hitsOf(BASE64, text, ({ 0: run, index }) => this.#inBase64(run, index))
        : [];
      if (text === written && found[0]?.isMedia && found[0].end - found[0].start === text.length)
        return found;
      if (text.includes('REDACTED_'))
        for (const taken of text.match(PLACEHOLDER) ?? []) this.#taken.add(taken);
      this.#searches.forEach(({ find, findCut }, term) => {
        for (const { start, end, value } of mayBeCut ? [...find(text), ...findCut(text)] : find(text)) {
          if (isInPlaceholder(text, start, end)) continue;
          this.fruitful.add(term);
          found.push({ start, end, replacement: () => this.#placeholder(term, value) });
        }
      });
      const placed = found
        .map((span) => ({ ...span, start: sourceOf(span.start), end: sourceOf(span.end) }))
        .filter(
          ({ start, end }) => end > spared && !(ends.has(end) && /[\\%]/.test(written.charAt(start - 1))),
        );
      for (const span of placed) {
        spans.push(span);
        ends.add(span.end);
      }
    }
    return inOrder(spans);
  }

  #inBase64(run: string, start: number): Span[] {
    const span = { start, end: start + run.length };
    const type = run.length >= SHORTEST_FILE ? mediaTypeOf(run) : undefined;
    if (type?.startsWith('image/') && (type !== 'image/svg+xml' || this.#termFor('images') >= 0)) {
      const replacement = (): string | undefined => {
        if (this.removesImage(run)) return PLACEHOLDER_IMAGE;
        if (run !== PLACEHOLDER_IMAGE) this.unsearched.add(run);
        return undefined;
      };
      return [{ ...span, isMedia: true, replacement }];
    }
    const bytes = decoded(run);
    const text = bytes && textOf(bytes);
    if (text) {
      const replacement = (): string => btoa(bytesOf(this.redact(text)));
      return this.#spansIn(text).length > 0 ? [{ ...span, replacement }] : [];
    }
    // The slashes may be those of a URL, and only one of its parts base64.
    const parts =
      run.length < LONGEST_URL && run.includes('/')
        ? hitsOf(URL_PART, run, ({ 0: part, index }) => this.#inBase64(part, start + index))
        : [];
    if (parts.length > 0 || run.length < SHORTEST_FILE) return parts;
    const isMedia = type === PDF_TYPE;
    if (!isMedia && !bytes.match(PRINTABLE_RUN)?.some((part) => this.#spansIn(part).length > 0)) return [];
    const replacement = (): string | undefined => {
      if (isMedia) this.unsearched.add(run);
      const redacted = bytes.replace(PRINTABLE_RUN, (part) => this.redact(part));
      return redacted === bytes ? undefined : btoa(redacted);
    };
    return [{ ...span, isMedia, replacement }];
  }
}

/**
 * In JSON, a placeholder that takes the place of a number needs quotes: as many times escaped as that JSON is deep in
 * strings. These spans widen those that lie in a number, and so cover them.
 */
function quotedNumbers(written: string, spans: readonly Span[]): Span[] {
  const numbers: Span[] = [];
  let next = 0;
  const visit = (json: string, sourceOf: (position: number) => number, quote: string): void => {
    if (!/^\s*[[{]/.test(json) || tryParseJson(json) === undefined) return;
    for (const { 0: token, index } of json.matchAll(JSON_TOKEN)) {
      const [start, end] = [sourceOf(index), sourceOf(index + token.length)];
      while ((spans[next]?.start ?? Infinity) < start) next++;
      const first = next;
      if (token.startsWith('"')) {
        if ((spans[next]?.start ?? Infinity) >= end) continue;
        const [asWritten, inner = asWritten] = readingsOf(token.slice(1, -1));
        const deeper = JSON.stringify(quote).slice(1, -1);
        if (inner) visit(inner.text, (position) => sourceOf(index + 1 + inner.sourceOf(position)), deeper);
        continue;
      }
      while ((spans[next]?.end ?? Infinity) <= end) next++;
      const within = spans.slice(first, next);
      if (within.length > 0)
        numbers.push({ start, end, replacement: () => quote + replaced(token, within, start) + quote });
    }
  };
  visit(written, (position) => position, '"');
  return numbers;
}

/** A conversation may be shared again, and `-Users-REDACTED_USER_1-shop` names no user called REDACTED. */
function isInPlaceholder(text: string, start: number, end: number): boolean {
  const from = Math.max(end - LONGEST_PLACEHOLDER, 0);
  return hitsOf(PLACEHOLDER, text.slice(from, start + LONGEST_PLACEHOLDER), (match) => [match]).some(
    ({ 0: { length }, index }) => from + index <= start && end <= from + index + length,
  );
}

const inOrder = (spans: Span[]): Span[] => spans.sort((a, b) => a.start - b.start || b.end - a.end);

/** `offset` is where the text begins in that which the spans are of. Spans that overlap each leave their placeholder. */
function replaced(text: string, spans: readonly Span[], offset = 0): string {
  let result = '';
  let done = 0;
  for (const { start, end, replacement } of spans) {
    if (end - offset <= done) continue;
    const stands = replacement();
    result +=
      stands === undefined ? text.slice(done, end - offset) : text.slice(done, start - offset) + stands;
    done = end - offset;
    // A digit would read as part of the placeholder's number.
    if (/\d/.test(text.charAt(done))) result += '_';
  }
  return result + text.slice(done);
}

/** A character for each byte. */
function decoded(run: string): string {
  const plain = run.replace(/[\s=]/g, '').replaceAll('-', '+').replaceAll('_', '/');
  return atob(plain.length % 4 === 1 ? plain.slice(0, -1) : plain);
}

const utf8 = new TextDecoder();

function textOf(bytes: string): string | undefined {
  // The second half rules out nearly every id and long word, which is much quicker than decoding it.
  if (/[^\t\n\r -~\x80-\xff]|(?:^|[\t-~])[\x80-\xbf]|[\xc0-\xff](?![\x80-\xbf])/.test(bytes))
    return undefined;
  const text = utf8.decode(Uint8Array.from(bytes, (byte) => byte.charCodeAt(0)));
  return text.includes('\ufffd') ? undefined : text;
}

const bytesOf = (text: string): string =>
  Array.from(new TextEncoder().encode(text), (byte) => String.fromCharCode(byte)).join('');
