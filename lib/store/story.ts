import type { BranchId } from '@/lib/conversation/conversation';
import { historyOf } from '@/lib/conversation/history';
import { storyOf } from '@/lib/conversation/story';
import { chapterPlaceOf, storyHistoryOf } from '@/lib/conversation/story-history';
import { changeBranch } from './activity';
import { currentConversation, select, useWorkbench, type Selection, type WorkbenchState } from './workbench';

// The timeline shows a whole story, while the selection is a place in one of its chapters.

/** The selection, with its message counted from the start of the story. */
export function selectionInStory({ conversation, selection }: WorkbenchState): Selection | undefined {
  if (!selection) return undefined;
  const { events, indexOf } = storyHistoryOf(conversation);
  const attempt = events.find((event) => event.kind === 'attempt' && event.exchange === selection.attempt);
  return { ...selection, message: attempt?.after ?? indexOf(selection.message) };
}

/** How many of the story's messages lie at or before the selection. */
export function positionInStory(state: WorkbenchState): number {
  const { messages, indexOf } = storyHistoryOf(state.conversation);
  const last = historyOf(state.conversation).messages.length - 1;
  return Math.min(indexOf(Math.min(state.selection?.message ?? last, last)) + 1, messages.length);
}

/** Selects one of the story's messages in a chapter that holds it, or without one goes to the story's end. */
export function selectInStory(selection: Selection | undefined): void {
  const conversation = currentConversation();
  if (!selection) return selectInChapter(storyOf(conversation).end, undefined);
  const { branch, message } = chapterPlaceOf(storyHistoryOf(conversation), selection);
  selectInChapter(branch, { ...selection, message });
}

export function selectInChapter(branch: BranchId | undefined, selection: Selection | undefined): void {
  if (branch === undefined || branch === currentConversation().current) select(selection);
  else changeBranch((conversation) => ({ ...conversation, current: branch }), selection);
}

export const forward = (): void => goTo(positionInStory(useWorkbench.getState()) + 1);
export const back = (): void => goTo(Math.max(positionInStory(useWorkbench.getState()) - 1, 1));

function goTo(position: number): void {
  const isEnd = position >= storyHistoryOf(currentConversation()).messages.length;
  selectInStory(isEnd ? undefined : { message: position - 1 });
}
