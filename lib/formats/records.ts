import { isKnownBlockType, partOf, typeOf } from '@/lib/protocol/blocks';
import { asObject, isList, isObject, tryParseJson, type Json, type JsonObject } from '@/lib/protocol/json';
import { dialectOf } from './recorded';
import type { Importer, InputFile } from './importer';
import { bodyOfHistory, isMessage } from './importers/bodies';
import { FRAMEWORKS } from './importers/frameworks';
import { IMPORTERS } from './importers/list';
import { checkDepth } from './limits';

interface Recognised {
  readonly value: JsonObject;
  readonly importer: Importer;
}

/** Finds the records in a value: itself, or whatever its lists, wrapping objects and strings of JSON hold. */
export function recordsIn(value: Json | undefined, note: InputFile['note']): Recognised[] {
  if (typeof value === 'string') {
    const inner = /^\s*[[{"]/.test(value) ? tryParseJson(value) : undefined;
    checkDepth(inner);
    return recordsIn(inner, note);
  }
  if (isList(value)) return recordsInList(value, note);
  if (!isObject(value)) return [];
  const importer = IMPORTERS.find((candidate) => candidate.recognises(value));
  if (importer) return [{ value, importer }];
  const inner = Object.entries(value).map(([key, item]) => ({
    key,
    records: isBlockList(item) ? [] : recordsIn(item, note),
  }));
  const records = inner.flatMap((field) => field.records);
  for (const field of records.length > 0 ? inner : []) {
    if (field.records.length === 0)
      note(`Left out \`${field.key.slice(0, 40)}\`, which lies outside the trace.`);
  }
  // A response follows its request, whichever field comes first.
  const [first, second] = records;
  const isPair =
    records.length === 2 && dialectOf({ response: first?.value }) && dialectOf({ request: second?.value });
  return isPair ? records.reverse() : records;
}

const isBlockList = (value: Json | undefined): boolean =>
  isList(value) && value.length > 0 && value.every((item) => isKnownBlockType(typeOf(item)));

/** A history stays whole, faults and all. Bare blocks are one message, as when `response.content` is printed. */
function recordsInList(list: readonly Json[], note: InputFile['note']): Recognised[] {
  const history = { messages: list };
  if (FRAMEWORKS.some((framework) => framework.recognises(history))) return recordsIn(history, note);
  if (isBlockList(list)) {
    const role = list.some((block) => partOf(block) === 'client-result') ? 'user' : 'assistant';
    return recordsIn({ messages: [{ role, content: list }] }, note);
  }
  if (list.map(asObject).some((item) => isMessage(item) && !dialectOf({ response: item }))) {
    return recordsIn(bodyOfHistory(list), note);
  }
  const found = list.map((item) => recordsIn(item, note));
  const strangers = found.filter((records) => records.length === 0).length;
  if (strangers > 0 && strangers < list.length)
    note(`Left out ${strangers} item(s) of no known format from a list.`);
  return found.flat();
}
