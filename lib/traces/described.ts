import { NotATrace } from '@/lib/formats/limits';
import { messageOf } from '@/lib/protocol/failure';

/** `skipped` is for a file that is no trace, and `error` for any other that was not read. */
export interface Unread {
  readonly kind: 'error' | 'skipped';
  readonly reason: string;
}

export interface Described<Description> {
  /** For each conversation, in the reader's order, with the name of the file in which it began. */
  readonly rows: readonly (Description & { readonly file: string })[];
  /** Whatever was dropped, converted or found broken. */
  readonly notes: readonly string[];
  readonly unread?: Unread;
}

export const unreadFor = (error: unknown): Described<never> => ({
  rows: [],
  notes: [],
  unread: { kind: error instanceof NotATrace ? 'skipped' : 'error', reason: messageOf(error) },
});
