import { MAX_DEPTH, tooDeep } from '../limits';
import { CodeError } from './language';

/** How data starts, as prose seldom does: `{"`, `{key:`, `[{`, or an SDK object such as `Message(id=`. */
const OPENING = String.raw`\{\s*(?:["']|[\w$]+:[\s"'[{\d]|/[/*])|\[\s*(?:[{]|/[/*]|[A-Z]\w*\(\w+=)|\b[A-Z]\w{0,80}\(\s*\w+=`;
const TOKEN = String.raw`"""[^]*?"""|'''[^]*?'''|"[^"\\\n]*(?:\\[^][^"\\\n]*)*"|'[^'\\\n]*(?:\\[^][^'\\\n]*)*'|\x60[^\x60\\]*(?:\\[^][^\x60\\]*)*\x60|(?://|#).*|/\*[^]*?(?:\*/|$)|[[\]{}()"']`;
const CLOSERS: Readonly<Record<string, string>> = { '{': '}', '[': ']', '(': ')' };

interface Extent {
  readonly start: number;
  readonly end: number;
  /** Why its brackets do not close. */
  readonly error?: CodeError;
}

/** Finds where data lies in a text, such as a log or a message to a friend, in one pass. Parsers then read it. */
export function* extentsIn(text: string): Generator<Extent> {
  const opening = new RegExp(OPENING, 'g');
  for (let match = opening.exec(text); match; match = opening.exec(text)) {
    const extent = extentAt(text, match.index);
    yield extent;
    opening.lastIndex = extent.end;
  }
}

function extentAt(text: string, start: number): Extent {
  const token = new RegExp(TOKEN, 'g');
  const expected: string[] = [];
  token.lastIndex = start;
  const broken = (reason: string, offset: number): Extent => {
    // What follows is the inside of the broken value, until a line starts at the margin again.
    const margin = /\n(?=\S)/g;
    margin.lastIndex = offset;
    return { start, end: margin.exec(text)?.index ?? text.length, error: new CodeError(reason, offset) };
  };
  for (let match = token.exec(text); match; match = token.exec(text)) {
    const [found] = match;
    if (found.length > 1 || found === '#') continue;
    const closer = CLOSERS[found];
    if (closer) {
      if (expected.push(closer) > MAX_DEPTH) throw tooDeep();
    } else if (found === '"' || found === "'") {
      return broken(
        'A string is not closed on its line. The text may be cut off, or hold a raw line break.',
        match.index,
      );
    } else if (found !== expected.at(-1)) {
      return broken(
        `Found \`${found}\` where \`${expected.at(-1)}\` should close what is open.`,
        match.index,
      );
    } else if (expected.pop() && expected.length === 0) return { start, end: token.lastIndex };
  }
  return broken(`The text is cut off: it ends before \`${expected.at(-1)}\`.`, text.trimEnd().length);
}
