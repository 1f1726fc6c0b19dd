import type { Conversation } from '@/lib/conversation/conversation';
import { stringifyJson } from '@/lib/protocol/json';
import { textBlob } from '@/lib/util/blob';
import { LIBRARY_FORMAT, LIBRARY_VERSION, loopstepFileParts } from './loopstep';

/** A line that says how many conversations follow, and then the Loopstep file of each. */
export async function libraryFile(
  conversations: AsyncIterable<Conversation> | Iterable<Conversation>,
): Promise<Blob> {
  const files: Blob[] = [];
  for await (const conversation of conversations) files.push(await textBlob(loopstepFileParts(conversation)));
  const opening = stringifyJson({
    format: LIBRARY_FORMAT,
    version: LIBRARY_VERSION,
    conversations: files.length,
  });
  return new Blob([opening, '\n', ...files], { type: 'application/jsonl' });
}
