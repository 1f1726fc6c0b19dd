import { asList, asObject, type Json } from '@/lib/protocol/json';
import type { PairedMessage } from '@/lib/protocol/pairing';

/** A place in a request body. */
export type Path = readonly (string | number)[];

/** As the API writes it: `messages.3.content.0`. */
export const dotted = (path: Path): string => path.join('.');

export const isWithin = (path: Path, ancestor: Path): boolean =>
  ancestor.every((step, depth) => path[depth] === step);

export function valueAt(root: Json | undefined, path: Path): Json | undefined {
  return path.reduce<Json | undefined>(
    (value, step) => (typeof step === 'number' ? asList(value)[step] : asObject(value)[step]),
    root,
  );
}

export const messagePath = ({ index }: PairedMessage): Path => ['messages', index];

export function blockPath({ owner, index }: { owner: PairedMessage; index: number }, ...rest: Path): Path {
  return ['messages', owner.index, 'content', index, ...rest];
}

/** The order in which the API reads a request: the set-up, then the messages. */
export function comparePaths(left: Path, right: Path): number {
  if (left[0] !== right[0]) {
    const order = Number(left[0] === 'messages') - Number(right[0] === 'messages');
    return order || (String(left[0]) < String(right[0]) ? -1 : 1);
  }
  const position = (step: Path[number] | undefined): number => (typeof step === 'number' ? step : -1);
  return position(left[1]) - position(right[1]) || position(left[3]) - position(right[3]);
}
