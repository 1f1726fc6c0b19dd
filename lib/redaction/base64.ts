import { hitAt, runsOf, type Hit } from './hits';

const longWords = runsOf(/[\w+/-]/, 14);
const FULL_LINE = /[A-Za-z\d+/]{60,76}\r?\n/y;
const LAST_LINE = /[A-Za-z\d+/]*/y;

/** Whatever has the look of base64, in either alphabet, which ids and paths do too. */
export function base64In(text: string): Hit[] {
  const endOf = (pattern: RegExp, start: number): number => {
    pattern.lastIndex = start;
    return pattern.test(text) ? pattern.lastIndex : 0;
  };
  const runs: Hit[] = [];
  let end = 0;
  for (const word of longWords(text)) {
    if (word.start < end) continue;
    // A line at a time, since one pattern for a file of some megabytes overflows the engine's stack.
    end = word.start;
    while (word.value.length >= 60 && endOf(FULL_LINE, end)) end = FULL_LINE.lastIndex;
    end = end > word.start ? endOf(LAST_LINE, end) : word.end;
    if (text[end] === '=') end += text[end + 1] === '=' ? 2 : 1;
    runs.push(end === word.end ? word : hitAt(word.start, text.slice(word.start, end)));
  }
  return runs;
}

const DIGITS = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/';
const VALUES = Int8Array.from({ length: 128 }, (_, code) =>
  DIGITS.indexOf(String.fromCharCode(code).replace('-', '+').replace('_', '/')),
);

/** False at the first byte that no text has there. For an id or a path, that is a few digits in. */
function mayBeText(run: string): boolean {
  for (let at = 0, bits = 0, count = 0, last = 0; at < run.length; at++) {
    const value = VALUES[run.charCodeAt(at)] ?? -1;
    if (value < 0) continue;
    bits = (bits << 6) | value;
    if ((count += 6) < 8) continue;
    const byte = (bits >> (count -= 8)) & 0xff;
    const isControl = byte === 0x7f || (byte < 0x20 && byte !== 9 && byte !== 10 && byte !== 13);
    const continues = byte >> 6 === 2;
    if (isControl || (continues ? last < 0x80 : last >= 0xc0)) return false;
    last = byte;
  }
  return true;
}

/** A character for each byte. */
export function bytesIn(run: string): string {
  const plain = run.replace(/[\s=]/g, '').replaceAll('-', '+').replaceAll('_', '/');
  return atob(plain.length % 4 === 1 ? plain.slice(0, -1) : plain);
}

const utf8 = new TextDecoder();

export function textIn(run: string): string | undefined {
  if (!mayBeText(run)) return undefined;
  const text = utf8.decode(Uint8Array.from(bytesIn(run), (byte) => byte.charCodeAt(0)));
  return text.includes('\ufffd') ? undefined : text;
}

export const base64Of = (text: string): string =>
  btoa(Array.from(new TextEncoder().encode(text), (byte) => String.fromCharCode(byte)).join(''));
