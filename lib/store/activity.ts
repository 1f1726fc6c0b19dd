import { settleInFlight } from '@/lib/conversation/append';
import { branchOf, withBranch, type Conversation } from '@/lib/conversation/conversation';
import { library } from './saving';
import { currentConversation, updateConversation, useWorkbench, type Selection } from './workbench';

export function stop(): void {
  useWorkbench.getState().activity?.controller.abort();
}

/** Ends a Step or Run at once, because the place that it writes to is about to change. */
export function abandonActivity(): void {
  if (!useWorkbench.getState().activity) return;
  stop();
  useWorkbench.setState({ activity: undefined });
  updateConversation((conversation) => settleInFlight(conversation, 'stopped'));
}

/** The open conversation with no request in flight. While another tab awaits one, this tab goes on in a copy. */
export function takeOver(): Conversation {
  if (!process.env.LOOPSTEP_REPORT && library.isStreamingElsewhere(currentConversation().id))
    void library.saveAsCopy(currentConversation());
  return settleInFlight(currentConversation(), 'stopped');
}

/** Forks or switches branches, and goes to the end of the new one or to `selection`. */
export function changeBranch(
  change: (conversation: Conversation) => Conversation,
  selection?: Selection,
): void {
  abandonActivity();
  const changed = change(takeOver());
  // The browser's history or a kept run may lead to a branch that has been deleted since.
  const conversation = branchOf(changed).deleted ? withBranch(changed, { deleted: undefined }) : changed;
  useWorkbench.setState({ conversation, selection, halt: undefined });
}
