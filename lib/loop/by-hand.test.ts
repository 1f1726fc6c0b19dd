import { expect, test } from 'vitest';
import { appendMessage } from '@/lib/conversation/append';
import { newConversation, withPendingResult } from '@/lib/conversation/conversation';
import { historyOf } from '@/lib/conversation/history';
import { BLANK_SETUP, newTool } from '@/lib/conversation/setup';
import { editToolState, latestToolState, toolStateAt } from '@/lib/conversation/tool-state';
import { canCollectResults, leaveToUser, withEditedResult, withResultReady } from './by-hand';
import { acceptDrafts } from './prompt';
import { Runner } from './runner';

/** Two calls wait, and this source answers their tool. */
function waiting(source) {
  const tools = [newTool({ name: 'tool' }, { kind: 'rules', rules: [] })];
  const content = ['a', 'b'].map((id) => ({ type: 'tool_use', id, name: 'tool', input: {} }));
  const asked = appendMessage(newConversation('', { setup: { ...BLANK_SETUP, tools } }), {
    role: 'user',
    content: 'Go',
  });
  const conversation = appendMessage(asked, { role: 'assistant', content });
  const runner = new Runner(conversation, {
    resultSources:
      () =>
      async (...request) =>
        source(...request),
  });
  const confirm = (call, text) =>
    runner.update((now) => withResultReady(withEditedResult(now, call, { content: text }), call, true));
  return { runner, confirm, calls: historyOf(conversation).pairing.entries[1].calls };
}

const mocked = (changes) => ({ output: { content: 'mocked' }, producer: 'mock', changes });

test('a call that the user took over waits, even with its form empty, until it is handed back', async () => {
  const { runner, confirm, calls } = waiting(() => mocked());
  runner.update((now) => calls.reduce((next, call) => leaveToUser(next, call), now));
  runner.update((now) => withEditedResult(now, calls[1], { content: '' }));
  confirm(calls[0], 'typed');
  expect(canCollectResults(runner.conversation)).toBe(false);
  runner.update(acceptDrafts);
  expect(await runner.step()).toMatchObject({ kind: 'waiting', calls: [{ id: 'b' }] });

  runner.update((now) => withPendingResult(now, 'b', undefined));
  await runner.step();
  const results = historyOf(runner.conversation).messages[2].content;
  expect(results.map(({ content }) => content)).toEqual(['typed', 'mocked']);
});

test('what a source changed before it passed a call on is saved with the result that is typed', async () => {
  const { runner, confirm, calls } = waiting((_, { seen = 0 }) => ({ changes: { seen: seen + 1 } }));
  await runner.step();
  await runner.step();
  for (const call of calls) confirm(call, 'typed');
  await runner.step();
  expect(toolStateAt(runner.conversation)).toEqual({ seen: 2 });
});

test('an edit made while a turn waits outlasts the results that came before it', async () => {
  const { runner, confirm, calls } = waiting(({ id }) =>
    id === 'a' ? mocked({ x: 'tool', y: 'tool' }) : undefined,
  );
  await runner.step();
  expect(latestToolState(runner.conversation)).toEqual({ x: 'tool', y: 'tool' });
  runner.update((now) => editToolState(now, { x: 'user', y: null, z: 'user' }));
  confirm(calls[1], 'typed');
  await runner.step();
  expect(historyOf(runner.conversation).messages).toHaveLength(3);
  expect(toolStateAt(runner.conversation)).toEqual({ x: 'user', z: 'user' });
});
