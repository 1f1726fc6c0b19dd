import { MAX_DEPTH, tooDeep } from '../limits';
import { CodeError } from './language';

/** How data starts, as prose seldom does: `{"`, `{key:`, `[{`, or an SDK object such as `Message(id=`. */
const OPENING = String.raw`\{\s*(?:["']|[\w$]+:[\s"'[{\d]|/[/*])|\[\s*(?:[{]|/[/*]|[A-Z]\w*\(\w+=)|\b[A-Z]\w{0,80}\(\s*\w+=`;
/** Lazy, since a greedy loop over millions of escapes would overflow the stack. */
const stringIn = (quote: string): string =>
  String.raw`${quote}[^\n]*?(?:\\\n[^\n]*?)*?(?<!\\)(?:\\\\)*${quote}`;
const TOKEN = String.raw`"""[^]*?"""|'''[^]*?'''|${stringIn('"')}|${stringIn("'")}|(?<!\\)\x60[^\x60\\]*(?:\\[^][^\x60\\]*)*\x60|(?://|#).*|/\*[^]*?(?:\*/|$)|[[\]{}()"']`;
const CLOSERS: Readonly<Record<string, string>> = { '{': '}', '[': ']', '(': ')' };

interface Extent {
  readonly start: number;
  readonly end: number;
  /** Why its brackets do not close. */
  readonly error?: CodeError;
  /** It is sound, but lies inside a value that is not. */
  readonly isPiece?: boolean;
  /** It is only the start or the end of a value, which may be too little to show what that was. */
  readonly isRemnant?: boolean;
  /** Where the text is cut off, the value without the item that was under way. */
  readonly wholePart?: string;
}

interface Bracket {
  readonly closer: string;
  /** The end of the last bracketed value inside it. */
  lastItemEnd?: number;
}

/** Finds where data lies in a text, such as a log or a message to a friend, in one pass. Parsers then read it. */
export function* extentsIn(text: string): Generator<Extent> {
  const opening = new RegExp(OPENING, 'g');
  let last: Extent = { start: 0, end: 0 };
  for (;;) {
    const match = opening.exec(text);
    const remnant = last.error ? undefined : remnantIn(text, last.end, match?.index ?? text.length);
    if (remnant) yield remnant;
    if (!match && /\n[{[]\s*$/.test(text.slice(last.end).slice(-9)))
      yield extentAt(text, text.trimEnd().length - 1);
    if (!match) return;
    last = extentAt(text, match.index);
    yield last.error ? last : withSurroundings(text, last);
    opening.lastIndex = last.end;
  }
}

const START_MISSING =
  'This is the inside of a larger value, whose start is missing or whose brackets do not match.';
/** How JSON ends, on a line where nothing has begun. */
const STRAY_END = /^[^\n{[]*["'\]}\d]\}\]*$/m;

/** Between values, the end of one that was never seen to start. */
function remnantIn(text: string, start: number, end: number): Extent | undefined {
  const between = text.slice(start, end);
  const match = STRAY_END.exec(between) ?? (start === 0 ? /^[\]}]+$/m.exec(between.slice(0, 9)) : null);
  if (!match) return undefined;
  const at = start + match.index;
  return { start: at, end: at + match[0].length, error: new CodeError(START_MISSING, at), isRemnant: true };
}

const AFTER_AN_ITEM = /(?<=(?:[\]}]|^)\s*,\s*)/y;
const AFTER_MESSAGES = /(?<=\bmessages["']?\s*:\s*)/y;
const AFTER_ASSIGNMENT = /(?<=\w = )/y;
const MORE_FOLLOWS = /\s*(?:,\s*)?[\]}]|\s*,\s*(?:\{|(["'])[^"'\n]*\1\s*:|[A-Z]\w*\(\w+=)/y;

function matchesAt(pattern: RegExp, text: string, offset: number): boolean {
  pattern.lastIndex = offset;
  return pattern.test(text);
}

/** A value between the commas and brackets of a larger one, whose start was not seen, is only a piece of it. */
function withSurroundings(text: string, extent: Extent): Extent {
  const { start, end } = extent;
  const isHistory = matchesAt(AFTER_MESSAGES, text, start);
  const isPiece = matchesAt(MORE_FOLLOWS, text, end) || matchesAt(AFTER_AN_ITEM, text, start);
  if (!isPiece || matchesAt(AFTER_ASSIGNMENT, text, start)) return extent;
  return {
    start,
    end,
    error: new CodeError(START_MISSING, start),
    isPiece,
    wholePart: isHistory ? text.slice(start, end) : undefined,
  };
}

function extentAt(text: string, start: number): Extent {
  const token = new RegExp(TOKEN, 'g');
  const open: Bracket[] = [];
  token.lastIndex = start;
  const broken = (reason: string, offset: number): Extent => {
    // What follows is the inside of the broken value, until a line starts at the margin again.
    const margin = /\n(?=\S)/g;
    margin.lastIndex = offset;
    return { start, end: margin.exec(text)?.index ?? text.length, error: new CodeError(reason, offset) };
  };
  const cutOff = (where: string, offset: number): Extent => ({
    ...broken(`The text is cut off: it ends ${where}.`, offset),
    isRemnant: true,
    wholePart: wholePartOf(text, start, open),
  });
  for (let match = token.exec(text); match; match = token.exec(text)) {
    const [found] = match;
    if (found.length > 1 || found === '#') continue;
    const closer = CLOSERS[found];
    if (closer) {
      if (open.push({ closer }) > MAX_DEPTH) throw tooDeep();
      continue;
    }
    if (found === '"' || found === "'") {
      return text.trimEnd().includes('\n', match.index)
        ? broken(
            'A string is not closed on its line. It may be cut off, or hold a raw line break.',
            match.index,
          )
        : cutOff('inside a string', match.index);
    }
    const expected = open.pop()?.closer;
    if (found !== expected)
      return broken(`Found \`${found}\` where \`${expected}\` should close what is open.`, match.index);
    const outer = open.at(-1);
    if (!outer) return { start, end: token.lastIndex };
    outer.lastItemEnd = token.lastIndex;
  }
  return cutOff(`before \`${open.at(-1)?.closer}\``, text.trimEnd().length);
}

/** Ends after a whole item of the outermost list, such as a message, so that no half of one passes for all of it. */
function wholePartOf(text: string, start: number, open: readonly Bracket[]): string | undefined {
  const filled = open.filter(({ lastItemEnd }) => lastItemEnd !== undefined);
  const last = filled.find(({ closer }) => closer === ']') ?? filled[0];
  if (!last) return undefined;
  const closers = open.slice(0, open.indexOf(last) + 1).map(({ closer }) => closer);
  return text.slice(start, last.lastItemEnd) + closers.reverse().join('');
}
