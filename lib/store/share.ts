import { unpackLink } from '@/lib/formats/export/link';
import { openConversation } from './library';
import { notify } from './notices';

export const linkTo = (packed: string): string => `${location.origin}${location.pathname}#share=${packed}`;

/** A link is read as a file is: it becomes a new conversation, and nothing in it runs until the user steps. */
export async function openShared(packed: string): Promise<void> {
  const [blob, { readConversations }] = await Promise.all([unpackLink(packed), import('@/lib/formats/read')]);
  const [conversation] = (await readConversations([{ name: 'The link', blob }])).conversations;
  if (!conversation) return;
  openConversation(conversation);
  notify('Opened the link as a new conversation. Nothing in it runs until you step.');
}
