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

export type Container = readonly Json[] | JsonObject;

/**
 * What JavaScript loses of a text: it sorts keys such as "310" and "27", and rounds or shortens decimals. This is
 * kept beside the few containers that it concerns, so that all other code sees plain objects and numbers.
 */
interface Notation {
  keys?: readonly string[];
  /** By key or index, numbers as they were written. */
  digits?: Map<string, string>;
}

const notations = new WeakMap<object, Notation>();
let hasNotations = false;

/** Most inputs have none at all, and comparing a log's histories asks of every object. */
const knownNotationOf = (container: object): Notation | undefined =>
  hasNotations ? notations.get(container) : undefined;

function notationOf(container: object): Notation {
  const known = notations.get(container);
  if (known) return known;
  const notation: Notation = {};
  notations.set(container, notation);
  hasNotations = true;
  // The native writer calls this, so it needs no replacer, which would slow every other value.
  if (!Object.hasOwn(container, 'toJSON')) Object.defineProperty(container, 'toJSON', { value: asWritten });
  return notation;
}

const memberOf = (container: unknown, key: string): Json | undefined =>
  typeof container === 'object' && container !== null && Object.hasOwn(container, key)
    ? (container as JsonObject)[key]
    : undefined;
const startsWithDigit = (key: string): boolean => key.charCodeAt(0) <= 57 && key.charCodeAt(0) >= 48;
const JSON_NUMBER = /^-?(?:0|[1-9]\d*)(?:\.\d+)?(?:e[-+]?\d+)?$/i;

/** Records how a member was written, if it is a number that JavaScript would write otherwise. */
export function keepDigits(container: Container, key: string, text: string): void {
  const value = memberOf(container, key);
  if (typeof value !== 'number' || String(value) === text) return;
  if (JSON_NUMBER.test(text) && Number(text) === value)
    (notationOf(container).digits ??= new Map()).set(key, text);
}

function keepOrder(object: JsonObject, keys: readonly string[]): void {
  if (Object.keys(object).some((key, index) => key !== keys[index])) notationOf(object).keys = keys;
}

/** An object that keeps the order of these fields, less those that are `undefined`. */
export function objectOf(fields: readonly (readonly [string, Json | undefined])[]): JsonObject {
  const present = fields.filter(([, value]) => value !== undefined);
  const object: JsonObject = Object.fromEntries(present);
  const keys = present.map(([key]) => key);
  if (keys.some(startsWithDigit)) keepOrder(object, keys);
  return object;
}

/** Listing the keys of an object that has very many takes as long as sorting them, so it is done once. */
const MANY_KEYS = 1000;
const manyKeys = new WeakMap<object, readonly string[]>();

/** In the order in which they were written. */
export function keysOf(object: JsonObject): readonly string[] {
  const known = manyKeys.get(object);
  if (known) return known;
  const written = knownNotationOf(object)?.keys?.filter((key) => Object.hasOwn(object, key));
  const keys = written ? [...new Set([...written, ...Object.keys(object)])] : Object.keys(object);
  if (keys.length > MANY_KEYS) manyKeys.set(object, keys);
  return keys;
}

/** A number as it was written, where that differs from how JavaScript writes it. */
export function digitsAt(container: Container, key: string | number): string | undefined {
  const text = knownNotationOf(container)?.digits?.get(String(key));
  return text !== undefined && Number(text) === memberOf(container, String(key)) ? text : undefined;
}

/** Has a changed copy written as its original is, as far as they agree. */
export function writtenLike<Copy extends Container>(original: object, copy: Copy): Copy {
  const notation = notations.get(original);
  if (notation) Object.assign(notationOf(copy), notation);
  return copy;
}

/** Notations cross to a worker or into the database in the same structured clone as the value that they are of. */
type Notations = ReadonlyMap<object, Notation>;

function notationsIn(root: unknown): Notations | undefined {
  const found = new Map<object, Notation>();
  const pending = hasNotations ? [root] : [];
  while (pending.length > 0) {
    const value = pending.pop();
    if (typeof value !== 'object' || value === null) continue;
    const notation = notations.get(value);
    if (notation) found.set(value, notation);
    for (const item of Object.values(value)) pending.push(item);
  }
  return found.size > 0 ? found : undefined;
}

/** A value as it is sent or stored. */
export type Packed<Value> = Value & { readonly notations?: Notations };

export function pack<Value extends object>(value: Value): Packed<Value> {
  const found = notationsIn(value);
  return found ? { ...value, notations: found } : value;
}

export function unpack<Value extends object>({ notations: found, ...value }: Packed<Value>): Value {
  for (const [container, notation] of found ?? []) Object.assign(notationOf(container), notation);
  return value as Value;
}

/** Throws the native parser's `SyntaxError`. */
export function parseJson(text: string): Json {
  const value = JSON.parse(text) as Json;
  const risk = riskIn(value, DEPTH_WALKED);
  const isLossy = risk === SHOWS_LOSS || (risk === HOLDS_NUMBER && mayHoldLostDigits(text));
  return isLossy ? restore(value, text) : value;
}

const [SAFE, HOLDS_NUMBER, SHOWS_LOSS] = [0, 1, 2];
/** What lies deeper is left to `restore`, which needs no stack. */
const DEPTH_WALKED = 500;

