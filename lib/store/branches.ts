import { placeOfCall } from '@/lib/conversation/branch-tree';
import { branchOf, type BranchId, type Conversation } from '@/lib/conversation/conversation';
import { withDeleted } from '@/lib/conversation/deleted-branches';
import { storiesIn, storyOf, type Story } from '@/lib/conversation/story';
import { rowAt } from '@/lib/conversation/tree';
import t from '@/lib/messages/en/branches';
import { changeBranch } from './activity';
import { goToBranch } from './navigation';
import { branchLabel } from './labels';
import { notify } from './notices';
import { withUndo } from './undo';
import { currentConversation, updateConversation } from './workbench';

export function renameBranch(id: BranchId, name: string): void {
  updateConversation(({ branches, ...conversation }) => ({
    ...conversation,
    branches: branches.with(id, { ...rowAt(branches, id), name }),
  }));
}

/** With the other chapters of its story. */
export function deleteBranch(id: BranchId = currentConversation().current): void {
  const open = currentConversation();
  if (storiesIn(open).length < 2) return notify(t.onlyBranch);
  const story = storyOf(open, id);
  const apply = story.chapters.includes(open.current) ? changeBranch : updateConversation;
  withUndo(
    t.branchDeleted({ name: branchLabel(story.name) }),
    () => apply((conversation) => marked(conversation, story, true)),
    (_before, _after, now) => marked(now, story, false),
  );
}

export function restoreBranch(story: Story): void {
  updateConversation((conversation) => marked(conversation, story, false));
}

const marked = (conversation: Conversation, { chapters }: Story, isDeleted: boolean): Conversation =>
  chapters.reduceRight((before, chapter) => withDeleted(before, chapter, isDeleted), conversation);

/** From a sub-agent to the call that started it. */
export function goToStartingCall(): void {
  const conversation = currentConversation();
  const place = placeOfCall(conversation, branchOf(conversation).startedBy ?? '');
  if (place) goToBranch(place.branch, { message: place.message, block: place.block });
  else notify('The trace does not hold the call that started this sub-agent.');
}
