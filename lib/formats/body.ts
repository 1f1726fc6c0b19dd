import { branchOf, type Conversation } from '@/lib/conversation/conversation';
import { requestBody } from '@/lib/conversation/setup';
import { messagesTo } from '@/lib/conversation/tree';
import { asList, stringifyJson } from '@/lib/protocol/json';

/** The current branch as a request body on one line, with its last response as far as that came. */
export function toRequestLine(conversation: Conversation): string {
  const { tree } = conversation;
  const { head, setup } = branchOf(conversation);
  const last = tree.exchanges.at(-1);
  const content = asList(last?.failure && last.parent === head ? last.response?.content : undefined);
  const partial = content.length > 0 ? [{ role: 'assistant', content }] : [];
  return stringifyJson(requestBody(setup, [...messagesTo(tree, head), ...partial]));
}
