import type { RequestHeaders } from '@/lib/conversation/setup';
import { isSecretName, KEY_LOOK, type Keys } from '@/lib/protocol/credentials';
import {
  asObject,
  asString,
  isList,
  isObject,
  writtenLike,
  type Json,
  type JsonObject,
} from '@/lib/protocol/json';
import type { InputFile } from './importer';

interface Listener extends Pick<InputFile, 'note'> {
  /** Gets each credential that is removed by its name, so that it can be taken out of what quotes it too. */
  readonly onSecret?: (secret: string) => void;
}

/** The user's own data, where a property may well be called `password`, and a `token` that opens no account. */
const USER_DATA = new Set([
  'messages',
  'system',
  'tools',
  'tool_choice',
  'stop_sequences',
  'context_management',
  'compaction',
  'output_config',
  'output_format',
  'response_format',
  'metadata',
  'fallback_credit_token',
]);

function dropsAsSecret(name: string, value: Json | undefined, { note, onSecret }: Listener): boolean {
  if (!isSecretName(name)) return false;
  note(`Removed a credential: \`${name}\`.`);
  onSecret?.(asString(value).replace(/^(?:Bearer|Basic) +/i, ''));
  return true;
}

const headerName = (item: Json): string =>
  asString(
    isList(item) ? item.length === 2 && item[0] : asObject(item).value !== undefined && asObject(item).name,
  );

/** For what a log holds beside a message: nothing with the name or the look of a key or a cookie, at any depth. */
export function withoutSecrets(fields: JsonObject, file: Listener, spared?: ReadonlySet<string>): JsonObject {
  const clean = (value: Json, name: string): Json => {
    if (typeof value === 'string') {
      const cleaned = value.replace(KEY_LOOK, '');
      if (cleaned !== value) file.note(`Removed a credential from \`${name.slice(0, 40)}\`.`);
      return cleaned;
    }
    if (isList(value))
      return value
        .filter(
          (item) => !dropsAsSecret(headerName(item), isList(item) ? item[1] : asObject(item).value, file),
        )
        .map((item) => clean(item, name));
    return isObject(value) ? withoutSecrets(value, file) : value;
  };
  const kept: [string, Json | undefined][] = [];
  for (const [name, value] of Object.entries(fields)) {
    if (value == null || spared?.has(name)) kept.push([name, value]);
    else if (!dropsAsSecret(name, value, file)) kept.push([name, clean(value, name)]);
  }
  return writtenLike(fields, Object.fromEntries(kept));
}

/** Some clients log their keyword arguments, key included, as if they were the body. */
export function requestWithoutSecrets(body: JsonObject, file: Listener): JsonObject {
  return withoutSecrets(body, file, USER_DATA);
}

/** Headers in any recording's shape (a map, of strings or lists, or a list of pairs), by lower-case name. */
export function readHeaders(headers: Json | undefined, file: Listener): Map<string, string> {
  const pairs = isList(headers)
    ? headers.map((pair) => (isList(pair) ? pair : [asObject(pair).name, asObject(pair).value]))
    : Object.entries(asObject(headers));
  const read = new Map<string, string>();
  for (const [key, value] of pairs) {
    const name = asString(key).toLowerCase();
    const values = [read.get(name), ...(isList(value) ? value : [value])].map(asString).filter(Boolean);
    if (!dropsAsSecret(name, values.at(-1), file)) read.set(name, values.join(','));
  }
  return read;
}

/** The only request headers that are kept, and the keys among the rest. Without the version, the betas may be missing too. */
export function readRequestHeaders(
  sent: Json | undefined,
  { note }: Listener,
): { headers: RequestHeaders; keys: Keys } {
  const keys: string[] = [];
  const headers = readHeaders(sent, { note, onSecret: (secret) => keys.push(secret) });
  const version = headers.get('anthropic-version');
  const betas = (headers.get('anthropic-beta') ?? '')
    .split(',')
    .map((beta) => beta.trim())
    .filter(Boolean);
  return { headers: { ...((version || betas.length > 0) && { betas }), ...(version && { version }) }, keys };
}
