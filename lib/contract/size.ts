import { asList, asObject, asString, type Json } from '@/lib/protocol/json';

/** The characters of text in a block, read without walking all of it. */
export function textLength(value: Json | undefined): number {
  const { text, content } = asObject(value);
  if (typeof content === 'string') return content.length;
  return asList(content).reduce<number>(
    (sum, block) => sum + asString(asObject(block).text).length,
    asString(text).length,
  );
}

/** The characters of base64 and documents in a block. */
export function attachmentLength(value: Json | undefined): number {
  const own = (block: Json | undefined): number => asString(asObject(asObject(block).source).data).length;
  return asList(asObject(value).content).reduce<number>((sum, block) => sum + own(block), own(value));
}

export const CHARACTERS_PER_TOKEN = 4;
