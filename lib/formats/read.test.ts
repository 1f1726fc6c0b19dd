import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { stringifyJson } from '@/lib/protocol/json';
import { toRequestLine } from './body';
import { readConversations } from './read';
import { streamConversations } from './stream';
import {
  asLines,
  CALLING,
  EVENTS,
  FIRST_REQUEST,
  open,
  QUESTION,
  REQUEST,
  RESPONSE,
  RESULTS,
  SSE,
} from './test-support';

const LOG = [
  { request: FIRST_REQUEST, response: RESPONSE },
  {
    request: REQUEST,
    status: 400,
    response: { type: 'error', error: { type: 'invalid_request_error', message: 'messages.2: No.' } },
  },
];

describe('Messages input', () => {
  test.each([
    REQUEST,
    { stray: 1, messages: [null, { role: 'tool', content: 3 }, 'x'], tools: null, model: 'claude-x' },
    { model: 'claude-x', messages: [{ role: 'assistant', content: null, tool_calls: [{ id: 'a' }] }] },
    { model: 'claude-x', max_tokens: 1 },
    { ...REQUEST, tools: [{ name: 't', input_schema: { properties: { password: {}, api_key: {} } } }] },
  ])('a body comes back exactly, and has no exchange: case %#', async (body) => {
    const { conversations } = await open(body);
    expect(conversations.map(toRequestLine)).toEqual([stringifyJson(body)]);
    expect(conversations[0].tree.exchanges).toEqual([]);
  });

  test.each([
    ['a list', stringifyJson(REQUEST.messages)],
    ['a message to a line', asLines(REQUEST.messages)],
    ['a log of lines', asLines(LOG)],
    ['a log as a list', stringifyJson(LOG, 2)],
    ['a log with a mark, CRLF and blank lines', `\uFEFF\r\n${asLines(LOG).replaceAll('\n', '\r\n\r\n')}`],
    ['a gzipped log', new Uint8Array(gzipSync(asLines(LOG)))],
    ['a log in a wrapper', { version: 1, exchanges: LOG }],
    [
      'requests and responses on their own lines',
      asLines([{ request: FIRST_REQUEST }, { response: RESPONSE }, { request: REQUEST }]),
    ],
    [
      'requests spread over their records',
      asLines([{ time: 1, ...FIRST_REQUEST, response: RESPONSE }, LOG[1]]),
    ],
    [
      "Bedrock's invocation log",
      asLines([
        { input: { inputBodyJson: FIRST_REQUEST }, output: { outputBodyJson: EVENTS } },
        { input: { inputBodyJson: REQUEST } },
      ]),
    ],
    [
      'a thread that the server holds',
      asLines([
        LOG[0],
        {
          request: {
            ...REQUEST,
            messages: [RESULTS],
            thread: { type: 'continue', previous_message_id: RESPONSE.id },
          },
        },
      ]),
    ],
    ['bodies in turn', asLines([FIRST_REQUEST, RESPONSE, REQUEST])],
    [
      'indented bodies in turn',
      [FIRST_REQUEST, RESPONSE, REQUEST].map((body) => stringifyJson(body, 2)).join('\n'),
    ],
    [
      'bodies as strings',
      asLines([
        { request_body: stringifyJson(FIRST_REQUEST), response_body: SSE },
        { request_body: stringifyJson(REQUEST) },
      ]),
    ],
    [
      'HTTP messages',
      asLines([
        {
          request: { url: 'http://x/v1/messages', body: FIRST_REQUEST },
          response: { status_code: 200, body_raw: SSE },
        },
        LOG[1],
      ]),
    ],
  ])('%s', async (_, file) => {
    const { conversations, messages } = await open(file);
    expect(conversations).toHaveLength(1);
    expect(messages).toEqual(REQUEST.messages);
  });

  test('the blocks of a response by themselves are one message', async () => {
    expect((await open(CALLING.content)).messages).toEqual([CALLING]);
  });

  test('responses alone are one loop within a file, and apart across files', async () => {
    expect((await open(SSE + SSE)).messages).toEqual([CALLING, CALLING]);
    expect((await open(SSE, SSE)).conversations).toHaveLength(2);
  });

  test('a recorded error stays with its request', async () => {
    const { tree, branches } = (await open(asLines(LOG))).conversations[0];
    expect(tree.exchanges[1]).toMatchObject({
      parent: branches[0].head,
      failure: { status: 400, message: 'messages.2: No.' },
    });
  });

  test('a request and a response in two files are one exchange', async () => {
    expect((await open(FIRST_REQUEST, RESPONSE)).messages).toEqual([QUESTION, CALLING]);
  });

  test("a batch's results find their requests", async () => {
    const requests = ['a', 'b'].map((custom_id) => ({ custom_id, params: FIRST_REQUEST }));
    const results = [
      { custom_id: 'b', result: { type: 'expired' } },
      { custom_id: 'a', result: { type: 'succeeded', message: RESPONSE } },
    ];
    const { conversations, messages } = await open({ requests }, asLines(results));
    expect(messages).toEqual([QUESTION, CALLING]);
    expect(conversations.map(({ title, tree }) => [title, tree.exchanges[0].failure?.type])).toEqual([
      ['a', undefined],
      ['b', 'expired'],
    ]);
  });
});

