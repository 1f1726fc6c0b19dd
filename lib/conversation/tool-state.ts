import type { Json } from '@/lib/protocol/json';
import { branchOf, withBranch, type Conversation } from './conversation';
import { historyOf } from './history';
import { rowAt, type StateChanges, type ToolState } from './tree';

export function applyChanges(state: ToolState, changes: readonly (StateChanges | undefined)[]): ToolState {
  const entries = new Map<string, Json>(Object.entries(state));
  for (const change of changes) {
    for (const key in change) {
      const value = change[key];
      if (value == null) entries.delete(key);
      else entries.set(key, value);
    }
  }
  return Object.fromEntries(entries);
}

/** The tool state after the first `length` messages. Nodes hold only changes, so any point can be restored. */
export function toolStateAt(conversation: Conversation, length?: number): ToolState {
  const { edits = {} } = branchOf(conversation);
  const changes = [edits[0]];
  historyOf(conversation)
    .path.slice(0, length)
    .forEach((id, index) => changes.push(rowAt(conversation.tree.nodes, id).changes, edits[index + 1]));
  return applyChanges({}, changes);
}

/** Records the user's own change to the tool state, at the end of the current branch. */
export function editToolState(conversation: Conversation, changes: StateChanges): Conversation {
  const { edits = {} } = branchOf(conversation);
  const { length } = historyOf(conversation).path;
  return withBranch(conversation, { edits: { ...edits, [length]: { ...edits[length], ...changes } } });
}
