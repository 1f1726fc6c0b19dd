import { stringifyJson } from '@/lib/protocol/json';

/** Seven characters that depend on the whole value: FNV-1a, since Web Crypto is async and needs HTTPS. */
export function hashOf(value: unknown): string {
  const text = stringifyJson(value);
  let hash = 0x811c9dc5;
  for (let index = 0; index < text.length; index++)
    hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  return (hash >>> 0).toString(36).padStart(7, '0');
}
