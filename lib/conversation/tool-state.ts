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

/** The state that the next call gets: that at the end of the branch, with what pending results have done to it. */
export function latestToolState(conversation: Conversation): ToolState {
  const pending = Object.values(branchOf(conversation).answers ?? {}).map(({ changes }) => changes);
  return applyChanges(toolStateAt(conversation), pending);
}

/** The state that a pane shows when `position` messages lie up to the selection. */
export function toolStateShown(conversation: Conversation, position: number): ToolState {
  const isEnd = position >= historyOf(conversation).path.length;
  return isEnd ? latestToolState(conversation) : toolStateAt(conversation, position);
}

/** Records the user's own change to the latest state. */
export function editToolState(conversation: Conversation, changes: StateChanges): Conversation {
  const { edits = {}, answers } = branchOf(conversation);
  const { length } = historyOf(conversation).path;
  const edit = { ...edits[length] };
  const pending = { ...answers };
  for (const [key, value] of Object.entries(changes)) {
    // A pending result's changes are applied after the edits, and would overwrite one.
    const [id, last] = Object.entries(pending).findLast(([, result]) => key in (result.changes ?? {})) ?? [];
    if (id !== undefined && last) pending[id] = { ...last, changes: { ...last.changes, [key]: value } };
    else edit[key] = value;
  }
  return withBranch(conversation, {
    edits: { ...edits, [length]: edit },
    ...(answers && { answers: pending }),
  });
}
