import { digitsAt, isList, keysOf, stringifyJson, type Json, type JsonObject } from './json';

/** About the most that is written in one go. */
const PART_CHARACTERS = 200_000;
/** A small value takes as long to write as this many characters of a string. */
const CHARACTERS_PER_VALUE = 10;

/** Whether its JSON has roughly more than this many characters. No more of it than that is looked at. */
export function isLongerThan(root: unknown, characters: number): boolean {
  let room = characters;
  const pending = [root];
  while (pending.length > 0 && room >= 0) {
    const value = pending.pop();
    if (typeof value === 'string') room -= value.length;
    if (typeof value !== 'object' || value === null) continue;
    const members = isList(value) ? value : keysOf(value as JsonObject);
    room -= members.length * CHARACTERS_PER_VALUE;
    if (room < 0) break;
    for (const member of members) pending.push(member);
    if (!isList(value)) for (const member of Object.values(value)) pending.push(member);
  }
  return room < 0;
}

/** What `stringifyJson` gives, in parts that are each quick to write, whatever the value's shape. */
export function* jsonParts(value: unknown): Generator<string> {
  if (!isLongerThan(value, PART_CHARACTERS)) yield stringifyJson(value);
  else if (typeof value === 'string') yield* stringParts(value);
  else if (isList(value)) {
    for (const [index, item] of value.entries()) {
      yield index > 0 ? ',' : '[';
      yield* memberParts(item, digitsAt(value, index));
    }
    yield ']';
  } else {
    const object = value as JsonObject;
    let count = 0;
    yield '{';
    for (const key of keysOf(object)) {
      if (object[key] === undefined) continue;
      yield `${count++ > 0 ? ',' : ''}${JSON.stringify(key)}:`;
      yield* memberParts(object[key], digitsAt(object, key));
    }
    yield '}';
  }
}

const memberParts = (member: Json, digits: string | undefined): Iterable<string> =>
  digits ? [digits] : jsonParts(member);

function* stringParts(text: string): Generator<string> {
  yield '"';
  for (let start = 0, end = 0; start < text.length; start = end) {
    end = start + PART_CHARACTERS;
    // The halves of a surrogate pair would each be escaped.
    if ((text.codePointAt(end - 1) ?? 0) > 0xffff) end++;
    yield JSON.stringify(text.slice(start, end)).slice(1, -1);
  }
  yield '"';
}

/** The first characters of a value's JSON. */
export function jsonStart(value: unknown, length: number): string {
  let text = '';
  for (const part of jsonParts(value)) if ((text += part).length >= length) break;
  return text.slice(0, length);
}
