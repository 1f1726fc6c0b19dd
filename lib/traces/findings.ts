import { checkConversation } from '@/lib/contract/conversation';
import type { Stance } from '@/lib/contract/request';
import type { Finding } from '@/lib/contract/rule';
import type { Conversation } from '@/lib/conversation/conversation';
import { isToolList } from '@/lib/formats/partial';

/** A file of tools is no request, so it is not blamed for the messages that it lacks. */
export const findingsOf = (conversation: Conversation, as?: Stance): Finding[] =>
  isToolList(conversation)
    ? checkConversation(conversation).filter(({ path }) => path[0] === 'tools')
    : checkConversation(conversation, as);
