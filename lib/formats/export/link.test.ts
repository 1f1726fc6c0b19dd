import { randomBytes } from 'node:crypto';
import { expect, test } from 'vitest';
import { appendExchange, appendMessage } from '@/lib/conversation/append';
import { newConversation } from '@/lib/conversation/conversation';
import { BLANK_SETUP } from '@/lib/conversation/setup';
import { readConversations } from '../read';
import { packLink, unpackLink } from './link';

const saying = (content) => appendMessage(newConversation('Shared'), { role: 'user', content });
const response = {
  content: [{ type: 'tool_use', id: 't', name: 'n', input: { id: 12345678901234567891n } }],
};
const conversation = appendExchange(saying('日本語 😀'), 'api', BLANK_SETUP, {
  response,
  sse: 'event: ping',
});

test('a link opens as a new conversation with the same history, less its raw streams', async () => {
  const packed = await packLink(conversation);
  expect(encodeURIComponent(packed)).toBe(packed);
  const [opened] = (await readConversations([{ name: 'link', blob: await unpackLink(packed) }]))
    .conversations;
  expect(opened.id).not.toBe(conversation.id);
  expect(opened.tree.messages).toEqual(conversation.tree.messages);
  expect(opened.tree.exchanges[0].sse).toBeUndefined();
});

test('a conversation that does not fit has no link', async () => {
  expect(await packLink(saying(randomBytes(30_000).toString('hex')))).toBeUndefined();
});

test('a link that is cut, garbled or too long is refused with the cause', async () => {
  await expect(unpackLink((await packLink(conversation)).slice(0, -8))).rejects.toThrow('cut short');
  await expect(unpackLink('!')).rejects.toThrow('damaged');
  await expect(unpackLink('A'.repeat(40_000))).rejects.toThrow('longer than any');
});
