import { expect, test } from 'vitest';
import { appendExchange, appendMessage } from './append';
import { forkWithMessages } from './branches';
import { cacheMissOf } from './cache-miss';
import { newConversation } from './conversation';
import { historyOf } from './history';
import { setupOfBody } from './setup';

const BODY = { model: 'm', system: 'Be brief.', tools: [{ name: 'a' }, { name: 'b' }] };
const text = (value) => ({ type: 'text', text: value });

function secondRequest({ body = {}, cacheRead = 0, edit = (messages) => messages }) {
  const ask = (conversation, setup, usage) =>
    appendExchange(conversation, 'api', setupOfBody(setup), { response: { content: [text('Yes.')], usage } });
  const opened = appendMessage(newConversation(''), { role: 'user', content: [text('One'), text('Two')] });
  const first = appendMessage(ask(opened, BODY, { cache_creation_input_tokens: 900 }), {
    role: 'user',
    content: 'More',
  });
  const edited = forkWithMessages(first, edit(historyOf(first).messages));
  const { tree } = ask(edited, { ...BODY, ...body }, { cache_read_input_tokens: cacheRead });
  return cacheMissOf(tree, tree.exchanges[1]);
}

test('a request that reads all that was cached is no miss', () => {
  expect(secondRequest({ cacheRead: 900 })).toBeUndefined();
});

test.each([
  [{ body: { model: 'other', system: 'New.' } }, 'model'],
  [{ body: { tools: [{ name: 'a' }, { name: 'c' }], system: 'New.' } }, 'tools.1'],
  [{ body: { system: 'New.' } }, 'system.0'],
  [{ body: { tool_choice: { type: 'any' } } }, 'tool_choice'],
  [
    { edit: (messages) => messages.with(0, { role: 'user', content: [text('One'), text('2')] }) },
    'messages.0.content.1',
  ],
  [{ body: { tools: [{ name: 'a', cache_control: { type: 'ephemeral' } }, { name: 'b' }] } }, undefined],
])('a miss is traced to the first change in the order of the cache: %#', (change, changedAt) => {
  expect(secondRequest(change)).toMatchObject({
    lostTokens: 900,
    ...(changedAt ? { changedAt } : { reason: 'unknown' }),
  });
});
