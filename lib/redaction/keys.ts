// What looks like a key, to one who shares. This casts wider than `KEY_LOOK`, which also changes what is imported: here
// a false match costs a placeholder in a copy, and a miss costs a secret.
import { isSecretName, KEY_LOOK, MARKED_KEYS } from '@/lib/protocol/credentials';
import { groupBy } from '@/lib/util/group';
import { either, hitAt, hitsOf, NONE, onlyIf, runsOf, type Finder, type Hit } from './hits';

/** On a word of some megabytes `x{20,}` overflows the engine's stack, and `x{20}x*` does not. */
const anyOf = (...patterns: RegExp[]): string =>
  patterns.map(({ source }) => source.replace(/(\[[^\]]+\]|\\w)\{(\d+),\}/g, '$1{$2}$1*')).join('|');

/** A part of whatever `KEY_LOOK` finds. It has no lookbehind, so it passes over a text five times as fast. */
const KEY_HINT = new RegExp(anyOf(...MARKED_KEYS, /sk-|-----BEGIN|earer |:\/\/|[?&][\w-]{3,12}=/));

const MORE_MARKS = anyOf(
  /(?:do[opr]_v1|shp(?:at|ss|ca|pa)|dckr_pat|lin_api|ntn|sbp|r8|figd|sntry[su]|gl(?:rt|dt|ptt|cbt|sa|c))[-_][\w-]{24,}/,
  /(?:xapp-\d-|GOCSPX-|ATATT3|AGE-SECRET-KEY-1|hv[bs]\.|PMAK-|tvly-|tskey-)[\w=-]{24,}/,
  /SG\.[\w-]{20,}\.[\w-]{20,}|dapi[\da-f]{32}/,
);

