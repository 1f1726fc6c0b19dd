import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { isApiError, locate, readApiError } from './api-error';
import { checkBody } from './check';
import { assistant, call, exampleBody, exchange, QUESTION, result, tool, user } from './examples';
import { dotted, valueAt } from './path';
import { bodyOf } from './request';

const ID = 'toolu_01LhTxYoSSY6YyUNqD1X';
const PLAIN = `messages.3: \`tool_use\` ids were found without \`tool_result\` blocks immediately after: ${ID}. Each \`tool_use\` block must have a corresponding \`tool_result\` block in the next message.`;
const BODY = JSON.stringify({ type: 'error', error: { type: 'invalid_request_error', message: PLAIN } });

const FORMS = {
  plain: PLAIN,
  'without backticks': PLAIN.replaceAll('`', ''),
  'wrapped in mid-word': `API Error: 400 ${BODY}`.replace(/.{23}/g, '$&\n     '),
  'wrapped in a frame': PLAIN.replace(/.{31}/g, '│ $& │\r\n'),
  'escaped three times': JSON.stringify({
    detail: JSON.stringify({ body: BODY.replaceAll('`', '\\u0060') }),
  }),
  'in colour': PLAIN.replace(/.{29}/g, '\u001b[31m$&\u001b[0m\n'),
  'passed on by a gateway': JSON.stringify({ error: { message: PLAIN, type: 'None', code: '400' } }),
  'the end of a traceback': `  File "agent.py", line 9\n    log(messages.0, [{"role": "user"}])\nBadRequestError: Error code: 400 - ${BODY}`,
  'a Python exception': `Traceback (most recent call last):\n  File "agent.py", line 9, in run\n    client.messages.create(model=MODEL, max_tokens=1024, messages=history)\nanthropic.BadRequestError: Error code: 400 - {'type': 'error', 'error': {'type': 'invalid_request_error', 'message': '${PLAIN}'}}`,
};

const history = (...reply) =>
  checkBody(
    exampleBody({
      messages: [
        QUESTION,
        assistant(call({ id: ID.slice(0, -1) })),
        user(result({ tool_use_id: ID.slice(0, -1) })),
        QUESTION,
        assistant('Again.', call({ id: ID })),
        user(...reply),
      ],
    }),
    'file',
  );

function placeOf(text, report) {
  const target = locate(readApiError(text), report);
  return target && `${dotted(target.path)} ${target.finding?.rule}`;
}

describe.each(Object.entries(FORMS))('an error that is %s', (_, text) => {
  test('is known for one, and explained', () => {
    expect(isApiError(text)).toBe(true);
    expect(readApiError(text).rules[0].id).toBe('missing-result');
    expect(readApiError(text).path).toEqual(['messages', 3]);
  });

  test('is tied by its id to the fault that the trace really has', () => {
    expect(placeOf(text, history('Stop.'))).toBe('messages.4.content.1 missing-result');
    expect(placeOf(text, history('Note.', result({ tool_use_id: ID })))).toBe(
      'messages.5.content.0 results-first',
    );
    expect(placeOf(text, history(result({ tool_use_id: ID })))).toBe('messages.4.content.1 undefined');
  });
});

test('an error about another conversation points nowhere', () => {
  expect(
    placeOf(PLAIN, checkBody(exampleBody(exchange([call({ id: 'other' })], ['Stop.'])), 'file')),
  ).toBeUndefined();
});

test('a path picks one tool of many, and skips the name of its kind', () => {
  const tools = Array.from({ length: 200 }, (_, index) =>
    tool({ name: index % 100 === 87 ? `a.${index}` : `a${index}` }),
  );
  const report = checkBody(exampleBody({ tools }), 'file');
  expect(placeOf('tools.187.custom.name: String should match pattern', report)).toBe(
    'tools.187.name tool-name',
  );
  expect(placeOf('tools.12.custom.input_schema: JSON schema is invalid', report)).toBe(
    'tools.12.input_schema undefined',
  );
  expect(placeOf("Tool 'a5' cannot have both defer_loading=true and cache_control set.", report)).toBe(
    'tools.5 undefined',
  );
});

test('a tool that the trace does not have is not taken for another', () => {
  const report = checkBody(exampleBody({ tools: [tool({ name: 'a.b' })] }), 'file');
  expect(placeOf('tools.187.custom.name: String should match pattern', report)).toBeUndefined();
});

test('an error without a path is tied to the finding of its rule', () => {
  expect(placeOf('text content blocks must be non-empty', history(result({ tool_use_id: ID }), ''))).toBe(
    'messages.5.content.1 empty-text',
  );
});

test.each([
  ['a request with its error', `${JSON.stringify(exampleBody({}))}\n${BODY}`],
  ['a tool', JSON.stringify(tool({ defer_loading: true }))],
  ['a server tool', '{"type": "web_search_20250305", "name": "web_search", "allowed_domains": ["a.com"]}'],
  ['Python messages', "[{'role': 'user', 'content': 'prompt is too long'}]"],
  ['prose', 'What is the weather?'],
])('%s is not an error alone', (_, text) => {
  expect(isApiError(text)).toBe(false);
});

test('any splice of errors is read, and points into the request or nowhere', () => {
  const piece = fc
    .tuple(fc.constantFrom(...Object.values(FORMS)), fc.nat(300), fc.nat(120))
    .map(([text, start, length]) => text.slice(start, start + length));
  const path = fc.stringMatching(
    /^(messages|tools|system)\.\d{1,2}(\.(content|\d|__proto__|tool_use)){0,4}: $/,
  );
  const report = history('Stop.');
  fc.assert(
    fc.property(fc.array(fc.oneof(piece, path, fc.string({ unit: 'binary' }))), (pieces) => {
      const target = locate(readApiError(pieces.join('')), report);
      if (target) expect(valueAt(bodyOf(report.request), target.path)).toBeDefined();
    }),
    { seed: 1, numRuns: 500 },
  );
});
