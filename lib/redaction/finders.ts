// Each finder says where one kind of value lies in plain text. Escapes and encodings are undone before it looks.
import { either, hitAt, hitsOf, NONE, onlyIf, type Finder } from './hits';
import { isMixed, keys } from './keys';
import { patternOf, type Term } from './terms';

const escaped = (text: string): string => text.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&');

/** `seen` holds the values that an earlier pass found for this term. */
export function finderOf(term: Term, seen: readonly string[]): Finder {
  switch (term.kind) {
    case 'keys':
      return keys;
    case 'emails':
      return emails;
    case 'paths':
      return userNames(seen);
    case 'images':
      return () => NONE;
    case 'text':
      return literal(term.text);
    case 'pattern': {
      const pattern = patternOf(term.text);
      const matches: Finder = (text) =>
        hitsOf(pattern, text, ({ 0: found, index }) => (found ? hitAt(index, found) : NONE));
      // A path such as /Users/tim or /opt/app+1/ can pass for a pattern, and is then meant as it stands.
      return either(matches, literal(term.text));
    }
  }
}

/** What may lie between a number's digits, as in `+1 (415) 555.0123`, or where a line was wrapped. */
const GROUPING = /[\s+.()\u2010-\u2015-]/g;

/** In any case and with any spacing. A long number is found however its digits are grouped. */
export function literal(written: string): Finder {
  const wanted = written.trim();
  const digits = wanted.replace(GROUPING, '');
  const isNumber = /^\d{9,}$/.test(digits);
  const spellings = [...new Set([wanted, wanted.normalize('NFC'), wanted.normalize('NFD')])].map((spelling) =>
    spelling.split(/\s+/).map(escaped).join('[\\s+]+'),
  );
  if (isNumber) spellings.push(digits.split('').join(`${GROUPING.source}{0,12}`));
  const pattern = new RegExp(spellings.join('|'), 'gi');
  return (text) =>
    hitsOf(pattern, text, ({ 0: found, index }) => ({
      ...hitAt(index, found),
      value: isNumber ? wanted : found.replace(/\s+/g, ' '),
    }));
}

const START = 8;
/** A shorter key with no digit may be a word, such as `postgres`, that is used in its own right. */
const LONGER_THAN_A_WORD = 12;
/** With more, to seek them all at once is slower than to look up each word. */
const FEW_STARTS = 50;

/** The key itself, and the password of a `user:password`, where neither could be a word. */
const telltalesOf = (key: string): string[] =>
  [key, key.slice(key.indexOf(':') + 1)].filter(
    (value) => isMixed(value) || (value === key && key.length >= LONGER_THAN_A_WORD),
  );

/** A value that only its surroundings gave away, such as a bearer token, wherever else it begins a word. */
export function copiesOf({ kind }: Term, seen: readonly string[]): Finder {
  const sought = kind === 'keys' ? seen.flatMap(telltalesOf) : kind === 'pattern' ? seen : [];
  const values = new Set(sought.filter(({ length }) => length >= START));
  if (values.size === 0) return () => NONE;
  const starts = new Set(Array.from(values, (value) => value.slice(0, START)));
  const lengths = [...new Set(Array.from(values, ({ length }) => length))];
  const wordStart = new RegExp(`(?<![A-Za-z\\d])(?=\\S{${START}})`, 'g');
  const hint = new RegExp(starts.size <= FEW_STARTS ? Array.from(starts, escaped).join('|') : '');
  return onlyIf(hint, (text) =>
    hitsOf(wordStart, text, ({ index }) =>
      starts.has(text.slice(index, index + START))
        ? lengths
            .map((length) => hitAt(index, text.slice(index, index + length)))
            .filter(({ value }) => values.has(value))
        : NONE,
    ),
  );
}

const LONGEST_CUT = 200;

/** The beginning of one of these values, at the end of a text that broke off. */
export function cutShort(values: readonly string[]): Finder {
  const starts = new Set(values.map((value) => value.slice(0, START)));
  return (text) => {
    const end = text.length - (text.endsWith('…') ? 1 : text.endsWith('...') ? 3 : 0);
    for (let start = Math.max(end - LONGEST_CUT, 0); start <= end - START; start++) {
      if (!starts.has(text.slice(start, start + START))) continue;
      const value = values.find((whole) => whole.startsWith(text.slice(start, end)));
      if (value) return [{ start, end, value }];
    }
    return NONE;
  };
}

/** Scripts that put spaces between words. In others, a sentence may run right up to an address. */
const LETTER = String.raw`\w\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}\p{M}`;
/** In JSON, a decorator at the start of a line is `\n@app.route`. */
const EMAIL = new RegExp(
  String.raw`@(?<!\\[nrt]@)(?<=((?:\b[DdOo]')?[${LETTER}][${LETTER}.+-]{0,63}|\p{L}{1,64})@)(?:[\p{L}\p{N}-]{1,63}\.){1,8}(?:[A-Za-z]{2,24}|\p{L}{2,24})`,
  'gu',
);

export const emails: Finder = (text) =>
  text.includes('@')
    ? hitsOf(EMAIL, text, ({ 0: domain, 1: name = '', index }) => hitAt(index - name.length, name + domain))
    : NONE;

const HOME = String.raw`(?:(?<![\w-])(?:Users|home|Documents and Settings)|(?::|/mnt/[a-z])[\\/]{1,8}(?:users|USERS))[\\/]{1,8}`;
const NAME = String.raw`[\p{L}\p{N}_](?:(?:[\p{L}\p{M}\p{N}_.@+-]|(?<=\b[DdOo])'){0,62}[\p{L}\p{M}\p{N}_])?(?:~\d)?`;
/** A name with spaces, as Windows allows, shows only where the path goes on after it. */
const MORE_WORDS = String.raw`(?:(?: \p{Lu}[\p{L}.'-]{0,30}){1,3}(?=[\\/"]|$)|(?: [\p{L}.'-]{1,30}){1,3}(?=\\[^\\"]))?`;
/** Claude Code names a project's folder after its path, with a hyphen for all but letters and digits. */
const FLATTENED_HOME = String.raw`(?:-Users|(?<![A-Za-z\d])(?:-var)?-home)-`;
const flattened = (name: string): string => name.replace(/[^A-Za-z\d]/g, '-');
const NOBODYS = /^(?:Shared|Public|Default|All Users)$/;

function userNames(seen: readonly string[]): Finder {
  const compound = seen.filter((name) => flattened(name).includes('-')).sort((a, b) => b.length - a.length);
  const byFlattened = new Map(compound.map((name) => [flattened(name), name]));
  const anyOf = (names: Iterable<string>): string =>
    Array.from(names, (name) => `${escaped(name)}(?![A-Za-z\\d])|`).join('');
  const spaced = compound.filter((name) => name.includes(' '));
  const pattern = new RegExp(
    `${HOME}(${anyOf(spaced)}${NAME}${MORE_WORDS})|${FLATTENED_HOME}(${anyOf(byFlattened.keys())}[A-Za-z\\d]+)|(?<![\\w/])~([a-z][\\w.-]{0,31})(?=/)`,
    'gu',
  );
  return (text) =>
    /users|home|Settings|~/i.test(text)
      ? hitsOf(pattern, text, ({ 0: found, 1: inPath, 2: flat, 3: afterTilde = '', index }) => {
          const name = inPath ?? flat ?? afterTilde;
          const hit = hitAt(index + found.length - name.length, name);
          return NOBODYS.test(name) ? NONE : { ...hit, value: byFlattened.get(flat ?? '') ?? name };
        })
      : NONE;
}
