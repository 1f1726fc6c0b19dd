import 'fake-indexeddb/auto';
import { afterAll, expect, test } from 'vitest';
import { newConversation } from '@/lib/conversation/conversation';
import { useLocalServer } from '../local-server';
import { library } from '../saving';
import { noteOrigin, savedFrom } from './origin';

const files = ['logs/a.json', 'a.json', 'b.json'];
useLocalServer.setState({ status: 'connected', info: { files, upstream: '', hasKey: false, prices: {} } });
afterAll(() => library.close());

const file = (name, ...parts) => [{ name, blob: new Blob(parts) }];
const idOf = async (inputs, index = 0) => (await savedFrom(inputs)).get(index)?.id;

async function saved(inputs, index = 0) {
  const conversation = newConversation('Trace');
  noteOrigin(inputs, new Map([[index, conversation.id]]), true);
  await library.save(conversation);
  return conversation.id;
}

test('a named file is known by its name and its bytes, through changes to its conversation', async () => {
  const long = 'x'.repeat(5_000_000);
  const id = await saved(file('a.json', long, 'one'));
  await library.update(id, (conversation) => ({ ...conversation, title: 'Mine' }));
  expect(await idOf(file('logs/a.json', long, 'one'))).toBe(id);
  expect(await idOf(file('a.json', long, 'two'))).toBeUndefined();
  expect(await idOf(file('b.json', long, 'one'))).toBeUndefined();
});

test('each conversation of a file is known by itself, and none that is in the bin', async () => {
  const inputs = file('a.json', 'several');
  const [first, second] = [await saved(inputs, 0), await saved(inputs, 1)];
  expect([await idOf(inputs, 0), await idOf(inputs, 1)]).toEqual([first, second]);
  await library.remove(first);
  expect([await idOf(inputs, 0), await idOf(inputs, 1)]).toEqual([undefined, second]);
});

test('a file that the command did not name is not known again', async () => {
  await saved(file('dropped.json', 'one'));
  expect(await idOf(file('dropped.json', 'one'))).toBeUndefined();
});