describe('streams', () => {
  test.each([
    ['SSE', SSE],
    ['SSE without blank lines', SSE.replaceAll('\n\n', '\n')],
    ['SSE with CRLF', SSE.replaceAll('\n', '\r\n')],
    ['SSE after HTTP headers', `HTTP/2 200\ncontent-type: text/event-stream\n\n${SSE}`],
    ['an event to a line', asLines(EVENTS)],
    ['a list of events', EVENTS],
  ])('%s', async (_, file) => {
    expect((await open(file)).messages).toEqual([CALLING]);
  });

  test('a cut stream keeps what came, and says where it broke', async () => {
    const { conversations, notes } = await open(SSE.slice(0, SSE.indexOf('event: content_block_stop') + 40));
    expect(conversations[0].tree.exchanges[0]).toMatchObject({
      failure: { type: 'stream_cut' },
      fragments: { 0: '{"id":12345678901234567890}' },
    });
    expect(notes.join()).toMatch(/line 11.*breaks off at line 8/);
  });
});

describe('logs of any make', () => {
  const [asked, answered] = [stringifyJson(FIRST_REQUEST), stringifyJson(RESPONSE)];
  const quoted = asked.replace(/[\\"]/g, '\\$&');
  const other = { ...REQUEST, messages: [{ role: 'user', content: 'Other' }] };

  test.each([
    ['the response named first', { result: RESPONSE, params: FIRST_REQUEST }],
    [
      'overlapping requests',
      asLines([
        { id: 1, request: FIRST_REQUEST },
        { id: 2, request: other },
        { id: 1, response: RESPONSE },
      ]),
    ],
    [
      'typed lines of a session',
      asLines([FIRST_REQUEST, RESPONSE].map((data) => ({ type: 'http', session_id: 's', data }))),
    ],
    ['curl and its output', `curl https://x \\\n -d "${quoted}"\n${answered}`],
    [
      "curl for Windows' cmd",
      `curl ^"https://x^" ^\n --data-raw ^"${quoted.replace(/["{}]/g, '^$&')}^"\n${answered}`,
    ],
    [
      'requests between streams',
      `> ${stringifyJson(other)}\n${SSE.replace('toolu_1', 'toolu_0')}> ${asked}\n${SSE}`,
    ],
    ['a request after a stream', `${SSE.replace('toolu_1', 'toolu_0')}${asked}\n${SSE}`],
  ])('%s', async (_name, file) => {
    const { conversations } = await open(file);
    expect(conversations.map(({ tree }) => tree.messages)).toContainEqual([QUESTION, CALLING]);
  });

  test('blocks that Python wrote as strings', async () => {
    const content = [
      `ToolUseBlock(id='toolu_1', input={'id': 12345678901234567890}, name='look', type='tool_use')`,
    ];
    const request = { ...REQUEST, messages: [QUESTION, { role: 'assistant', content }, RESULTS] };
    const attributes = { 'openinference.span.kind': 'LLM', 'input.value': stringifyJson(request) };
    for (const file of [request.messages, { request }, { name: 'n', spanId: 's', attributes }])
      expect((await open(file)).messages[1]).toEqual(CALLING);
  });
});

describe('credentials', () => {
  test('none is kept, and each is listed', async () => {
    const mcp_servers = [{ url: 'https://x', authorization_token: 'SECRET' }];
    const { conversations, notes } = await open({
      request: {
        url: 'https://x/v1/messages?key=SECRET',
        headers: { 'X-Api-Key': 'SECRET', Cookie: 'SECRET', 'anthropic-beta': 'a, b' },
        body: { ...FIRST_REQUEST, mcp_servers, api_key: 'SECRET' },
      },
      response: { headers: [{ name: 'Set-Cookie', value: 'SECRET' }], body: RESPONSE },
      client: { headers: [{ name: 'Authorization', value: 'SECRET' }], name: 'kept' },
    });
    expect(stringifyJson(conversations)).not.toContain('SECRET');
    expect(
      notes
        .join()
        .match(/(?<=: `)[\w-]+/g)
        .sort(),
    ).toEqual(['Authorization', 'api_key', 'authorization_token', 'cookie', 'set-cookie', 'x-api-key']);
    expect(conversations[0].branches[0].setup.betas).toEqual(['a', 'b']);
    expect(conversations[0].tree.nodes[1].extra.client.name).toBe('kept');
  });

  test('nor one under an unusual name, in a pair, or inside a string', async () => {
    const request = { ...FIRST_REQUEST, fallback_credit_token: { token: 'kept' } };
    const log = await open({
      request,
      response: RESPONSE,
      proxy: 'https://me:SECRET@host/?key=SECRET',
      sent: [['Cookie', 'SECRET'], 'x: Bearer SECRET', 'sk-ant-api03-SECRET-0123456789'],
      env: { GITHUB_TOKEN: 'SECRET', 'Helicone-Auth': 'SECRET' },
    });
    const session = await open([
      { type: 'system', session_id: 's', error: { headers: { 'set-cookie': 'SECRET' } } },
      { type: 'assistant', session_id: 's', message: RESPONSE },
    ]);
    expect(stringifyJson([log, session])).not.toContain('SECRET');
    expect(log.conversations[0].branches[0].setup.params.fallback_credit_token).toEqual({ token: 'kept' });
  });
});

describe('broken input', () => {
  test('a cut last line and a broken one are named, and the rest opens', async () => {
    const { messages, notes } = await open(`${asLines(LOG)}oops\n${asLines([{ hello: 1 }])}{"request": {"mo`);
    expect(messages).toEqual(REQUEST.messages);
    expect(notes.join('\n')).toMatch(/Line 5, the last, is cut off.*\n.*line 3.*\n.*no known format.*line 4/);
  });

  test.each([0, 2])('a cut document opens up to its last whole message, indented by %i', async (indent) => {
    const text = stringifyJson(REQUEST, indent);
    for (let end = text.indexOf('tool_result'); end < text.lastIndexOf('"') + 2; end++) {
      const { messages, notes } = await open(text.slice(0, end));
      expect(messages).toEqual([QUESTION, CALLING]);
      expect(notes.join()).toMatch(/Line \d+: The text is cut off/);
    }
  });

  test('text in another encoding gets a note', async () => {
    const { notes } = await open(new Uint8Array(Buffer.from('[{"role":"user","content":"café"}]', 'latin1')));
    expect(notes.join()).toContain('not UTF-8');
  });

  test('cut gzip opens as far as it goes', async () => {
    const lines = Array.from({ length: 9000 }, (_, i) => ({ role: 'user', content: `${i ** 3}` }));
    const { messages, notes } = await open(new Uint8Array(gzipSync(asLines(lines))).slice(0, -100));
    expect(messages.slice(0, 1000)).toEqual(lines.slice(0, 1000));
    expect(notes.join()).toMatch(/gzip data is damaged or cut off/);
  });

  test('one record and a cut one', async () => {
    const { messages, notes } = await open(`${asLines([LOG[0]])}{"request": {"mo`);
    expect(messages).toHaveLength(2);
    expect(notes.join()).toMatch(/Line 2.*cut off/);
  });

  test.each([
    ['', /empty/],
    ['Hello there', /No JSON/],
    ['{"name": "x"}', /`name`/],
    ['{\n"messages": [\n{"role": "user"', /Line 3: The text is cut off/],
    ['{\n"messages": [1\n2]}', /Line 3: Unexpected token/],
    [stringifyJson(LOG[1].response), /API error/],
    [`{"messages": ${'['.repeat(200)}${']'.repeat(200)}}`, /200 levels/],
    ['['.repeat(50_000) + '{"a', /200 levels|cut off|not closed/],
    [new Uint8Array(gzipSync(asLines(LOG))).slice(0, 40), /gzip/],
  ])('is refused with its cause: case %#', async (file, cause) => {
    await expect(open(file)).rejects.toThrow(cause);
  });

  test('a file past the limit is refused unread', async () => {
    await expect(readConversations([{ name: '', blob: { size: 500_000_001 } }])).rejects.toThrow('500 MB');
  });

  test('among several files, one that cannot be read becomes a note', async () => {
    expect((await open('Hello', REQUEST)).notes).toEqual([
      expect.stringMatching(/^file-0: Could not be read/),
    ]);
  });
});

test('a long file arrives in batches, wide characters whole across them', async () => {
  const records = Array.from({ length: 3000 }, (_, i) => ({
    type: i % 2 ? 'assistant' : 'user',
    message: { id: `m${i}`, ...(i % 2 ? CALLING : { ...RESULTS, content: '京'.repeat(99) }) },
  }));
  const batches = [];
  for await (const batch of streamConversations([{ name: '', blob: new Blob([asLines(records)]) }]))
    batches.push(batch);
  const pages = batches.flatMap(({ updates }) => updates.map(({ page }) => page));
  expect(pages[0].messages.length).toBeLessThan(1000);
  expect(pages.flatMap(({ messages }) => messages)).toHaveLength(3000);
  expect(stringifyJson(pages)).not.toContain('\uFFFD');
  expect(batches.at(-1).progress).toBe(1);
});
