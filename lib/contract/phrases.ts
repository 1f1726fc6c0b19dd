import t from '@/lib/messages/en/findings';
import { isList, isObject, type Json } from '@/lib/protocol/json';
import type { SchemaMismatch } from '@/lib/protocol/schema';
import { dotted, type Path } from './path';
import type { RuleFinding } from './rule';

const LISTED = 5;

/** Names as code, a few at most. */
export function listed(names: readonly string[]): string {
  const shown = names.slice(0, LISTED).map((name) => `\`${name}\``);
  return shown.join(', ') + (names.length > LISTED ? t.andMore({ others: names.length - LISTED }) : '');
}

export function kindOfValue(value: Json | undefined): ValueKind | 'null' | 'missing' {
  if (value == null) return value === null ? 'null' : 'missing';
  if (isList(value)) return 'a list';
  if (isObject(value)) return 'an object';
  if (typeof value === 'string') return 'a string';
  return typeof value === 'boolean' ? 'a boolean' : 'a number';
}

export const describeKind = (kind: ReturnType<typeof kindOfValue>): string => t[`kind:${kind}`];

/** The API's path to a field names the kind of block or tool on the way: `messages.1.content.0.tool_use.id`. */
export const apiPath = (owner: Path, kind: Json | undefined, ...field: Path): string =>
  dotted([...owner, typeof kind === 'string' ? kind : 'custom', ...field]);

const API_TYPE_NAMES = {
  'a string': 'string',
  'a list': 'array',
  'an object': 'dictionary',
  'a boolean': 'boolean',
  'a number': 'number',
};

export type ValueKind = keyof typeof API_TYPE_NAMES;

/** A field that is absent or of the wrong type. `where` is its path as the API spells it. */
export function wrongKind(
  path: Path,
  value: Json | undefined,
  kind: ValueKind,
  where = dotted(path),
): RuleFinding {
  return {
    path: value === undefined && path.length > 1 ? path.slice(0, -1) : path,
    message: t.wrongKind({
      field: String(path.at(-1)),
      found: describeKind(kindOfValue(value)),
      wanted: describeKind(kind),
    }),
    apiError: `${where}: ${value === undefined ? 'Field required' : `Input should be a valid ${API_TYPE_NAMES[kind]}`}`,
  };
}

/** A name that fits the API's pattern and is not yet taken, to which it is added. */
export function claimName(name: string, illegal: RegExp, maxLength: number, taken: Set<string>): string {
  const unaccented = name.normalize('NFKD').replace(/\p{M}/gu, '');
  const base = unaccented.replace(illegal, '_').replace(/(?<!_)_+$/, '') || 'unnamed';
  let candidate = base.slice(0, maxLength);
  for (let copy = 2; taken.has(candidate); copy++) {
    candidate = `${base.slice(0, maxLength - `_${copy}`.length)}_${copy}`;
  }
  taken.add(candidate);
  return candidate;
}

/** Loopstep could not tell, which must not pass for "no problem". */
export const unchecked = (path: Path, message: string): RuleFinding => ({
  path,
  message,
  severity: 'warning',
  cause: t.noVerdict,
});

export const describeMismatch = ({ path, message }: SchemaMismatch): string =>
  path ? t.mismatchAt({ path, message }) : message;
