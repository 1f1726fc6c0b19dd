import type { RequestHeaders } from '@/lib/conversation/setup';
import { asObject, asString, isList, isObject, type Json, type JsonObject } from '@/lib/protocol/json';
import type { Source } from './importer';

type Listener = Pick<Source, 'note'>;

const SECRET_NAME =
  /^(?:(?:proxy-)?authorization|(?:set-)?cookies?|password|.*(?:api[-_]?key|secret(?:_access_key)?|(?:auth|authorization|access|security|session)[-_]?token))$/i;

/** The user's own data, where a property may well be called `password`. */
const USER_DATA = new Set(['messages', 'system', 'tools', 'output_config', 'output_format', 'metadata']);

function dropsAsSecret(name: string, { note }: Listener): boolean {
  const secret = name.length < 100 && SECRET_NAME.test(name);
  if (secret) note(`Removed a credential: \`${name}\`.`);
  return secret;
}

const headerName = (item: Json): string =>
  asObject(item).value === undefined ? '' : asString(asObject(item).name);

/** For what a log holds beside a message: no field with the name of a key or a cookie, at any depth. */
export function withoutSecrets(
  fields: JsonObject,
  source: Listener,
  spared?: ReadonlySet<string>,
): JsonObject {
  const clean = (value: Json): Json => {
    if (isList(value)) return value.filter((item) => !dropsAsSecret(headerName(item), source)).map(clean);
    return isObject(value) ? withoutSecrets(value, source) : value;
  };
  return Object.fromEntries(
    Object.entries(fields).flatMap(([name, value]) => {
      if (value == null || spared?.has(name)) return [[name, value]];
      return dropsAsSecret(name, source) ? [] : [[name, clean(value)]];
    }),
  );
}

/** Some clients log their keyword arguments, key included, as if they were the body. */
export function requestWithoutSecrets(body: JsonObject, source: Listener): JsonObject {
  return withoutSecrets(body, source, USER_DATA);
}

/** Headers in any capture's shape (a map, of strings or lists, or a list of pairs), by lower-case name. */
export function readHeaders(headers: Json | undefined, source: Listener): Map<string, string> {
  const pairs = isList(headers)
    ? headers.map((pair) => (isList(pair) ? pair : [asObject(pair).name, asObject(pair).value]))
    : Object.entries(asObject(headers));
  const read = new Map<string, string>();
  for (const [key, value] of pairs) {
    const name = asString(key).toLowerCase();
    const values = [read.get(name), ...(isList(value) ? value : [value])].map(asString).filter(Boolean);
    if (!dropsAsSecret(name, source)) read.set(name, values.join(','));
  }
  return read;
}

/** The only request headers that are kept. Without the version, the capture may have left out the betas too. */
export function keptHeaders(headers: ReadonlyMap<string, string>): RequestHeaders {
  const version = headers.get('anthropic-version');
  const betas = (headers.get('anthropic-beta') ?? '')
    .split(',')
    .map((beta) => beta.trim())
    .filter(Boolean);
  return { ...((version || betas.length > 0) && { betas }), ...(version && { version }) };
}
