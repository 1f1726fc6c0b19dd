import { branchOf, type Conversation } from '@/lib/conversation/conversation';
import { pairings } from '@/lib/conversation/history';
import { messagesTo } from '@/lib/conversation/tree';
import { inSlices, stepsOf } from '@/lib/util/slices';

/** Pairs a history before it is shown, so that showing it is not one long task. */
export async function pairAhead(conversation: Conversation): Promise<void> {
  await inSlices(stepsOf(pairings(messagesTo(conversation.tree, branchOf(conversation).head))));
}
