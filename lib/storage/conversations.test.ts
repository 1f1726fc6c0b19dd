import 'fake-indexeddb/auto';
import { afterEach, expect, test, vi } from 'vitest';
import { appendMessage } from '@/lib/conversation/append';
import { newConversation } from '@/lib/conversation/conversation';
import {
  listConversations,
  loadConversation,
  markDeleted,
  purgeDeleted,
  saveConversation,
  SaveConflict,
} from './conversations';
import { openDatabase } from './database';

function grown(conversation, count) {
  let result = conversation;
  for (let n = 0; n < count; n++)
    result = appendMessage(result, { role: 'user', content: [2n ** 64n + BigInt(n)] });
  return result;
}

afterEach(() => vi.restoreAllMocks());

test('a save adds pages for just the new rows, and a load gives everything back', async () => {
  const first = await saveConversation(grown(newConversation('Long'), 450));
  const second = await saveConversation(grown(first.conversation, 1), first);
  const third = await saveConversation({ ...second.conversation, title: 'Renamed' }, second);
  expect([first.pages, second.pages, third.pages]).toEqual([3, 4, 4]);
  expect(await loadConversation(first.conversation.id)).toEqual(third);
  expect(await loadConversation(first.conversation.id, first)).toEqual(third);
});

test('a save from a tab that has fallen behind is refused, and writes nothing', async () => {
  const shared = await saveConversation(grown(newConversation('Shared'), 1));
  const winner = await saveConversation(grown(shared.conversation, 1), shared);
  await expect(saveConversation(grown(shared.conversation, 5), shared)).rejects.toThrow(SaveConflict);
  expect(await loadConversation(shared.conversation.id)).toEqual(winner);
});

test('a save that dies after its pages leaves the one before it whole', async () => {
  const before = await saveConversation(grown(newConversation('Killed'), 1));
  const put = vi.spyOn(IDBObjectStore.prototype, 'put');
  const original = Object.getOwnPropertyDescriptor(IDBObjectStore.prototype, 'add').value;
  put.mockImplementation(function (...row) {
    if (this.name === 'heads') this.transaction.abort();
    return original.apply(this, row);
  });
  await expect(saveConversation(grown(before.conversation, 300), before)).rejects.toThrow();
  put.mockRestore();
  expect(await loadConversation(before.conversation.id)).toEqual(before);
});

test('a deleted conversation can come back until it is purged, and whole if a tab still has it', async () => {
  const stored = await saveConversation(grown(newConversation('Doomed'), 1));
  const { id } = stored.conversation;
  const isListed = async () => (await listConversations()).some((summary) => summary.id === id);
  await markDeleted(id, true);
  expect(await isListed()).toBe(false);
  await markDeleted(id, false);
  await purgeDeleted(Infinity);
  expect(await isListed()).toBe(true);

  await markDeleted(id, true);
  await purgeDeleted(Infinity);
  expect(await (await openDatabase()).get('pages', [id, 0])).toBeUndefined();
  await saveConversation(stored.conversation, stored);
  expect((await loadConversation(id)).conversation).toEqual(stored.conversation);
});
