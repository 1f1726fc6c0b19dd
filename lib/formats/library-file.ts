import type { Conversation } from '@/lib/conversation/conversation';
import { stringifyJson } from '@/lib/protocol/json';
import { LIBRARY_FORMAT, LIBRARY_VERSION, loopstepFileParts } from './loopstep';

/** A line that says how many conversations follow, and then the Loopstep file of each. */
export async function libraryFile(
  conversations: AsyncIterable<Conversation> | Iterable<Conversation>,
): Promise<Blob> {
  const files: Blob[] = [];
  for await (const conversation of conversations)
    files.push(new Blob(['\n', ...loopstepFileParts(conversation)]));
  const opening = stringifyJson({
    format: LIBRARY_FORMAT,
    version: LIBRARY_VERSION,
    conversations: files.length,
  });
  return new Blob([opening, ...files, '\n'], { type: 'application/jsonl' });
}
