import { asObject, asString, isList, isObject, type Json, type JsonObject } from './json';

/** MCP tokens by server URL, so that a trace cannot borrow one by reusing a server's name. */
export type McpTokens = Readonly<Record<string, string>>;

function mapMcpServers(params: JsonObject, change: (server: JsonObject) => Json): JsonObject {
  const servers = params.mcp_servers;
  if (!isList(servers)) return params;
  return { ...params, mcp_servers: servers.map((server) => (isObject(server) ? change(server) : server)) };
}

/** Splits a request's `authorization_token`s from it: they are keys, and are never stored. */
export function takeMcpTokens(params: JsonObject): { params: JsonObject; tokens: McpTokens } {
  const found: [string, string][] = [];
  const stripped = mapMcpServers(params, (server) => {
    const { authorization_token: token, ...rest } = server;
    if (typeof token !== 'string') return server;
    found.push([asString(server.url), token]);
    return rest;
  });
  return { params: found.length > 0 ? stripped : params, tokens: Object.fromEntries(found) };
}

export function withMcpTokens(body: JsonObject, tokens: McpTokens): JsonObject {
  return mapMcpServers(body, (server) => {
    const token = asString(asObject(tokens)[asString(server.url)]);
    return token ? { ...server, authorization_token: token } : server;
  });
}

/** The name as a key, which may have lost a quote or its colon. */
const TOKEN_KEY = [
  String.raw`(?:"authorization_token"|'authorization_token'|\bauthorization_token["']?)\s*[:=]`,
  String.raw`["']authorization_token\s*[:=](?=\s*["'])`,
  String.raw`"(?<=[{,]\s*")authorization_token"(?=[ \t]*["'\w])`,
].join('|');
const TOKEN_VALUE = String.raw`(?:(?<=["'])[^"'\n,{}\]]*|[^"'\s,{}\]]*)`;
/** Passed over whole, since a description may speak of the field. */
const OTHER_STRING = String.raw`"(?:[^"\\\n]|\\.)*"?|'(?<=[:,[]\s*')[^'\n]*'`;
const TOKEN_OR_STRING = new RegExp(String.raw`((?:${TOKEN_KEY})\s*["']?)${TOKEN_VALUE}|${OTHER_STRING}`, 'g');

/** For editor text that is stored before it parses. */
export function blankMcpTokens(text: string): string {
  return text.replace(TOKEN_OR_STRING, (found, key?: string) => key ?? found);
}

/** The keys and tokens that went out with a request. */
export type Keys = readonly (string | undefined)[];

/** Checked beforehand, since the error that `Headers` throws quotes the value. */
export const fitsHeader = (value: string): boolean => /^[\t -~\xa0-\xff]*$/.test(value);

/** The keys of other services, which begin with a mark of their own. */
export const MARKED_KEYS = [
  /[rs]k_(?:live|test)_\w{16,}|whsec_\w{24,}/,
  /gh[oprsu]_\w{30,}|github_pat_\w{30,}|glpat-[\w-]{20,}/,
  /(?:npm|hf|gsk|xai|pplx)[-_][A-Za-z\d]{30,}|pypi-AgE[\w-]{30,}/,
  /xox[abeprs]-[\w-]{20,}/,
  /A[KS]IA[A-Z\d]{16}\b/,
  /AIza[\w-]{35}|ya29\.[\w-]{30,}/,
  /eyJ[\w-]{8,500}\.eyJ[\w-]{8,}\.[\w-]*/,
];

