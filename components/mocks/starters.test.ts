import { expect, test } from 'vitest';
import { replyAs } from './starters';

test('an error stays one as a template, and back', () => {
  const fixed = { kind: 'fixed', output: { content: 'No such order', isError: true } };
  const template = replyAs('template', fixed, {});
  expect(template).toEqual({ kind: 'template', text: 'No such order', isError: true });
  expect(replyAs('fixed', template, {})).toEqual(fixed);
});
