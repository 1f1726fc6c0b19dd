/** Keeps the start and the end, where a command says what it is doing and how it went. */
export function clipped(text: string, limit: number): string {
  if (text.length <= limit) return text;
  const start = text.slice(0, Math.ceil(limit / 2));
  const end = text.slice(text.length - Math.floor(limit / 2));
  // A cut through a surrogate pair would leave text that the API refuses.
  return `${start}\n[${text.length - limit} characters left out]\n${end}`.replace(/\p{Surrogate}/gu, '');
}
