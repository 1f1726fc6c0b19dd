import type { Conversation } from '@/lib/conversation/conversation';
import { appendPages, EMPTY_TREE, type Tree } from '@/lib/conversation/tree';
import type { ByteSource } from './lines';
import { isGap } from './partial';
import { streamConversations, type Input, type ReadOptions } from './stream';

export type { ByteSource, Input };

export interface Trace {
  /** The first conversation's. Each has its own under `imported`. */
  readonly format: string;
  /** At least one. */
  readonly conversations: readonly Conversation[];
  /** Whatever was dropped, converted or found broken, each once. */
  readonly notes: readonly string[];
  /** Those notes which say that messages, calls or results are missing. */
  readonly gaps: readonly string[];
  /** For each conversation, the name of the input in which it began. */
  readonly files: readonly string[];
}

/** Opens files that belong together, such as a folder. Throws `Unreadable` where they hold no conversation. */
export async function readConversations(
  inputs: readonly Input<ByteSource>[],
  options: ReadOptions & { signal?: AbortSignal; onProgress?: (share: number) => void } = {},
): Promise<Trace> {
  const read = new Map<string, { header: Omit<Conversation, 'tree'>; pages: Tree[] }>();
  const files = new Map<string, string | undefined>();
  for await (const { updates, progress } of streamConversations(inputs, options)) {
    options.signal?.throwIfAborted();
    options.onProgress?.(progress);
    for (const { header, page, file } of updates) {
      read.set(header.id, { header, pages: [...(read.get(header.id)?.pages ?? []), page] });
      files.set(header.id, file);
    }
  }
  const conversations = Array.from(read.values(), ({ header, pages }) => ({
    ...header,
    tree: appendPages(EMPTY_TREE, pages),
  }));
  const notes = [...new Set(conversations.flatMap(({ imported }) => imported?.notes ?? []))];
  return {
    format: conversations[0]?.imported?.format ?? 'Loopstep',
    conversations,
    notes,
    gaps: notes.filter(isGap),
    files: conversations.map(({ id }) => files.get(id) ?? inputs[0]?.name ?? ''),
  };
}
