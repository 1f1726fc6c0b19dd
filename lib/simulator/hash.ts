import { stringifyJson } from '@/lib/protocol/json';

/** FNV-1a, since Web Crypto is async and needs HTTPS. It goes on from the `hash` of the text before. */
export function hashText(text: string, hash = 0x811c9dc5): number {
  for (let index = 0; index < text.length; index++)
    hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  return hash;
}

export const spellHash = (hash: number): string => (hash >>> 0).toString(36).padStart(7, '0');

/** Seven characters that depend on the whole value. */
export const hashOf = (value: unknown): string => spellHash(hashText(stringifyJson(value)));
