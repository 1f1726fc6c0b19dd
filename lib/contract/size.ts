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

/** The characters of base64 and documents in a block. */
export const attachmentLength = (block: Json | undefined): number => total(block, ownData);

/** The most that the API takes in one body. */
export const MAX_REQUEST_BYTES = 32_000_000;
