import { endOfString } from './json';

const [QUOTE, COMMA, BRACKET, BRACE] = [34, 44, 91, 123];

export const OPENS_CONTAINER = /^\s*[[{]/;

/** Counts the values in a text of JSON, up to just past `most`. The native parser could not be stopped there. */
export function holdsMoreValues(text: string, most: number): boolean {
  if (text.length <= most || !OPENS_CONTAINER.test(text)) return false;
  for (let at = 0, count = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    // Each value follows one of these. The code of a closing bracket is two above that of its opening one.
    const opens = (code === BRACKET || code === BRACE) && text.charCodeAt(at + 1) !== code + 2;
    if ((opens || code === COMMA) && ++count > most) return true;
    if (code === QUOTE) at = endOfString(text, at);
  }
  return false;
}
