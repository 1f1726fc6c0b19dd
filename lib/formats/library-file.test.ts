import { expect, test } from 'vitest';
import { newConversation } from '@/lib/conversation/conversation';
import { libraryFile } from './library-file';
import { readConversations } from './read';

const text = await (await libraryFile(['One', 'Two', 'Three'].map((title) => newConversation(title)))).text();

async function open(text) {
  const { conversations, notes } = await readConversations([{ name: 'library', blob: new Blob([text]) }]);
  return { titles: conversations.map(({ title }) => title), notes: notes.join(' ') };
}

test('a library opens as its conversations', async () => {
  expect(await open(text)).toEqual({ titles: ['One', 'Two', 'Three'], notes: '' });
});

test('a conversation that is damaged or cut off is reported, and the others open', async () => {
  const lacksOne = expect.stringContaining('It lacks 1 of its conversations.');
  expect(await open(text.replace('"current":0', '"current":7'))).toEqual({
    titles: ['Two', 'Three'],
    notes: lacksOne,
  });
  expect(await open(text.slice(0, text.lastIndexOf('{"format"')))).toEqual({
    titles: ['One', 'Two'],
    notes: lacksOne,
  });
});

test('a library of a newer version is refused', async () => {
  await expect(open(text.replace('"version":2', '"version":3'))).rejects.toThrow('format version 3');
});
