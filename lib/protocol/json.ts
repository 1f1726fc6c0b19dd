/** JSON as Loopstep holds it: an integer beyond 2^53 is a `bigint`, so that ids survive. */
export type Json = null | boolean | number | bigint | string | readonly Json[] | JsonObject;

export interface JsonObject {
  readonly [key: string]: Json | undefined;
}

const NO_ITEMS: readonly Json[] = [];
const NO_FIELDS: JsonObject = {};

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function isList(value: unknown): value is readonly Json[] {
  return Array.isArray(value);
}

// Traces hold invalid data, and it is kept. These read a value that may be of any type.
export const asObject = (value: unknown): JsonObject => (isObject(value) ? value : NO_FIELDS);
export const asList = (value: unknown): readonly Json[] => (isList(value) ? value : NO_ITEMS);
export const asString = (value: unknown): string => (typeof value === 'string' ? value : '');
export const asNumber = (value: unknown): number => (typeof value === 'number' ? value : 0);

const MAY_HOLD_LARGE_INTEGER = /(?:^|[:,[])\s*-?\d{16}/;
/** Lazy, since a greedy loop over millions of escapes would overflow the stack. */
const STRING_OR_NUMBER = /".*?(?<!\\)(?:\\\\)*"|-?\d[\d.eE+-]*/gs;
const LONG_INTEGER = /^-?[1-9]\d{15,}$/;

// Large integers cross the native codec as strings behind a tag that no input can guess.
const TAG = `bigint-${Math.random().toString(36).slice(2)}:`;
const TAGGED_INTEGER = new RegExp(`"${TAG}(-?\\d+)"`, 'g');

/** Throws the native parser's `SyntaxError`. */
export function parseJson(text: string): Json {
  const value = JSON.parse(text) as Json;
  if (!holdsRoundedInteger(value) || !MAY_HOLD_LARGE_INTEGER.test(text)) return value;
  const tagged = text.replace(STRING_OR_NUMBER, (token) =>
    LONG_INTEGER.test(token) && !Number.isSafeInteger(Number(token)) ? `"${TAG}${token}"` : token,
  );
  return JSON.parse(tagged, (_key, item: Json) =>
    typeof item === 'string' && item.startsWith(TAG) ? BigInt(item.slice(TAG.length)) : item,
  ) as Json;
}

/** Walking the parsed value is far quicker than scanning its text, most of which is strings. */
function holdsRoundedInteger(root: Json): boolean {
  const pending: (Json | undefined)[] = [root];
  while (pending.length > 0) {
    const value = pending.pop();
    if (typeof value === 'number' && Math.abs(value) > Number.MAX_SAFE_INTEGER) return true;
    if (isList(value)) for (const item of value) pending.push(item);
    else if (isObject(value)) for (const key in value) pending.push(value[key]);
  }
  return false;
}

export function tryParseJson(text: string): Json | undefined {
  try {
    return parseJson(text);
  } catch {
    return undefined;
  }
}

export function stringifyJson(value: unknown, indent?: number): string {
  try {
    return JSON.stringify(value ?? null, null, indent);
  } catch {
    // The native call refuses a bigint. A replacer is several times slower, so it is the second try.
    const tag = (_key: string, item: unknown): unknown => (typeof item === 'bigint' ? TAG + item : item);
    return JSON.stringify(value, tag, indent).replace(TAGGED_INTEGER, '$1');
  }
}

/** A string as it is, and anything else as JSON. */
export function textOrJson(value: Json | undefined, indent?: number): string {
  return typeof value === 'string' ? value : stringifyJson(value, indent);
}

/** Equal in content, whatever the order of keys. */
export function sameJson(left: unknown, right: unknown): boolean {
  if (left === right) return true;
  if (isList(left)) {
    return isList(right) && left.length === right.length && left.every((item, i) => sameJson(item, right[i]));
  }
  if (!isObject(left) || !isObject(right)) return false;
  for (const key in left) if (!sameJson(left[key], right[key])) return false;
  for (const key in right) if (right[key] !== undefined && !Object.hasOwn(left, key)) return false;
  return true;
}

/** A copy with these fields set in place, and those given as `undefined` removed. */
export function withFields(object: JsonObject, fields: JsonObject): JsonObject {
  return Object.fromEntries(
    Object.entries({ ...object, ...fields }).filter(([, item]) => item !== undefined),
  );
}
