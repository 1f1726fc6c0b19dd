import { withFileAllowance } from '@/lib/contract/validator';
import type { Conversation } from '@/lib/conversation/conversation';
import { NotATrace } from '@/lib/formats/limits';
import { isToolList } from '@/lib/formats/partial';
import { readConversations, type ByteSource, type Input } from '@/lib/formats/read';
import { isNamedAsSuite } from '@/lib/util/file-name';
import { unreadFor, type Described } from './described';

/** A suite may lie in a folder of traces, and would be read as pasted code. */
export function refuseSuite([first]: readonly Input<ByteSource>[]): void {
  if (first && isNamedAsSuite(first.name)) throw new NotATrace('It is a suite, which `loopstep test` runs.');
}

/** Reads the files of one trace, and keeps only what `describe` makes of each conversation. */
export async function describeTrace<Description>(
  inputs: readonly Input<ByteSource>[],
  describe: (conversation: Conversation) => Description,
  onProgress?: (share: number) => void,
): Promise<Described<Description>> {
  try {
    refuseSuite(inputs);
    const { conversations, files, notes } = await readConversations(inputs, { onProgress });
    if (conversations.every(isToolList))
      throw new NotATrace('It holds tool definitions, and no conversation.');
    const rows = withFileAllowance(() =>
      conversations.map((conversation, index) => ({ file: files[index] ?? '', ...describe(conversation) })),
    );
    return { rows, notes };
  } catch (error) {
    return unreadFor(error);
  }
}
