import { roleOf, textOf } from '@/lib/protocol/blocks';
import { asObject, type Json } from '@/lib/protocol/json';
import { fitted } from '@/lib/util/cut';

/** The title of a blank conversation, until a message gives it one. */
export const UNTITLED = 'Untitled';
const TITLE_LENGTH = 80;

/** Clients wrap commands and reminders in tags, which make a poor title. */
export function titleOf(prompt: Json): string {
  const start = textOf(asObject(prompt).content).slice(0, 10 * TITLE_LENGTH);
  const words = start
    .replace(/<\/?[\w-]+>/g, ' ')
    .replace(/\s+/g, ' ')
    .trim();
  return fitted(words, TITLE_LENGTH);
}

/** The message that a title was made from, if any. A title quotes it, perhaps up to the middle of a word. */
export function titledAfter(
  title: string,
  messages: readonly Json[],
): { index: number; suffix: string } | undefined {
  for (const [index, message] of messages.entries()) {
    const made = roleOf(message) === 'user' && titleOf(message);
    if (made && (title === made || title.startsWith(`${made} (`)))
      return { index, suffix: title.slice(made.length) };
  }
  return undefined;
}
