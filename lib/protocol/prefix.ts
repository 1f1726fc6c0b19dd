import { attached } from '@/lib/util/attached';
import type { PairedMessage, Pairing } from './pairing';

/**
 * What a history's first `length` messages come to, by default all of them. Each answer is kept on the message that
 * it ends with, so a longer history costs only the messages that it adds.
 */
export function memoByPrefix<Value>(
  start: Value,
  add: (soFar: Value, entry: PairedMessage) => Value,
): (pairing: Pairing, length?: number) => Value {
  const known = attached<PairedMessage, Value>();
  return ({ entries }, length = entries.length) => {
    const base = entries.findLast((entry) => entry.index < length && known.has(entry));
    const added = entries.slice((base?.index ?? -1) + 1, length);
    const value = added.reduce(add, base ? (known.get(base) as Value) : start);
    const last = added.at(-1);
    if (last) known.set(last, value);
    return value;
  };
}
