import { create } from 'zustand';
import {
  branchOf,
  newConversation,
  withSetup,
  type Branch,
  type Conversation,
} from '@/lib/conversation/conversation';
import { historyOf, type History } from '@/lib/conversation/history';
import type { Setup } from '@/lib/conversation/setup';
import { storyOf } from '@/lib/conversation/story';
import type { ExchangeId } from '@/lib/conversation/tree';
import type { Halt } from '@/lib/loop/loop';

/** A place in the current branch. Without a `block`, the user has stepped to it rather than clicked on it. */
export interface Selection {
  readonly message: number;
  readonly block?: number;
  /** A request that ended with this message, and failed. */
  readonly attempt?: ExchangeId;
  /** A Run through recorded history stopped here. */
  readonly isBreakpoint?: boolean;
}

export interface WorkbenchState {
  /** False until the conversation that the URL names has been read. */
  readonly ready: boolean;
  readonly conversation: Conversation;
  /** A lesson, or an import that is still arriving: it is not saved among the user's conversations. */
  readonly scratch: boolean;
  /** The example that the conversation began as, by which the URL names it until it is saved. */
  readonly example?: string;
  /** Undefined follows the end of the branch. */
  readonly selection?: Selection;
  /** Present while a Step or a Run is under way. */
  readonly activity?: { readonly kind: 'step' | 'run'; readonly controller: AbortController };
  /** Why the last Step or Run ended, until the next one. */
  readonly halt?: Halt;
}

export const useWorkbench = create<WorkbenchState>(() => ({
  ready: false,
  conversation: newConversation(''),
  scratch: true,
}));

export const currentConversation = (): Conversation => useWorkbench.getState().conversation;

export const useBranch = (): Branch => useWorkbench((state) => branchOf(state.conversation));
export const useSetup = (): Setup => useWorkbench((state) => branchOf(state.conversation).setup);
export const useHistory = (): History => useWorkbench((state) => historyOf(state.conversation));

/** Changes the open conversation, which saves it. To fork or switch branches, use `changeBranch`. */
export function updateConversation(change: (conversation: Conversation) => Conversation): void {
  useWorkbench.setState({ conversation: change(currentConversation()) });
}

export function updateSetup(change: (setup: Setup) => Setup): void {
  updateConversation((conversation) => withSetup(conversation, change));
}

export function select(selection: Selection | undefined): void {
  useWorkbench.setState({ selection });
}

export function isStepping(selection: Selection | undefined): selection is Selection {
  return selection !== undefined && selection.block === undefined && selection.attempt === undefined;
}

/** How many messages lie at or before the selection: the point that the other panes show. */
export function positionOf({ conversation, selection }: WorkbenchState): number {
  const { length } = historyOf(conversation).messages;
  return selection ? Math.min(selection.message + 1, length) : length;
}

export function isInPast(state: WorkbenchState): boolean {
  const { conversation } = state;
  return (
    positionOf(state) < historyOf(conversation).messages.length ||
    storyOf(conversation).end !== conversation.current
  );
}
