import { settleInFlight } from '@/lib/conversation/append';
import type { Conversation } from '@/lib/conversation/conversation';
import { stringifyJson } from '@/lib/protocol/json';

export const FILE_FORMAT = 'loopstep';
export const FILE_VERSION = 1;

/** Loopstep's own file, on one line: the whole conversation with its branches, mocks and drafts. */
export function toLoopstepFile(conversation: Conversation): string {
  const { id, ...saved } = settleInFlight(conversation, 'closed');
  return stringifyJson({ format: FILE_FORMAT, version: FILE_VERSION, conversation: saved });
}
