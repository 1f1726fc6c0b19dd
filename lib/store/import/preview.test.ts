import 'fake-indexeddb/auto';
import { afterAll, expect, test, vi } from 'vitest';
import { appendMessage } from '@/lib/conversation/append';
import { newConversation, withBranch } from '@/lib/conversation/conversation';
import { openBlank } from '../library';
import { library } from '../saving';
import { currentConversation, updateConversation } from '../workbench';
import { Preview } from './preview';

function grown(conversation, count) {
  let result = conversation;
  for (let n = 0; n < count; n++) result = appendMessage(result, { role: 'user', content: `${n}` });
  return result;
}

function previewing() {
  openBlank();
  const [before, start] = [currentConversation(), grown(newConversation('Trace'), 1)];
  return { before, start, preview: new Preview(start) };
}

const draft = (conversation) => withBranch(conversation, { prompt: 'mine' });

afterAll(() => library.close());

test('an edit outlasts the rest of the import, even once the user has left', async () => {
  const { start, preview } = previewing();
  updateConversation(draft);
  const more = grown(start, 2);
  vi.spyOn(performance, 'now').mockReturnValueOnce(Infinity);
  preview.grow(more);
  expect(currentConversation()).toEqual(draft(more));
  openBlank();
  preview.finish(grown(more, 1));
  expect(await library.load(start.id)).toEqual(draft(grown(more, 1)));
});

test('history that the user added is kept beside the whole import', async () => {
  const { start, preview } = previewing();
  updateConversation((conversation) => appendMessage(conversation, 'mine'));
  preview.finish(grown(start, 2));
  expect(await library.load(start.id)).toEqual(grown(start, 2));
  expect((await library.load(currentConversation().id)).tree.messages.at(-1)).toBe('mine');
});

test('a cancelled import keeps an edited part, and otherwise puts back what was open', async () => {
  const { before, preview } = previewing();
  await preview.cancel();
  expect(currentConversation()).toBe(before);

  const edited = previewing().preview;
  updateConversation(draft);
  await edited.cancel();
  expect((await library.load(currentConversation().id)).branches[0].prompt).toBe('mine');
});
