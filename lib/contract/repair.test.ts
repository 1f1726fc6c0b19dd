import { expect, test } from 'vitest';
import { checkBody } from './check';
import { differences } from './differences';
import { assistant, call, exampleBody, exchange, QUESTION, result, THINKING, tool, user } from './examples';
import { repair } from './repair';
import { bodyOf } from './request';

const repaired = (example, as = 'file') => repair(checkBody(exampleBody(example), as));
const bodyAfter = (example, as?) => bodyOf(repaired(example, as).report.request);

test('a late result is moved, not invented, and the request still ends with the user', () => {
  const { messages } = bodyAfter({
    messages: [QUESTION, assistant(call()), user('Hello?'), assistant('Wait.'), user(result())],
  });
  expect(messages.slice(2)).toEqual([
    user(result(), 'Hello?'),
    assistant('Wait.'),
    { role: 'user', content: expect.stringContaining('Placeholder') },
  ]);
});

test('an invented result is an error that says it is a placeholder', () => {
  const { messages } = bodyAfter({ messages: [QUESTION, assistant(call()), QUESTION] });
  expect(messages[2]).toEqual(
    user(result({ is_error: true, content: expect.stringContaining('Placeholder') }), QUESTION.content),
  );
});

test('a saved conversation keeps its waiting call, unless it is to be sent', () => {
  const example = { messages: [QUESTION, assistant(call())] };
  expect(checkBody(exampleBody(example), 'file').findings).toMatchObject([{ severity: 'warning' }]);
  expect(checkBody(exampleBody(example), 'record').findings).toEqual([]);
  expect(repaired(example).changes).toEqual([]);
  expect(bodyAfter(example, 'request').messages).toHaveLength(3);
});

test('a renamed tool is renamed in its calls and in tool_choice, and keys keep their order', () => {
  const named = (name) => ({
    tools: [tool({ name })],
    tool_choice: { type: 'tool', name },
    ...exchange([call({ name })], [result()]),
  });
  expect(JSON.stringify(bodyAfter(named('weather.get')))).toBe(
    JSON.stringify(exampleBody(named('weather_get'))),
  );
});

test('one fix alone leaves the other faults, and differs only where it applies', () => {
  const report = checkBody(
    exampleBody({ tools: [tool({ name: 'a.b' })], ...exchange([call()], ['Stop.']) }),
    'file',
  );
  const { request, findings } = repair(
    report,
    report.findings.filter(({ rule }) => rule === 'missing-result'),
  ).report;
  expect(findings.map(({ rule }) => rule)).toContain('tool-name');
  expect(differences(report.request, request).map(({ label }) => label)).toEqual(['messages.2']);
});

const thoughtful = (fields) => ({
  messages: [
    QUESTION,
    assistant(THINKING, call()),
    user('Stop.'),
    assistant({ ...THINKING, signature: 'later' }, 'Stopped.'),
    QUESTION,
  ],
  ...fields,
});
const signatures = (example) => JSON.stringify(bodyAfter(example)).match(/(?<="signature":")\w+/g);

test('where thinking is bound to its prefix, what follows a change is dropped and listed', () => {
  const example = thoughtful({ model: 'claude-opus-5-6' });
  expect(signatures(example)).toEqual([THINKING.signature]);
  expect(repaired(example).changes.at(-1).fix.dropped).toEqual([
    'the `thinking` block at messages.3.content.0',
  ]);
  expect(signatures({ ...example, tools: [tool({ name: 'a.b' })] })).toBeNull();
});

test('thinking stays where it is not bound, or only may be', () => {
  const dropping = { type: 'adaptive', block_binding: { prefix_mismatch_behavior: 'drop_block' } };
  expect(signatures(thoughtful({}))).toHaveLength(2);
  expect(signatures(thoughtful({ model: 'claude-opus-5-6', thinking: dropping }))).toHaveLength(2);
  expect(signatures(thoughtful({ model: 'claude-opus-5-5' }))).toHaveLength(2);
  expect(repaired(thoughtful({ model: 'claude-opus-5-5' })).caution).toContain('some accounts');
});

test('moving cache markers does not unbind thinking', () => {
  const marked = Array.from({ length: 5 }, () => ({
    type: 'text',
    text: 'a',
    cache_control: { type: 'ephemeral' },
  }));
  expect(
    signatures({
      model: 'claude-opus-5-6',
      messages: [user(...marked), assistant(THINKING, 'Yes.'), QUESTION],
    }),
  ).toHaveLength(1);
});