/** In each, the key is the one group, and the match ends with it. */
const BY_SURROUNDINGS = [
  new RegExp(String.raw`\b(${MORE_MARKS})`),
  /:AA(?<=\d{8}:AA)([\w-]{30,})/,
  // A file's first lines, as a tool shows them with their numbers.
  /(-----BEGIN [A-Z ]{0,20}PRIVATE KEY[A-Z ]{0,10}-----(?:\s+\d+[→\t:|] ?[A-Za-z\d+/=]{16,})+)/,
  // A password that holds a slash or an at sign, and a token in the place of a user's name.
  /:\/\/([\w.%+-]{0,64}:(?!\d+[/?#])[^\s"'\\,<>]{1,128}|[\w-]{20,})(?=@[\w[])/,
  /(?:hooks\.slack\.com\/\w+|discord(?:app)?\.com\/api\/webhooks)\/([\w/-]{20,})/,
  /[?&](?:sig|[\w-]{0,10}Signature)=([\w%+/=-]{16,})/,
  /\bcurl\b(?:[^\n|]|\\\n){0,1000}?\s(?:-[A-Za-z]{0,4}[uU] ?|--(?:proxy-)?user[ =])["']?([^\s"'\\:$]*:(?!\$)[^\s"'\\]*)/,
  /\b(?:(?:mysql\w*|mariadb)\b.{0,200}? -p|sshpass -p ?|(?:docker|podman|az) login\b.{0,200}? -p |redis-cli\b.{0,200}? -a )["']?([^\s"'\\$][^\s"'\\]*)/,
  /\bmachine\s+\S+\s+login\s+\S+\s+password\s+([^\s"\\]+)/,
].map((pattern) => new RegExp(anyOf(pattern), 'g'));

/** `=`, `:`, `:=` and `=>`, after a quote, an index, bold type or a type's name. */
const OPERATOR = String.raw`(?:: ?[A-Za-z]{1,12}(?= =)|["'\x60\]*]{0,2})[ \t]*(?::=|=>|[:=])(?:\*\*)?[ \t]*`;
/** The `value` that follows a `name`, in JSON or YAML. */
const PAIRED = String.raw`["']?,?\s{1,40}["']?value["']?: ?|","value":`;
/** As a flag's or a setting's argument, or in a sentence. */
const IN_WORDS = String.raw` is:? |(?<=(?:--|_)[\w-]{1,60}) `;
/** It starts at the name's last word, which is far quicker to seek, and looks back for the rest. */
const GIVEN = new RegExp(
  String.raw`(?:key(?:_base)?|token|secret|pass(?:word|wd|phrase)?|pwd|auth(?:orization)?|cookie|credentials?)(?<=((?:API )?\w[\w-]{0,59}))(?:${PAIRED}|${OPERATOR}|>|(${IN_WORDS}))(?=(["'\x60]?)[^\n]{4})`,
  'gi',
);

const PASSWORD = /pass(?:word|wd|phrase)$|pwd$/i;
const SECRET = /(?:api |secret_?|private_?|access_?|account_?)key(?:_base)?$|[a-z\d]_pass$/i;
const MAYBE_SECRET = /(?:key|token|credentials?)$/i;
const NO_SECRET =
  /(?:public|pub|cache|idempotency|primary|foreign|partition|sort|page|next|continuation)[-_]?(?:key|token)$/i;

/** A variable, or a blank to fill in. */
const BLANK = /^(?:\$(?:[{(]|[A-Z_]+\b)|<.*>|\{.*\}|%\w+%|\*{3})/;
/** A path, an address, or code that says where the secret comes from. */
const REFERENCE = /^(?:\$|[~.]?\/[a-z]+(?:\/|$)|[A-Za-z_]+\.[A-Za-z_]+\b|\w+:\/\/|[\w.]+[([])/;
const SCHEME = /^(?:Basic|Bearer|Token|Api-?Key|Key|Bot|SSWS|OAuth|Negotiate|NTLM) +/i;
const WORD = /^[^\s"'`\\,;&<>(){}[\]]*/;
/** Or the next setting of a URL or a connection string. */
const END_OF_PASSWORD = /(?:[\s"'`\\<]|&\w+=|;[\w ]+=).*/s;
const END_OF_COOKIES = /(?:\\[nr]|cookie: ).*/is;
const COOKIE = /=([^\s;"'\\]{8,})/g;

export const isMixed = (value: string): boolean =>
  (/\d/.test(value) && /[A-Za-z]/.test(value)) ||
  (value.length >= 20 && value.split(/[a-z][A-Z]/).length > 5);
const isRandom = (value: string): boolean =>
  value.length >= 20 && (value.match(/[A-Za-z\d+/]{16,}/g) ?? []).some(isMixed);

/** It spares nearly every field the tests below. */
const MAY_NAME_ONE = /(?:key|base|token|secret|pass|word|wd|phrase|auth|ation|cookies?|credentials?)$/i;

/** The keys at the start of a text that is given to this name. `isWhole` says that the value ends with the text. */
export function keysGivenTo(name: string, text: string, isWhole = true): Hit[] {
  if (!MAY_NAME_ONE.test(name)) return NONE;
  if (/cookies?$/i.test(name) && text.includes('=')) return cookiesIn(text);
  const start = SCHEME.exec(text)?.[0].length ?? 0;
  const rest = text.slice(start);
  // A password may be any text, but `pwd` is as often a folder.
  const mayRefer = !isWhole || !/pass(?:word|wd|phrase)$/i.test(name);
  if (BLANK.test(rest) || (mayRefer && REFERENCE.test(rest))) return NONE;
  if (PASSWORD.test(name)) return passwordIn(name, text, isWhole);
  const value = (WORD.exec(rest)?.[0] ?? '').replace(/\.$/, '');
  const isKey =
    isSecretName(name) || SECRET.test(name)
      ? value.length >= 8 && (isMixed(value) || (start > 0 && /[a-z][A-Z]/.test(value)))
      : MAYBE_SECRET.test(name) && !NO_SECRET.test(name) && isRandom(value);
  return isKey ? [hitAt(start, value)] : NONE;
}

const cookiesIn: Finder = (text) =>
  hitsOf(COOKIE, text.replace(END_OF_COOKIES, ''), ({ 1: value = '', index }) =>
    isMixed(value) ? hitAt(index + 1, value) : NONE,
  );

function passwordIn(name: string, text: string, isWhole: boolean): Hit[] {
  const value = isWhole ? text : text.replace(END_OF_PASSWORD, '').replace(/(?<![.,;)}\]])[.,;)}\]]+$/, '');
  // Without quotes, a word may be a type or a variable.
  const isLiteral = isWhole || isMixed(value) || name === name.toUpperCase();
  return isLiteral && value.length >= 6 && !value.includes('\n') ? [hitAt(0, value)] : NONE;
}

const LONGEST_VALUE = 4096;
/** No value holds more names of secrets than this. Otherwise each name of `key=key=…` would be given the whole line. */
const MOST_NAMES_IN_VALUE = 8;

/** A line of cookies may hold any number of other names, so those are taken apart. */
const given: Finder = (text) => {
  const matches = hitsOf(GIVEN, text, (match) => [match]);
  if (matches.length === 0) return NONE;
  return [...groupBy(matches, ({ 1: name = '' }) => /cookie$/i.test(name)).values()].flatMap((group) =>
    group.flatMap((match, at) => givenAt(match, group[at + 1 + MOST_NAMES_IN_VALUE]?.index)),
  );
};

function givenAt(match: RegExpExecArray, limit = Infinity): Hit[] {
  const { 0: found, 1: name = '', 2: inWords, 3: quote = '', index, input } = match;
  const from = index + found.length + quote.length;
  const [rest = ''] = input.slice(from, Math.min(from + LONGEST_VALUE, limit)).split('\n', 1);
  const end = quote ? rest.indexOf(quote) : -1;
  const hits =
    end < 0
      ? keysGivenTo(name, rest, false)
      : keysGivenTo(name, rest.slice(0, end).replace(/(?<!\\)\\+$/, ''));
  return hits
    .filter(({ value }) => !inWords || end >= 0 || isMixed(value))
    .map(({ start, value }) => hitAt(from + start, value));
}

// Each pattern above takes as long to pass over a text as it took to parse, and few texts hold a key. So they are tried
// only where one of these two hints is.

/** A key with a mark of its own is one long word, and it is quicker to find those first. */
const longWords = runsOf(/[\w.=-]/, 19);
const MARK = new RegExp(`${anyOf(...MARKED_KEYS, /sk-|^AA/)}|${MORE_MARKS}`);
/** Any other has one of these in it or before it. */
const SURROUNDING = /:\/\/|-----B|earer |[?&][\w-]{3,19}=|\/webhooks|\.slack\.|curl\b| -[pa]|machine\s/;

const mayHoldKey = (text: string): boolean =>
  SURROUNDING.test(text) || longWords(text).some(({ value }) => MARK.test(value));

const LOOK = new RegExp(anyOf(KEY_LOOK), 'g');
const byLook: Finder = (text) =>
  hitsOf(LOOK, text, ({ 0: found, index }) => hitAt(index, found.replace(/[@.]$/, '')));

const bySurroundings = BY_SURROUNDINGS.map(
  (pattern): Finder =>
    (text) =>
      hitsOf(pattern, text, ({ 0: found, 1: key = '', index }) =>
        hitAt(index + found.length - key.length, key),
      ),
);

export const keys: Finder = either(
  onlyIf({ test: mayHoldKey }, either(onlyIf(KEY_HINT, byLook), ...bySurroundings)),
  given,
);
