/** A text with some rounds of its escapes undone. */
export interface Reading {
  readonly text: string;
  /** Where a position lies in the text as it was written. */
  readonly sourceOf: (position: number) => number;
}

const BYTE = '%[89ab][\\da-f]';
/** Those of JSON and most languages, of URLs (a character of UTF-8 at a time) and of HTML, markdown's `\_`, and a terminal's colours. */
const ESCAPE = new RegExp(
  [
    String.raw`\\(?:u[\da-f]{4}|x[\da-f]{2}|["'/\\_bfnrt])`,
    String.raw`%(?:[0-7][\da-f]|[cd][\da-f]${BYTE}|e[\da-f](?:${BYTE}){2}|f[0-4](?:${BYTE}){3})`,
    String.raw`&(?:#\d{1,5}|#x[\da-f]{1,4}|amp|nbsp|quot|lt|gt);`,
    String.raw`\x1b\[[\d;]{0,20}[mK]`,
  ].join('|'),
  'gi',
);

const NAMED: Readonly<Record<string, string>> = {
  '\\b': '\b',
  '\\f': '\f',
  '\\n': '\n',
  '\\r': '\r',
  '\\t': '\t',
  '\\"': '"',
  "\\'": "'",
  '\\/': '/',
  '\\\\': '\\',
  '\\_': '_',
  '&amp;': '&',
  '&nbsp;': ' ',
  '&quot;': '"',
  '&lt;': '<',
  '&gt;': '>',
};

const utf8 = new TextDecoder();

function meaningOf(escape: string): string {
  const named = NAMED[escape];
  if (named) return named;
  if (escape.startsWith('\x1b')) return '';
  if (escape.startsWith('%'))
    return utf8.decode(Uint8Array.from(escape.slice(1).split('%'), (byte) => parseInt(byte, 16)));
  const [, hex, decimal] = /^(?:\\[ux]|&#x)(\w+)|^&#(\d+)/.exec(escape) ?? [];
  return (hex ?? decimal) ? String.fromCodePoint(hex ? parseInt(hex, 16) : Number(decimal)) : escape;
}

/** Each round halves a run of backslashes, so no real text comes near this. */
const MOST_ROUNDS = 16;

/** The text as written, and then after each round of unescaping. Nothing says which is meant, so all are searched. */
export function readingsOf(text: string): Reading[] {
  let last: Reading = { text, sourceOf: (position) => position };
  const readings = [last];
  while (readings.length <= MOST_ROUNDS) {
    const outer = last;
    const inner = outer.text.replace(ESCAPE, meaningOf);
    if (inner.length === outer.text.length) break;
    let positions: Uint32Array | undefined;
    last = {
      text: inner,
      sourceOf: (position) =>
        outer.sourceOf((positions ??= positionsIn(outer.text, inner.length))[position] ?? 0),
    };
    readings.push(last);
  }
  return readings;
}

/** For each position in the unescaped text, its end included, where the character before it ends in the escaped one. */
function positionsIn(escaped: string, length: number): Uint32Array {
  const positions = new Uint32Array(length + 1);
  let [from, to] = [0, 0];
  for (const { 0: escape, index } of escaped.matchAll(ESCAPE)) {
    while (from < index) positions[++to] = ++from;
    from += escape.length;
    positions.fill(from, to + 1, (to += meaningOf(escape).length) + 1);
  }
  while (to < length) positions[++to] = ++from;
  return positions;
}
