import { create } from 'zustand';
import { readApiError, type ApiError } from '@/lib/contract/api-error';
import { placeOfError, type ErrorPlace } from '@/lib/contract/error-place';
import { keyOf, showPlace, useFindings } from '.';
import { closeDialog, foldPane, openDialog } from '../ui';
import { currentConversation, useWorkbench } from '../workbench';

interface Explained {
  readonly error: ApiError;
  /** Where it points in the conversation that was open, if anywhere. */
  readonly target?: ErrorPlace;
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
  const found = placeOfError(error, conversation);
  // Any conversation has a `messages.0`. That alone says nothing of one that has never been sent.
  const wasSent = conversation.imported !== undefined || conversation.tree.exchanges.length > 0;
  const target = wasSent || found?.finding ? found : undefined;
  useExplain.setState({
    text: target ? '' : text,
    explained: { error, target, conversation: conversation.id },
  });
  if (!target) return openDialog('explain');
  closeDialog();
  foldPane('problems', false);
  showPlace(target);
}

/** The pasted error, for as long as its branch is open and its fault is there. */
export function useStandingError(): Explained | undefined {
  const explained = useExplain((state) => state.explained);
  const { branch, finding } = explained?.target ?? {};
  const isOpen = useWorkbench(
    ({ conversation }) => conversation.id === explained?.conversation && conversation.current === branch,
  );
  const stands = useFindings(
    ({ report }) => !finding || report?.findings.some((other) => keyOf(other) === keyOf(finding)),
  );
  return isOpen && stands ? explained : undefined;
}

export function forgetError(): void {
  useExplain.setState({ text: '', explained: undefined });
}
