import { expect, test } from 'vitest';
import { checkBody, isError } from './check';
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

const other = { id: 'toolu_02', input: { city: 'Bergen' } };
const sound = exchange(
  [call(), call(other)],
  [result(), result({ tool_use_id: other.id, content: 'Snow.' })],
);
const [question, turn, { content: results }] = sound.messages;
const answeredBy = (reply) => ({ messages: [question, turn, reply] });

test.each([
  ['in a list of their own', answeredBy(user(results))],
  ['without a type', answeredBy(user(results[0], { ...results[1], type: undefined }))],
  ['under the role `tool`', answeredBy({ role: 'tool', content: results })],
  [
    'under other ids',
    answeredBy(user(...results.map((block, n) => ({ ...block, tool_use_id: `call_${n}` })))),
  ],
  ['after a response stored twice', { messages: [question, turn, { ...turn }, user(...results)] }],
])('results %s are one error, and come out whole', (_, example) => {
  expect(checkBody(exampleBody(example), 'file').findings.filter(isError)).toHaveLength(1);
  expect(bodyAfter(example).messages).toEqual(sound.messages);
});

test('results that have their ids in another field go to those calls, whatever their order', () => {
  const reversed = results.toReversed();
  const reply = user(...reversed.map(({ tool_use_id: id, ...block }) => ({ ...block, id })));
  expect(bodyAfter(answeredBy(reply)).messages[2]).toEqual(user(...reversed));
});

test('the result of a call that was trimmed away does not pass for that of another', () => {
  const { messages } = bodyAfter(exchange([call()], [results[1]]));
  expect(messages[2].content).toMatchObject([
    { tool_use_id: 'toolu_01', is_error: true },
    {},
    { text: 'Snow.' },
  ]);
});

test('data that only looks like a block is kept', () => {
  const row = { type: 'document', title: 'Lease' };
  for (const content of [row, [row]])
    expect(JSON.stringify(bodyAfter(exchange([call()], [result({ content })])))).toContain('Lease');
});

test('properties given in place of a schema stay its properties', () => {
  const properties = { city: { type: 'string' } };
  expect(bodyAfter({ tools: [tool({ input_schema: properties })] }).tools).toEqual([
    tool({ input_schema: { type: 'object', properties } }),
  ]);
});

test('a new name keeps what letters it can', () => {
  const { tools } = bodyAfter({ tools: ['météo', '天气', '潮汐'].map((name) => tool({ name })) });
  expect(tools.map(({ name }) => name)).toEqual(['meteo', 'unnamed', 'unnamed_2']);
});

test('a record may end on a response that holds empty text', () => {
  const example = { messages: [QUESTION, assistant('', call())] };
  expect(repaired(example).changes).toEqual([]);
  expect(bodyAfter(example, 'request').messages[1]).toEqual(assistant(call()));
});

test('a finished conversation saved without `max_tokens` has no error', () => {
  expect(repaired({ max_tokens: undefined, messages: [QUESTION, assistant('Rain.')] }).changes).toEqual([]);
  expect(repaired({ max_tokens: undefined }).changes).toHaveLength(1);
});

test.each([
  [
    'a PDF sent as an image',
    'image',
    btoa('%PDF-1.4'),
    { type: 'document', source: { media_type: 'application/pdf' } },
  ],
  [
    'text sent as a PDF',
    'document',
    btoa('a,b'),
    { type: 'document', source: { type: 'text', data: 'a,b' } },
  ],
  [
    'a data URL',
    'image',
    `data:image/png;base64,${btoa('GIF89a')}`,
    { source: { media_type: 'image/gif', data: btoa('GIF89a') } },
  ],
  [
    'what cannot be read',
    'image',
    btoa('\0\0\0'),
    { type: 'text', text: expect.stringContaining('Placeholder') },
  ],
])('%s is mended by what its bytes are', (_, type, data, expected) => {
  const source = { type: 'base64', media_type: 'image/png', data };
  const { report } = repair(checkBody(exampleBody({ messages: [user({ type, source })] }), 'request'));
  expect(report.request.pairing.messages).toMatchObject([{ content: [expected] }]);
});

test('betas in the body join the header', () => {
  const { setup } = repair(
    checkBody(exampleBody({ betas: ['b-2026-01-01'] }), 'request', { betas: ['a-2026-01-01'] }, {}),
  ).report.request;
  expect([setup.betas, setup.params.betas]).toEqual([['a-2026-01-01', 'b-2026-01-01'], undefined]);
});

test('a system prompt that is lifted leaves its effort behind', () => {
  const output_config = { effort: 'low' };
  const body = exampleBody({
    model: 'claude-opus-5-6',
    messages: [{ role: 'system', content: 'Be brief.', output_config }, QUESTION],
  });
  expect(bodyOf(repair(checkBody(body, 'request')).report.request)).toMatchObject({
    system: 'Be brief.',
    messages: [{ role: 'system', content: [], output_config }, QUESTION],
  });
});
