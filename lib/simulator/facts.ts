import { asObject, isList, isObject, tryParseJson, type Json } from '@/lib/protocol/json';
import { resultText, type PastCall } from './situation';
import { ALIASES } from './vocabulary';
import { stemsOf } from './words';

export type Field = readonly [key: string, value: Json];

const FACTS_READ = 500;

/** A field of the same name in a result or an earlier input. `find_customer`'s `id` is a `customer_id`. */
export function factFor(name: string, calls: readonly PastCall[]): Json | undefined {
  const wanted = stemsOf(name);
  const aliases = ALIASES.find((names) => names.includes(name));
  for (const call of calls.filter(({ failed }) => !failed).reverse()) {
    const fields = [...fieldsOfResult(call), ...fieldsOf(call.input)];
    const context = stemsOf(call.name);
    const field =
      fields.find(([key]) => key === name) ??
      fields.find(([key]) => {
        const words = stemsOf(key);
        const isNamed = wanted.every((word) => words.includes(word) || context.includes(word));
        return isNamed && words.length > 0 && words.at(-1) === wanted.at(-1);
      }) ??
      fields.find(([key]) => aliases?.includes(key));
    if (field) return field[1];
  }
  return undefined;
}

export const fieldsOfResult = (call: PastCall): Field[] => fieldsOf(tryParseJson(resultText(call)) ?? null);

/** Shallowest first. */
function fieldsOf(root: Json): Field[] {
  const fields: Field[] = [];
  const queue = [root];
  for (const value of queue) {
    if (queue.length > FACTS_READ) break;
    if (isList(value)) queue.push(...value.slice(0, 1));
    for (const [key, item] of Object.entries(asObject(value))) {
      if (item == null) continue;
      if (!isObject(item)) fields.push([key, item]);
      if (typeof item === 'object') queue.push(item);
    }
  }
  return fields;
}
