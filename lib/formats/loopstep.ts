import type { Conversation } from '@/lib/conversation/conversation';
import { withoutDeletedBranches } from '@/lib/conversation/deleted-branches';
import { asObject, type Json, type JsonObject } from '@/lib/protocol/json';
import { isLongerThan, jsonParts } from '@/lib/protocol/json-parts';

export const FILE_FORMAT = 'loopstep';
export const FILE_VERSION = 1;

export const LIBRARY_FORMAT = 'loopstep-library';
export const LIBRARY_VERSION = 2;
/** How a note begins where a library's file has lost a conversation. */
export const LIBRARY_LOSS = 'The library is not whole.';

/** A line is read in one piece, so one without a limit could in the end not be opened again. */
const LONGEST_SINGLE_LINE = 5_000_000;

/**
 * Loopstep's own file: the whole conversation with its branches, mocks and drafts. It is one line, or where that
 * would be too long, one line without the tables and then a line for each of their rows.
 */
export function* loopstepFileParts(conversation: Conversation): Generator<string> {
  const { id, inFlight, ...saved } = withoutDeletedBranches(conversation);
  const { tree, branches, ...header } = saved;
  const file = { format: FILE_FORMAT, version: FILE_VERSION };
  if (!isLongerThan(saved, LONGEST_SINGLE_LINE)) return yield* jsonParts({ ...file, conversation: saved });
  const tables: [string, readonly unknown[]][] = Object.entries({ ...tree, branches });
  const rows = tables.reduce((sum, [, list]) => sum + list.length, 0);
  yield* jsonParts({ ...file, rows, conversation: header });
  for (const [table, list] of tables) {
    for (const row of list) {
      yield '\n';
      yield* jsonParts({ format: FILE_FORMAT, table, row });
    }
  }
}

export const toLoopstepFile = (conversation: Conversation): string =>
  [...loopstepFileParts(conversation)].join('');

/** The `conversation` of a file that has a line for each row. */
export function gatherRows(opening: JsonObject, lines: readonly JsonObject[]): JsonObject {
  const [messages, setups, nodes, exchanges, branches] = [
    'messages',
    'setups',
    'nodes',
    'exchanges',
    'branches',
  ].map((name): Json[] => lines.filter(({ table }) => table === name).map(({ row = null }) => row));
  return { ...asObject(opening.conversation), tree: { messages, setups, nodes, exchanges }, branches };
}
