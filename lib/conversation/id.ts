/** `crypto.randomUUID` is missing on a plain-HTTP static host. */
export function newId(): string {
  return Array.from(crypto.getRandomValues(new Uint32Array(2)), (part) => part.toString(36)).join('');
}
