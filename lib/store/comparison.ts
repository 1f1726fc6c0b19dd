import { create } from 'zustand';
import type { BranchId } from '@/lib/conversation/conversation';
import { nearestStories } from '@/lib/conversation/story';
import { openDialog } from './ui';
import { currentConversation } from './workbench';

/** The branch that the comparison opens with, beside the current one. */
export const useComparison = create<{ readonly other?: BranchId }>(() => ({}));

/** By default, with the branch that the current one was made from. */
export function compareBranches(other = nearestStories(currentConversation())[1]): void {
  useComparison.setState({ other });
  openDialog('compare');
}
