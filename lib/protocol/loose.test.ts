import { expect, test } from 'vitest';
import { sameMessage } from './loose';

const user = (content) => ({ role: 'user', content });
const text = { type: 'text', text: 'Hi' };
const result = { type: 'tool_result', tool_use_id: 'a' };

test.each([
  ['a string is one text block', 'Hi', [{ ...text, citations: null, cache_control: {} }], true],
  [
    'defaults may be spelt out',
    [{ ...result, content: 'Hi' }],
    [{ ...result, content: [text], is_error: false }],
    true,
  ],
  ['is_error counts', [result], [{ ...result, is_error: true }], false],
  ['a null in an input counts', [{ input: { caller: null } }], [{ input: {} }], false],
])('%s', (_name, left, right, same) => {
  expect(sameMessage(user(left), user(right))).toBe(same);
});
