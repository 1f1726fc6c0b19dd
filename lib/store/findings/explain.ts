import { create } from 'zustand';
import { locate, readApiError, type ApiError, type Target } from '@/lib/contract/api-error';
import { checkBranch } from '@/lib/contract/conversation';
import { showInProblems, showPath } from '.';
import { closeDialog, foldPane, openDialog } from '../ui';
import { currentConversation } from '../workbench';

interface Explained {
  readonly error: ApiError;
  /** Where it points in the conversation that was open, if anywhere. */
  readonly target?: Target;
  readonly conversation: string;
}

interface ExplainState {
  /** The box in the dialog. */
  readonly text: string;
  readonly explained?: Explained;
}

export const useExplain = create<ExplainState>(() => ({ text: '' }));

/** Selects what an error is about. Where that is not in the open conversation, explains it on its own. */
export function explainError(text: string): void {
  const conversation = currentConversation();
  const error = readApiError(text);
  const found = locate(error, checkBranch(conversation));
  // Any conversation has a `messages.0`. That alone says nothing of one that has never been sent.
  const wasSent = conversation.imported !== undefined || conversation.tree.exchanges.length > 0;
  const target = wasSent || found?.finding ? found : undefined;
  useExplain.setState({ text, explained: { error, target, conversation: conversation.id } });
  if (!target) return openDialog('explain');
  closeDialog();
  if (target.finding) showInProblems(target.finding);
  else foldPane('problems', false);
  showPath(target.path);
}

export function forgetError(): void {
  useExplain.setState({ text: '', explained: undefined });
}
