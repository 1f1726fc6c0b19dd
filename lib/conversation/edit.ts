import { blocksOf } from '@/lib/protocol/blocks';
import { asObject, asString, sameJson, type Json } from '@/lib/protocol/json';
import { appendMessage } from './append';
import { asExperiment, fork, forkWithMessages } from './branches';
import { withBranch, type Conversation } from './conversation';
import { historyOf } from './history';
import { carryNotesThroughChange } from './notes';
import { BY_HAND } from './result-source';
import { rowAt } from './tree';

export interface MessageEdit {
  readonly index: number;
  readonly message: Json;
  /** Otherwise the new branch ends with the edited message, ready to be run on. */
  readonly keepsLater: boolean;
}

/** A new branch on which one message is another. The tool state after it stays as it was. */
export function forkWithEdit(conversation: Conversation, edit: MessageEdit): Conversation {
  return asExperiment(conversation, (original) => branchWithEdit(original, edit));
}

function branchWithEdit(
  conversation: Conversation,
  { index, message, keepsLater }: MessageEdit,
): Conversation {
  const { path, messages } = historyOf(conversation);
  const name = `edit ${conversation.branches.length} at messages.${index}`;
  if (keepsLater) return forkWithMessages(conversation, messages.with(index, message), name);

  const { parent, changes, producers } = rowAt(conversation.tree.nodes, rowAt(path, index));
  const originals = blocksOf(messages[index]);
  const editedResults = blocksOf(message)
    .filter((block) => !originals.some((original) => sameJson(original, block)))
    .map((block) => asString(asObject(block).tool_use_id))
    .filter(Boolean);
  const forked = fork(conversation, index + 1, name);
  const edited = appendMessage(withBranch(forked, { head: parent }), message, {
    changes,
    producers: { ...producers, ...Object.fromEntries(editedResults.map((id) => [id, BY_HAND])) },
  });
  return carryNotesThroughChange(forked, edited);
}
