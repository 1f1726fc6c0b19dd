import { undoSetupChange, type Undo } from '@/lib/authoring/undo';
import { branchOf, type Conversation } from '@/lib/conversation/conversation';
import t from '@/lib/messages/en/shell';
import { notify, notifyError } from './notices';
import { library } from './saving';
import { currentConversation, updateConversation } from './workbench';

/** Makes a change to the open branch, and says so in a notice whose Undo takes back that change alone. */
export function withUndo(text: string, change: () => void, undo: Undo = undoSetupChange): void {
  const before = currentConversation();
  change();
  const after = currentConversation();

  const undoOnItsBranch = (now: Conversation): Conversation => ({
    ...undo(before, after, { ...now, current: after.current }),
    current: now.current,
  });
  const undoWhereItWas = async (): Promise<void> => {
    const { id, current } = currentConversation();
    if (id === after.id) {
      updateConversation(undoOnItsBranch);
      if (current !== after.current) notify(t.undoneOnBranch({ name: branchOf(after).name }));
      return;
    }
    const outcome = await library.update(after.id, undoOnItsBranch);
    if (outcome.kind === 'failed') throw new Error(outcome.reason);
    if (outcome.kind === 'deleted') throw new Error(t.notUndone({ title: after.title }));
    notify(t.undoneIn({ title: after.title }));
  };
  notify(text, { action: { label: t.undo, run: () => void undoWhereItWas().catch(notifyError) } });
}
