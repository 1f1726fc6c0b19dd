import type { Json } from '@/lib/protocol/json';
import { checkValue, Unreadable } from '../limits';
import { readPasted } from './read';

/** Every value in a text, in any form that a trace may be pasted in. Throws `Unreadable` if any is broken. */
export async function pastedValues(text: string): Promise<Json[]> {
  const values = await valuesIn(text);
  if (!(values instanceof Unreadable)) return values;
  // Part of a trace would mislead, but a list's items are often copied without its brackets.
  const listed = /^\s*\{/.test(text) ? await valuesIn(`[${text}\n]`) : values;
  if (!(listed instanceof Unreadable)) return listed;
  throw (listed.line ?? 0) > (values.line ?? 0) ? listed : values;
}

async function valuesIn(text: string): Promise<Json[] | Unreadable> {
  const values: Json[] = [];
  for (const reading of await readPasted(text, () => {})) {
    if (reading instanceof Unreadable) return reading;
    checkValue(reading.value);
    values.push(reading.value);
  }
  return values;
}
