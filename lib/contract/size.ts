import { asList, asObject, asString, type Json } from '@/lib/protocol/json';

const ownText = (block: Json | undefined): number => asString(asObject(block).text).length;
const ownData = (block: Json | undefined): number => asString(asObject(asObject(block).source).data).length;

function total(block: Json | undefined, measure: (block: Json | undefined) => number): number {
  let sum = measure(block);
  for (const inner of asList(asObject(block).content)) sum += measure(inner);
  return sum;
}

/** The characters of text in a block, read without walking all of it. */
export const textLength = (block: Json | undefined): number =>
  asString(asObject(block).content).length || total(block, ownText);

/** The most that the API takes in one body. */
export const MAX_REQUEST_BYTES = 32_000_000;

export interface Size {
  /** Characters of text. */
  readonly text: number;
  /** With base64 and documents too. It is a lower bound of what would be sent. */
  readonly bytes: number;
}

export function sizeOfBlocks(blocks: readonly (Json | undefined)[]): Size {
  const size = { text: 0, bytes: 0 };
  for (const block of blocks) {
    const text = textLength(block);
    size.text += text;
    size.bytes += text + total(block, ownData);
  }
  return size;
}

/** Says so where the API would refuse this many bytes. */
export const oversize = (bytes: number): string | undefined =>
  bytes > MAX_REQUEST_BYTES
    ? `The messages hold over ${Math.floor(bytes / 1e6)} MB. Above 32 MB the API answers 413.`
    : undefined;
