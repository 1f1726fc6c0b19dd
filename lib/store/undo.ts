import { undoSetupChange, type Undo } from '@/lib/authoring/undo';
import { branchOf } from '@/lib/conversation/conversation';
import { notify, notifyError } from './notices';
import { currentConversation, updateConversation } from './workbench';

/** Makes a change to the open branch, and says so in a notice whose Undo takes back that change alone. */
export function withUndo(text: string, change: () => void, undo: Undo = undoSetupChange): void {
  const before = currentConversation();
  change();
  const after = currentConversation();

  const run = (): void => {
    const { id, current } = currentConversation();
    if (id !== after.id) return notify(`That was in "${after.title}". Open it, then undo.`, { action });
    try {
      updateConversation((now) => ({ ...undo(before, after, { ...now, current: after.current }), current }));
      if (current !== after.current) notify(`Undone on the branch "${branchOf(after).name}".`);
    } catch (error) {
      notifyError(error);
    }
  };
  const action = { label: 'Undo', run };
  notify(text, { action });
}
