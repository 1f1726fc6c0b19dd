import { isTrace, type Conversation } from '@/lib/conversation/conversation';
import { foldPane, useUi } from './ui';
import { useWorkbench } from './workbench';

/** Tools that a trace only names are listed switched off. */
const hasNoSetupToShow = (conversation: Conversation): boolean =>
  isTrace(conversation) &&
  !conversation.branches.some(({ setup }) => setup.tools.some(({ enabled }) => enabled));

/** Gives a trace without tool definitions the set-up's room, and takes it back for what has a use for it. */
export function foldSetupForReading(): () => void {
  let isFoldedForReading = false;
  const unsubscribe = useWorkbench.subscribe(({ conversation }, before) => {
    if (conversation === before.conversation) return;
    // Once the user has unfolded it, it is theirs.
    isFoldedForReading &&= useUi.getState().folded.setup === true;
    if (isFoldedForReading && !hasNoSetupToShow(conversation)) {
      isFoldedForReading = false;
      foldPane('setup', false);
    }
    const isOpening = conversation.id !== before.conversation.id;
    if (isOpening && !useUi.getState().folded.setup && hasNoSetupToShow(conversation)) {
      isFoldedForReading = true;
      foldPane('setup', true);
    }
  });
  return () => {
    unsubscribe();
    if (isFoldedForReading) foldPane('setup', false);
  };
}
