import type { Json } from '@/lib/protocol/json';
import { checkDepth, Unreadable } from '../limits';
import { readPasted } from './read';

/** Every value in a text, in any form that a trace may be pasted in. Throws `Unreadable` if any is broken. */
export async function pastedValues(text: string): Promise<Json[]> {
  return (await readPasted(text, () => {})).map((reading) => {
    if (reading instanceof Unreadable) throw reading;
    checkDepth(reading.value);
    return reading.value;
  });
}
