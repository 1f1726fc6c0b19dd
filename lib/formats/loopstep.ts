import { settleInFlight } from '@/lib/conversation/append';
import type { Conversation } from '@/lib/conversation/conversation';
import { stringifyJson } from '@/lib/protocol/json';
import { MAX_DOCUMENT_BYTES } from './limits';

export const FILE_FORMAT = 'loopstep';
export const FILE_VERSION = 1;

/** Past this many characters, at up to three bytes each, a file might be too large for a single document. */
const LONGEST_SINGLE_LINE = MAX_DOCUMENT_BYTES / 4;

/**
 * Loopstep's own file: the whole conversation with its branches, mocks and drafts. It is one line, or where that
 * would be too long to open again, one line without the tables and then a line for each of their rows.
 */
export function toLoopstepFile(conversation: Conversation): string {
  const { id, ...saved } = settleInFlight(conversation, 'closed');
  const { tree, branches, ...header } = saved;
  const file = { format: FILE_FORMAT, version: FILE_VERSION };
  const rows = Object.entries({ ...tree, branches }).flatMap(([table, list]: [string, readonly unknown[]]) =>
    list.map((row) => stringifyJson({ format: FILE_FORMAT, table, row })),
  );
  return rows.reduce((length, row) => length + row.length, 0) > LONGEST_SINGLE_LINE
    ? [stringifyJson({ ...file, rows: rows.length, conversation: header }), ...rows].join('\n')
    : stringifyJson({ ...file, conversation: saved });
}
