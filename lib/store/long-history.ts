import { branchOf, type Conversation } from '@/lib/conversation/conversation';
import { pair } from '@/lib/conversation/history';
import { messagesTo } from '@/lib/conversation/tree';
import { sleep } from '@/lib/util/sleep';

const MESSAGES_PER_SLICE = 4000;

/** Pairs a long history a slice at a time, so that showing it is not one long task. */
export async function pairAhead(conversation: Conversation): Promise<void> {
  const messages = messagesTo(conversation.tree, branchOf(conversation).head);
  for (let length = MESSAGES_PER_SLICE; length < messages.length; length += MESSAGES_PER_SLICE) {
    await sleep();
    pair(messages.slice(0, length));
  }
}
