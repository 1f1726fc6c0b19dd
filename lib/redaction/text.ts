// Redacts one string, through whatever it is wrapped in: escapes, JSON and base64, in any order and at any depth.
import { rowAt } from '@/lib/conversation/tree';
import { SHORTEST_KEY } from '@/lib/protocol/credentials';
import { tryParseJson } from '@/lib/protocol/json';
import { mediaTypeOf, PDF_TYPE } from '@/lib/protocol/media';
import { base64In, base64Of, bytesIn, textIn } from './base64';
import { readingsOf } from './escapes';
import { copiesOf, cutShort, finderOf, literal } from './finders';
import { either, hitsOf, runsOf, type Finder } from './hits';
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

/** Anything shorter that is not text is an id or a long word. */
const SHORTEST_FILE = 48;
const LONGEST_URL = 500;
/** Such as `user_v2_`, before the base64 that an id is made of. */
const ID_PREFIX = /^(?:[a-z\d]{1,12}[_-]){1,3}/;
const urlParts = runsOf(/[^/]/, 16);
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

const SAMPLED = 24;

/** A set that may forget. A `Set` hashes a whole text, which takes as long as a search of it, and this only a sample. */
class RecentTexts {
  readonly #byHash = new Map<number, string>();

  add(text: string): void {
    this.#byHash.set(hashOf(text), text);
  }

  has(text: string): boolean {
    return this.#byHash.get(hashOf(text)) === text;
  }
}

function hashOf(text: string): number {
  let hash = text.length;
  for (let at = text.length - 1, step = Math.ceil(text.length / SAMPLED); at >= 0; at -= step)
    hash = (Math.imul(hash, 31) + text.charCodeAt(at)) & 0x3fffffff;
  return hash;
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
  /** Texts that hold no match. Most come up again. */
  readonly #harmless = new RecentTexts();
  /** Those with no escapes and no base64. In the next pass they can hold nothing but copies of what this one finds. */
  readonly #plain = new RecentTexts();
  readonly #plainBefore?: RecentTexts;
  readonly #copies: Finder;
  /** Counts each reading of each text, and of what is wrapped in it. */
  #readings = 0;

  /** `ownKeys` are known to be keys, whatever they look like. */
  constructor(
    private readonly terms: readonly Term[],
    ownKeys: readonly string[],
    earlier?: TextRedactor,
  ) {
    this.#taken = earlier ? earlier.#taken : new Set();
    const found = [...(earlier?.matches.values() ?? [])].filter(({ placeholder }) => placeholder);
    this.#plainBefore = earlier && earlier.#plain;
    const copies: Finder[] = [];
    const keys = ownKeys.map((key) => key.trim()).filter(({ length }) => length >= SHORTEST_KEY);
    this.#searches = terms.map((term, index) => {
      const seen = found.filter((match) => match.term === index).map(({ value }) => value);
      const own = term.kind === 'keys' ? keys : [];
      const findCopies = (copies[index] = copiesOf(term, seen));
      return {
        find: either(finderOf(term, seen), findCopies, ...own.map(literal)),
        findCut: cutShort([...seen, ...own, ...(term.kind === 'text' ? [term.text.trim()] : [])]),
      };
    });
    this.#copies = either(...copies);
  }

  /** `name` is that of the field that holds the text. */
  redact(text: string, name = ''): string {
    const named = keysGivenTo(name, text).map(({ start, end, value }) => ({
      start,
      end,
      replacement: () => this.#placeholder(this.#termFor('keys'), value),
    }));
    if (named.length === 0 && this.#isHarmless(text) && !this.#mayBeCut(text)) return text;
    const readings = this.#readings;
    const spans = inOrder([...named, ...this.#spansIn(text)]);
    if (spans.length === 0) (this.#readings === readings + 1 ? this.#plain : this.#harmless).add(text);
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

  #isHarmless(text: string): boolean {
    if (this.#plainBefore?.has(text)) return this.#copies(text).length === 0;
    return this.#plain.has(text) || this.#harmless.has(text);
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
      this.#readings++;
      const found: Span[] = [];
      for (const { value, start } of base64In(text)) found.push(...this.#inBase64(value, start));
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
      if (found.length === 0) continue;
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
    const text = textIn(run);
    if (text) {
      const replacement = (): string => base64Of(this.redact(text));
      return this.#spansIn(text).length > 0 ? [{ ...span, replacement }] : [];
    }
    const prefix = ID_PREFIX.exec(run)?.[0].length;
    if (prefix && textIn(run.slice(prefix))) return this.#inBase64(run.slice(prefix), start + prefix);
    // The slashes may be those of a URL, and only one of its parts base64.
    const parts: Span[] = [];
    if (run.length < LONGEST_URL && run.includes('/'))
      for (const part of urlParts(run)) parts.push(...this.#inBase64(part.value, start + part.start));
    if (parts.length > 0 || run.length < SHORTEST_FILE) return parts;
    const isMedia = type === PDF_TYPE;
    const bytes = bytesIn(run);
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
