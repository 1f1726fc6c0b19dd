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

test.each([
  [
    'image-source',
    'messages.2.content.0.tool_result.content.0.image.source.base64: The image was specified using the image/png media type, but the image appears to be a image/jpeg image',
  ],
  [
    'image-source',
    "messages.2.content.0.tool_result.content.0.image.source.base64.media_type: Input should be 'image/jpeg', 'image/png', 'image/gif' or 'image/webp'",
  ],
  ['image-source', 'messages.2.content.0.tool_result.content.0.image.source.base64: invalid base64 data'],
  ['image-source', 'messages.2.content.0.tool_result.content.0.image.source.base64: image cannot be empty'],
  ['image-source', 'Could not process image'],
  [
    'document-source',
    "messages.0.content.0.document.source.base64.media_type: Input should be 'application/pdf'",
  ],
  [
    'media-limits',
    'messages.2.content.0.tool_result.content.0.image.source.base64: image exceeds 10 MB maximum',
  ],
  [
    'media-limits',
    'At least one of the image dimensions exceed max allowed size for many-image requests: 2000 pixels',
  ],
  ['media-limits', 'too many images and documents: 104 + 1 > 100'],
  ['media-limits', 'A maximum of 100 PDF pages may be provided.'],
  ['lone-surrogate', 'The request body is not valid JSON: invalid high surrogate in string: line 1 column 9'],
  ['tool-name', 'tools.3.custom.name: String should have at most 128 characters'],
  [
    'context-management',
    "'claude-haiku-4-5' does not support the 'compact_20260112' context management strategy.",
  ],
  [
    'context-management',
    'context_management.edits.0.compact_20260112.trigger.value: Input should be greater than or equal to 50000',
  ],
  ['beta-header', 'context_management: Extra inputs are not permitted'],
  ['sampling', '`temperature` is deprecated for this model.'],
  ['sampling', '`top_k` must be unset when thinking is enabled. Please consult our documentation'],
  ['thinking-config', 'This model does not support the effort parameter.'],
  [
    'thinking-config',
    '"thinking.type.enabled" is not supported for this model. Use "thinking.type.adaptive" and "output_config.effort".',
  ],
  [
    'unsupported-tool',
    "'claude-haiku-4-5' does not support programmatic tool calling. The following tools have `allowed_callers` that require it: web_search.",
  ],
  ['header-in-body', 'anthropic_version: Extra inputs are not permitted'],
  [
    'cloud-model',
    '404 {"type":"error","error":{"type":"not_found_error","message":"model: us.anthropic.claude-opus-4-6-v1"}}',
  ],
])('%s is the likeliest rule for: %s', (id, text) => {
  expect([isApiError(text), readApiError(text).rules[0]?.id]).toEqual([true, id]);
});
