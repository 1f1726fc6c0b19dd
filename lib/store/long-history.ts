import { branchOf, type Conversation } from '@/lib/conversation/conversation';
import { pairings } from '@/lib/conversation/history';
import { messagesTo } from '@/lib/conversation/tree';
import { inSlices } from '@/lib/util/next-task';

/** Pairs a history before it is shown, so that showing it is not one long task. */
export async function pairAhead(conversation: Conversation): Promise<void> {
  await inSlices(pairings(messagesTo(conversation.tree, branchOf(conversation).head)));
}
