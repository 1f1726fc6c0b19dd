import { expect, test } from 'vitest';
import { appendMessage } from '@/lib/conversation/append';
import { newConversation } from '@/lib/conversation/conversation';
import { checkAhead } from './ahead';
import { checkBranch } from './conversation';

const use = (n) => ({
  role: 'assistant',
  content: [{ type: 'tool_use', id: `t${n}`, name: 'f', input: {} }],
});
const result = (n) => ({
  role: 'user',
  content: [{ type: 'tool_result', tool_use_id: `t${n}`, content: 'ok' }],
});

/** One result answers the wrong call. */
const history = () => [
  { role: 'user', content: 'Go' },
  ...Array.from({ length: 1200 }, (_, n) => [use(n), result(n === 499 ? 0 : n)]).flat(),
];
const grown = (conversation, messages) =>
  messages.reduce((so, message) => appendMessage(so, message), conversation);
const found = (conversation) => checkBranch(conversation).findings.map(({ rule, path }) => [rule, path]);

test('a history that is checked as it arrives gets the findings of the whole', () => {
  const messages = history();
  const start = grown(newConversation('Trace'), messages.slice(0, 1000));
  const whole = grown(start, messages.slice(1000));
  const steps = [[...checkAhead(start)].length, [...checkAhead(whole, start)].length];
  // Only the round that was cut in two is gone through again, at each of the two cuts. A stretch adds a step.
  expect(steps).toEqual([501 + 1, 700 + 2 + 2]);
  expect(found(whole)).not.toEqual([]);
  expect(found(whole)).toEqual(found(grown(newConversation('Trace'), history())));
});