/** A loss shows where an integer may have been rounded, or keys sorted. A walk is far quicker than a scan of the text. */
function riskIn(value: Json | undefined, levels: number): number {
  if (typeof value === 'number') return Math.abs(value) > Number.MAX_SAFE_INTEGER ? SHOWS_LOSS : HOLDS_NUMBER;
  if (typeof value !== 'object' || value === null) return SAFE;
  if (levels === 0) return SHOWS_LOSS;
  let risk = SAFE;
  if (isList(value))
    for (let i = 0; i < value.length; i++) risk = Math.max(risk, riskIn(value[i], levels - 1));
  else {
    for (const key in value) {
      if (startsWithDigit(key)) return SHOWS_LOSS;
      const member = value[key];
      if (typeof member !== 'string') risk = Math.max(risk, riskIn(member, levels - 1));
    }
  }
  return risk;
}

/** From the point of a decimal that stands where a value may. */
const FRACTION = /\.(?<=(?:[^\\]"\s*:|[,[])\s*(-?\d+)\.)\d+(?:[eE][-+]?\d+)?(?=\s*[,\]}])/y;

/** A parsed decimal shows nothing of what it lost. Only the text's full stops are looked at. */
function mayHoldLostDigits(text: string): boolean {
  for (let at = text.indexOf('.'); at >= 0; at = text.indexOf('.', at + 1)) {
    const next = text.charCodeAt(at + 1);
    if (next < 48 || next > 57) continue;
    FRACTION.lastIndex = at;
    const match = FRACTION.exec(text);
    const written = match && `${match[1]}${match[0]}`;
    if (written && String(Number(written)) !== written) return true;
  }
  return false;
}

/** A container whose text is being passed through. */
interface Open {
  readonly container: Json | undefined;
  /** Absent for a list. */
  readonly keys?: string[];
  /** The key or index of the member under way. An object has none before its key. */
  at: string | number | undefined;
}

const NUMBER = /-?\d[\d.eE+-]*/y;
const LONG_INTEGER = /^-?[1-9]\d{15,}$/;

/** Goes through valid JSON beside its parsed value, and gives the value what the native parser lost. */
function restore(root: Json, text: string): Json {
  const holder = [root];
  const outer: Open[] = [];
  let open: Open = { container: holder, at: 0 };
  for (let index = 0; index < text.length; index++) {
    const character = text.charAt(index);
    if (character === '"') {
      const start = index;
      index = endOfString(text, start);
      if (open.at !== undefined) continue;
      const key = text.slice(start + 1, index);
      open.keys?.push((open.at = key.includes('\\') ? (JSON.parse(`"${key}"`) as string) : key));
    } else if (character === '{' || character === '[') {
      outer.push(open);
      const container = memberOf(open.container, String(open.at));
      open = character === '{' ? { container, keys: [], at: undefined } : { container, at: 0 };
    } else if (character === '}' || character === ']') {
      if (open.keys?.some(startsWithDigit) && isObject(open.container)) keepOrder(open.container, open.keys);
      open = outer.pop() ?? open;
    } else if (character === ',') open.at = open.keys ? undefined : Number(open.at) + 1;
    else if (character === '-' || startsWithDigit(character)) {
      NUMBER.lastIndex = index;
      const [written = character] = NUMBER.exec(text) ?? [];
      index += written.length - 1;
      restoreNumber(open.container, String(open.at), written);
    }
  }
  return holder[0] ?? null;
}

export function endOfString(text: string, start: number): number {
  for (let end = start; (end = text.indexOf('"', end + 1)) >= 0;) {
    let before = end - 1;
    while (text[before] === '\\') before--;
    if ((end - before) % 2 === 1) return end;
  }
  return text.length;
}

function restoreNumber(container: Json | undefined, key: string, written: string): void {
  const value = memberOf(container, key);
  // Of a repeated key, only the last value was parsed.
  if (typeof container !== 'object' || container === null || value !== Number(written)) return;
  if (Number.isSafeInteger(value) || !LONG_INTEGER.test(written)) keepDigits(container, key, written);
  else Object.defineProperty(container, key, { value: BigInt(written) });
}

export function tryParseJson(text: string): Json | undefined {
  try {
    return parseJson(text);
  } catch {
    return undefined;
  }
}

// Exact numbers cross the native writer as strings behind a tag that no input can guess.
const TAG = `number-${Math.random().toString(36).slice(2)}:`;
const TAGGED = new RegExp(`"${TAG}([^"]+)"`, 'g');

/** Present while `stringifyJson` is at work. Any other caller of the native writer must see no tag. */
let writing: { tagged: boolean } | undefined;

function tagged(number: string | bigint): string {
  if (writing) writing.tagged = true;
  return TAG + number;
}

function asWritten(this: Container): unknown {
  const exact = (key: string): Json | undefined => {
    const digits = writing && digitsAt(this, key);
    return digits ? tagged(digits) : memberOf(this, key);
  };
  if (isList(this)) return this.map((_, index) => exact(String(index)));
  const keys = [...keysOf(this)];
  // Only a proxy can list its keys in any order.
  return new Proxy(Object.fromEntries(keys.map((key) => [key, exact(key)])), { ownKeys: () => keys });
}

export function stringifyJson(value: unknown, indent?: number): string {
  const state = (writing = { tagged: false });
  let text: string;
  try {
    text = JSON.stringify(value ?? null, null, indent);
  } catch {
    // The native call refuses a bigint. A replacer is several times slower, so it is the second try.
    text = JSON.stringify(
      value,
      (_key, item: unknown) => (typeof item === 'bigint' ? tagged(item) : item),
      indent,
    );
  } finally {
    writing = undefined;
  }
  return state.tagged ? text.replace(TAGGED, '$1') : text;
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
  const entries = Object.entries({ ...object, ...fields }).filter(([, item]) => item !== undefined);
  return writtenLike(object, Object.fromEntries(entries));
}
