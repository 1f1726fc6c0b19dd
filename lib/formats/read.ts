import { applyUpdate } from '@/lib/conversation/builder';
import type { Conversation } from '@/lib/conversation/conversation';
import { streamConversations, type Input, type ReadOptions } from './stream';

export type { Input };

export interface Trace {
  /** The first conversation's. Each has its own under `imported`. */
  readonly format: string;
  /** At least one. */
  readonly conversations: readonly Conversation[];
  /** Whatever was dropped, converted or found broken, each once. */
  readonly notes: readonly string[];
}

/** Opens files that belong together, such as a folder. Throws `Unreadable` where they hold no conversation. */
export async function readConversations(
  inputs: readonly Input[],
  options: ReadOptions & { signal?: AbortSignal } = {},
): Promise<Trace> {
  const read = new Map<string, Conversation>();
  for await (const { updates } of streamConversations(inputs, options)) {
    options.signal?.throwIfAborted();
    for (const update of updates) read.set(update.header.id, applyUpdate(read.get(update.header.id), update));
  }
  const conversations = [...read.values()];
  return {
    format: conversations[0]?.imported?.format ?? 'Loopstep',
    conversations,
    notes: [...new Set(conversations.flatMap(({ imported }) => imported?.notes ?? []))],
  };
}
