import { isKnownBlockType, partOf, typeOf } from '@/lib/protocol/blocks';
import { asObject, isList, isObject, type Json, type JsonObject } from '@/lib/protocol/json';
import { dialectOf } from './recorded';
import { isResponsesItem } from './dialects/openai-responses';
import { looksLikeMessage, requestIn } from './evidence';
import type { Importer } from './importer';
import { bodies, bodyOfHistory, isMessage } from './importers/bodies';
import { FRAMEWORKS } from './importers/frameworks';
import { importerOf } from './importers/list';
import { checkValue, parseWithinLimits } from './limits';

interface Recognised {
  readonly value: JsonObject;
  readonly importer: Importer;
}

/** Hears of what lies beside the records that were found. */
type OnLeftOut = (what: string, value: Json | undefined) => void;

function recognise(value: JsonObject): Recognised[] {
  const importer = importerOf(value);
  return importer ? [{ value, importer }] : [];
}

/** Finds the records in a value: itself, or whatever its lists, wrapping objects and strings of JSON hold. */
export function recordsIn(value: Json | undefined, onLeftOut: OnLeftOut): Recognised[] {
  if (typeof value === 'string') {
    const inner = /^\s*[[{"]/.test(value) ? parseWithinLimits(value) : undefined;
    checkValue(inner);
    return recordsIn(inner, onLeftOut);
  }
  if (isList(value)) return recordsInList(value, onLeftOut);
  if (!isObject(value)) return [];
  const itself = recognise(value);
  if (itself.length > 0) return itself;
  const request = requestIn(value) ?? {};
  const inner = Object.entries(value)
    .filter(([key]) => !Object.hasOwn(request, key))
    .map(([key, item]) => ({
      key,
      records: isBlockList(item) ? [] : recordsIn(item, onLeftOut),
    }));
  const records = [...recognise(request), ...inner.flatMap((field) => field.records)];
  for (const { key, records: own } of records.length > 0 ? inner : []) {
    if (own.length === 0)
      onLeftOut(`\`${key.slice(0, 40)}\`, which lies outside the trace`, { [key]: value[key] });
  }
  // A response follows its request, whichever field comes first.
  const [first, second] = records;
  const isPair =
    records.length === 2 && dialectOf({ response: first?.value }) && dialectOf({ request: second?.value });
  return isPair ? records.reverse() : records;
}

/** Whether a record is only messages, which any program's file may hold among its own things. */
export const isBareHistory = ({ value, importer }: Recognised): boolean =>
  importer === bodies &&
  value.max_tokens === undefined &&
  (isMessage(value) ? !dialectOf({ response: value }) : 'messages' in value);

const isBlockList = (value: Json | undefined): boolean =>
  isList(value) && value.length > 0 && value.every((item) => isKnownBlockType(typeOf(item)));

/** A history stays whole, faults and all. Bare blocks are one message, as when `response.content` is printed. */
function recordsInList(list: readonly Json[], onLeftOut: OnLeftOut): Recognised[] {
  const history = { messages: list };
  if (FRAMEWORKS.some((framework) => framework.recognises(history))) return recognise(history);
  if (isBlockList(list)) {
    const role = list.some((block) => partOf(block) === 'client-result') ? 'user' : 'assistant';
    return recognise({ messages: [{ role, content: list }] });
  }
  const isSaid = (item: JsonObject): boolean => isResponsesItem(item) || looksLikeMessage(item);
  if (list.map(asObject).some((item) => isSaid(item) && !dialectOf({ response: item }))) {
    return recognise(bodyOfHistory(list));
  }
  const found = list.map((item) => recordsIn(item, onLeftOut));
  const strangers = list.filter((_, index) => found[index]?.length === 0);
  if (strangers.length > 0 && strangers.length < list.length)
    onLeftOut(`${strangers.length} item(s) of no known format from a list`, strangers);
  return found.flat();
}