/** A key by its look: an API key, a private key, a bearer token that is not just a word, or the password or key in a URL. */
export const KEY_LOOK = new RegExp(
  [
    new RegExp(
      String.raw`(?:(?<![A-Za-z\d])|(?<=\\[nrt]))(?:sk-[\w-]{20,}|${MARKED_KEYS.map(({ source }) => source).join('|')})`,
    ),
    /sk-ant-(?=[\w-]{0,40}\d)[\w-]{12,}/,
    /-----BEGIN [A-Z ]{0,20}PRIVATE KEY[A-Z ]{0,10}-----(?:[^]{0,8000}?-----END [A-Z ]{0,40}-----|[\w+/=\s]*)/,
    /(?<=\b[Bb]earer )(?![A-Za-z][a-z]{0,14}\.?(?![\w.~+/=-]))[\w.~+/=-]+/,
    /(?<=:\/\/)[^\s/:@"\\]*:[^\s/@"\\]+@/,
    /(?<=[?&](?:[Aa]pi[-_]?[Kk]ey|API[-_]?KEY|[Kk]ey|(?:access_)?[Tt]oken)=)(?!\[key\])[^\s&#"'\\]+/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'g',
);

const SECRET_NAME =
  /^(?:(?:proxy-)?authorization|(?:set-)?cookies?|token|(?:.*[-_])?(?:auth|password)|.*(?:api[-_]?key|secret(?:_access_key)?|(?:api|auth|authorization|access|bearer|refresh|security|session)[-_]?token))$/i;
const SECRET_VARIABLE = /^[A-Z_]+_(?:TOKEN|KEY)$/;

/** Whether a field, a header or a variable of this name holds a credential. */
export const isSecretName = (name: string): boolean =>
  name.length < 100 && (SECRET_NAME.test(name) || SECRET_VARIABLE.test(name));

const MARK = '[key]';
/** Anything shorter is a placeholder. */
export const SHORTEST_KEY = 8;
/** A shorter key may be a word, such as `anything`, that a conversation uses in its own right. */
const LONG_KEY = 20;

/** For errors, since some gateways quote what they refuse. `onKey` hears of each key that is replaced. */
export function withoutKeys<Value>(value: Value, keys: Keys, onKey?: (key: string) => void): Value {
  return replaced(value, [...spellingsOf(keys, SHORTEST_KEY), KEY_LOOK.source], onKey);
}

/** For what a user, a tool or a model said, which is changed only where it is certain to hold a key. */
export function withoutLongKeys<Value>(value: Value, keys: Keys): Value {
  return replaced(value, spellingsOf(keys, LONG_KEY));
}

/** For text that may have broken off in the middle of a key. */
export function withoutCutKey(text: string, keys: Keys): string {
  for (const key of keys) {
    if (!key || key.length < LONG_KEY) continue;
    const start = text.lastIndexOf(key.slice(0, SHORTEST_KEY));
    if (start >= 0 && key.startsWith(text.slice(start))) return text.slice(0, start) + MARK;
  }
  return text;
}

/** A pattern for each key, whose punctuation JSON or a URL may have escaped. The longest comes first. */
function spellingsOf(keys: Keys, shortest: number): string[] {
  const spellings = (character: string): string => {
    const code = character.charCodeAt(0).toString(16).padStart(4, '0');
    const hex = code.replace(/[a-f]/g, (digit) => `[${digit}${digit.toUpperCase()}]`);
    return `(?:\\\\{0,3}\\u${code}|\\\\{1,2}u${hex}|%${hex.slice(2)})`;
  };
  return keys
    .flatMap((key) => (key && key.length >= shortest ? key : []))
    .sort((a, b) => b.length - a.length)
    .map((key) => key.replace(/[^\w-]/g, spellings));
}

/** Replaces in every string at any depth. What holds no key stays the same object. */
function replaced<Value>(root: Value, patterns: readonly string[], onKey?: (key: string) => void): Value {
  if (patterns.length === 0) return root;
  const pattern = new RegExp(patterns.join('|'), 'g');
  const mark = (key: string): string => {
    onKey?.(key);
    return MARK;
  };
  const clean = (value: unknown): unknown => {
    if (typeof value === 'string') return value.replace(pattern, mark);
    if (isList(value)) {
      const items = value.map(clean);
      return items.every((item, index) => item === value[index]) ? value : items;
    }
    if (!isObject(value)) return value;
    const fields = Object.entries(value);
    const cleaned = clean(fields) as typeof fields;
    return cleaned === fields ? value : Object.fromEntries(cleaned);
  };
  return clean(root) as Value;
}
