import fc from 'fast-check';
import { expect, test } from 'vitest';
import { appendExchange, appendMessage } from '@/lib/conversation/append';
import { newConversation } from '@/lib/conversation/conversation';
import { setupOfBody } from '@/lib/conversation/setup';
import { assign } from './assign';
import { judge } from './judge';

const setup = setupOfBody({
  model: 'claude-haiku-5-5',
  tools: [
    { name: 'find', input_schema: { type: 'object', properties: { id: { type: 'string' } } } },
    { name: 'pay', input_schema: { type: 'object' } },
  ],
});
const call = (name, input = {}) => ({ type: 'tool_use', id: `${name}${JSON.stringify(input)}`, name, input });
const text = (text) => ({ type: 'text', text });

function said(...content) {
  const start = appendMessage(newConversation('', { setup }), { role: 'user', content: 'Hi' });
  const response = { model: 'claude-haiku-5-5', content, usage: { input_tokens: 90, output_tokens: 10 } };
  return appendExchange(start, 'api', setup, { response });
}

const [findA, findB, pay] = [call('find', { id: 'A' }), call('find', { id: 'B' }), call('pay')];
const [anyFind, wantsA] = [{ tool: 'find' }, { tool: 'find', input: { id: 'A' } }];

test.each([
  [{ calls: [anyFind, wantsA], only: true }, [findA, findB]],
  [{ calls: [{ tool: 'pay' }, anyFind], in_order: true }, [findA, pay, findB]],
  [
    { calls: [{ tool: 'pay', input: { to: { city: 'Oslo' } } }] },
    [call('pay', { to: { city: 'Oslo', zip: 1 } })],
  ],
  [{ calls: [], only: true, answer: { contains: ['b c'], matches: '^a.*c$' } }, [text('a b'), text(' c')]],
  [{ first: 'find', never: ['pay'], at_most: { requests: 1, calls: 1, tokens: 100, usd: 1 } }, [findA]],
  [{ valid_input: false }, [call('find', { id: 1 })]],
])('%j holds', (expected, content) => {
  expect(judge(said(...content), expected)).toMatchObject({ status: 'passed', failures: [] });
});

test.each([
  [{ calls: [wantsA, wantsA] }, [findA], 'Missing call: find {"id":"A"}. The calls were: find.', undefined],
  [{ calls: [wantsA], only: true }, [findB], 'Different input to find. `id` is "B", and should be "A".', 0],
  [
    { calls: [{ tool: 'pay', input_schema: { required: ['cents'] } }] },
    [findA, pay],
    /lacks the required "cents"/,
    1,
  ],
  [{ calls: [{ tool: 'pay', input: { ids: [1] } }] }, [call('pay', { ids: [1, 2] })], /`ids` is \[1,2\]/, 0],
  [{ calls: [wantsA], only: true }, [findA, pay], 'Extra call: pay {}.', 1],
  [{ calls: [wantsA, { tool: 'pay' }], in_order: true }, [pay, findA], /^Out of order: pay/, 0],
  [{ first: 'find' }, [pay, findA], /but it was to pay/, 0],
  [{ never: ['pay'] }, [findA, pay], 'Forbidden call: pay {}.', 1],
  [{}, [call('find', { id: 1 })], /^Invalid input to find. At `id`/, 0],
  [{}, [call('invented')], /not defined/, 0],
  [{ answer: { contains: 'first' } }, [text('first'), pay, text('last')], /it is "last"/, 2],
  [{ at_most: { tokens: 99 } }, [pay], 'The tokens came to 100, over 99.', undefined],
])('%j fails, and points at the cause', (expected, content, failure, block) => {
  const { status, failures, checks } = judge(said(...content), expected);
  expect([status, failures.length]).toEqual(['failed', 1]);
  expect(failures[0]).toMatch(failure);
  expect(checks.find((check) => check.failure).at?.block).toBe(block);
});

test('what was given is not judged', () => {
  expect(judge(said(pay), { never: ['pay'], at_most: { requests: 0 } }, 2).status).toBe('passed');
});

test('a failed result is counted', () => {
  const result = { type: 'tool_result', tool_use_id: pay.id, is_error: true, content: 'No' };
  expect(judge(appendMessage(said(pay), { role: 'user', content: [result] }), {}).measures.failed_calls).toBe(
    1,
  );
});

test('what cannot be decided is an error, and neither a pass nor a failure', () => {
  const unpriced = appendMessage(said(), { role: 'assistant', content: 'Written by hand' });
  expect(judge(unpriced, { at_most: { usd: 1 } }).status).toBe('error');
  const input_schema = { $ref: '#/nowhere' };
  expect(judge(said(pay), { calls: [{ tool: 'pay', input_schema }] }).status).toBe('error');
});

test('the assignment is as large as any that a search finds', () => {
  const best = ([row, ...rest], taken = []) =>
    row
      ? Math.max(
          best(rest, taken),
          ...row.map((fit, at) => (fit && !taken.includes(at) ? 1 + best(rest, [...taken, at]) : 0)),
        )
      : 0;
  const rows = fc.array(fc.array(fc.boolean(), { minLength: 5, maxLength: 5 }), { maxLength: 5 });
  const property = fc.property(rows, (fits) => {
    const columns = assign(fits);
    expect(columns.every((column, row) => column === undefined || fits[row][column])).toBe(true);
    expect(new Set(columns.filter((column) => column !== undefined)).size).toBe(best(fits));
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
