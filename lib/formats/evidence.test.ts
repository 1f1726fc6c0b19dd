import { expect, test } from 'vitest';
import { asLines, open } from './test-support';

const call = { type: 'tool_use', id: 'c1', name: 'weather', input: {} };
const historyWith = (result, turn = call) => [
  { role: 'user', content: 'Rain?' },
  { role: 'assistant', content: [turn] },
  { role: 'user', content: [{ type: 'tool_result', ...result }] },
];
const agentScope = historyWith({ id: 'c1', name: 'weather', output: [{ type: 'text', text: 'No.' }] });
const named = agentScope.map((message, n) => ({ id: `m${n}`, name: message.role, ...message }));

test.each([
  ["AgentScope's messages", named],
  ['the same before a result has come', named.slice(0, 2)],
  ['its blocks in plain messages', agentScope],
  ['a call in fields of its own', historyWith({ content: 'No.' }, { type: 'tool_use', tool: 'w', args: {} })],
])('%s: refused as another format, unless sent as a request', async (_name, messages) => {
  for (const file of [messages, { messages }, asLines(messages)])
    await expect(open(file)).rejects.toThrow('a format that Loopstep does not know');
  expect((await open({ model: 'claude-x', max_tokens: 9, messages })).messages).toEqual(messages);
});

test.each([
  historyWith({ id: 'c1', name: 'weather', content: 'No.' }),
  historyWith({ tool_use_id: 'c1', output: 'No.' }),
  historyWith({ is_error: true }),
  historyWith({ tool_use_id: 'c1' }, { type: 'tool_use', id: 'c1', name: 'weather', arguments: '{}' }),
])('a history with a slip in a block still opens: %#', async (...messages) => {
  expect((await open(messages)).messages).toEqual(messages);
});
