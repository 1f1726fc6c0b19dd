import type { Conversation } from '@/lib/conversation/conversation';
import { historyOf } from '@/lib/conversation/history';
import { toolStateAt } from '@/lib/conversation/tool-state';
import { rowAt } from '@/lib/conversation/tree';
import { entriesIn, pathOfKey, type Entry } from './entries';
import { inTreeOrder } from './paths';

export interface FileChange {
  readonly path: string;
  readonly before?: Entry;
  readonly after?: Entry;
}

export interface StepChange {
  /** The index of the message whose results made it. */
  readonly message: number;
  readonly files: readonly FileChange[];
}

/** The last change that tools made to the files within the first `length` messages. */
export function latestChange(conversation: Conversation, length: number): StepChange | undefined {
  const { path: nodes } = historyOf(conversation);
  for (let message = length - 1; message >= 0; message--) {
    const { changes = {} } = rowAt(conversation.tree.nodes, rowAt(nodes, message));
    const paths = inTreeOrder(Object.keys(changes).flatMap((key) => pathOfKey(key) ?? []));
    if (paths.length === 0) continue;
    const [before, after] = [entriesIn(toolStateAt(conversation, message)), entriesIn(changes)];
    return {
      message,
      files: paths.map((path) => ({ path, before: before.get(path), after: after.get(path) })),
    };
  }
  return undefined;
}
