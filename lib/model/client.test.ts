import { expect, onTestFinished, test, vi } from 'vitest';
import { countTokens, sendRequest } from './client';
import { jsonResponse, streamResponse } from './http';
import { eventsOf, writeEvent } from './sse';

const RESPONSE = { role: 'assistant', content: [{ type: 'text', text: '你好' }], stop_reason: 'end_turn' };
const EVENTS = eventsOf(RESPONSE).map(writeEvent);
const SSE_HEADERS = { 'content-type': 'text/event-stream' };
const body = { model: 'm', max_tokens: 1, messages: [] };

const send = (respond, request = {}) =>
  sendRequest({ kind: 'api', fetch: async () => respond() }, { body, ...request });

async function sent(source, request) {
  let seen;
  const fetch = async (url, init) => {
    seen = new Request(url, init);
    return jsonResponse(RESPONSE);
  };
  await sendRequest({ kind: 'api', fetch, ...source }, request);
  return { url: seen.url, headers: Object.fromEntries(seen.headers), text: await seen.text() };
}

test('sends the body exactly, with the version and betas', async () => {
  const { url, headers, text } = await sent(
    { baseUrl: 'http://127.0.0.1:1/relay' },
    { body: { id: 2n ** 60n, stray: null }, version: '2023-06-01', betas: ['a', 'b'] },
  );
  expect(url).toBe('http://127.0.0.1:1/relay/v1/messages');
  expect(text).toBe('{"id":1152921504606846976,"stray":null}');
  expect(headers).toMatchObject({ 'anthropic-version': '2023-06-01', 'anthropic-beta': 'a,b' });
  expect([headers.authorization, headers['x-api-key']]).toEqual([undefined, undefined]);
});

test('adds the key, and each MCP token to its own server only', async () => {
  const mcp_servers = [{ url: 'https://example.com/a' }, { url: 'https://example.com/b' }];
  const source = { apiKey: 'dummy', mcpTokens: { 'https://example.com/a': 'token' } };
  const { headers, text } = await sent(source, { body: { mcp_servers } });
  expect(headers.authorization ?? headers['x-api-key']).toContain('dummy');
  expect(JSON.parse(text).mcp_servers.map((server) => server.authorization_token)).toEqual([
    'token',
    undefined,
  ]);
});

test('reads a stream that is split inside a character, and keeps its bytes', async () => {
  const bytes = new TextEncoder().encode(EVENTS.join(''));
  const stream = new ReadableStream({
    start(controller) {
      for (const byte of bytes) controller.enqueue(Uint8Array.of(byte));
      controller.close();
    },
  });
  const outcome = await send(() => new Response(stream, { headers: { ...SSE_HEADERS, 'request-id': 'r1' } }));
  expect(outcome).toMatchObject({ response: RESPONSE, sse: EVENTS.join(''), requestId: 'r1' });
  expect(outcome.failure).toBeUndefined();
});

test.each([
  [401, 'authentication_error'],
  [429, 'rate_limit_error'],
  [529, 'overloaded_error'],
])('a %i is reported once, and not retried', async (status, type) => {
  let attempts = 0;
  const { failure } = await send(() => {
    attempts++;
    return jsonResponse({ type: 'error', error: { type, message: 'No.' } }, status, { 'retry-after': '7' });
  });
  expect(failure).toMatchObject({ status, type, message: 'No.', retryAfterSeconds: 7 });
  expect(attempts).toBe(1);
});

test("a proxy's page is not taken for a response", async () => {
  expect((await send(() => new Response('<h1>Bad gateway</h1>', { status: 502 }))).failure).toMatchObject({
    status: 502,
    message: expect.stringContaining('Bad gateway'),
  });
  expect((await send(() => new Response('<h1>Welcome</h1>'))).failure.message).toContain('upstream');
});

test('a refused connection names its cause', async () => {
  const { failure } = await send(() => Promise.reject(new Error('ECONNREFUSED')));
  expect(failure).toEqual({ type: 'connection_error', message: expect.stringContaining('ECONNREFUSED') });
});

test.each([
  ['an end without message_stop', [], 'stream_cut'],
  [
    'an error event',
    [writeEvent({ type: 'error', error: { type: 'overloaded_error' } })],
    'overloaded_error',
  ],
])('%s keeps what had arrived', async (_name, tail, type) => {
  const outcome = await send(() => streamResponse([...EVENTS.slice(0, 3), ...tail]));
  expect(outcome).toMatchObject({ failure: { type }, response: { content: RESPONSE.content } });
});

test('a connection that drops in mid-stream keeps what had arrived', async () => {
  let drop;
  const stream = new ReadableStream({
    start(controller) {
      controller.enqueue(new TextEncoder().encode(EVENTS.slice(0, 3).join('')));
      drop = () => controller.error(new Error('reset'));
    },
  });
  const source = { kind: 'api', fetch: async () => new Response(stream, { headers: SSE_HEADERS }) };
  const outcome = await sendRequest(source, { body }, ({ sse }) => sse && drop());
  expect(outcome).toMatchObject({
    failure: { type: 'connection_error' },
    response: { content: RESPONSE.content },
  });
});

test('Stop is told apart from a failure', async () => {
  const { failure } = await send(() => jsonResponse(RESPONSE), { signal: AbortSignal.abort() });
  expect(failure.type).toBe('stopped');
});

test('counts tokens', async () => {
  const fetch = async () => jsonResponse({ input_tokens: 12 });
  expect(await countTokens({ kind: 'api', fetch }, { body })).toBe(12);
});

test('count_tokens is sent only what it takes', async () => {
  let sentBody;
  const fetch = async (_url, init) => ((sentBody = JSON.parse(init.body)), jsonResponse({ input_tokens: 1 }));
  const advisor = { type: 'advisor_20260301', name: 'advisor' };
  const tools = [
    { type: 'web_search_20250305', name: 'web_search' },
    advisor,
    { name: 'a', defer_loading: true },
  ];
  const tool_choice = { type: 'tool', name: 'web_search' };
  await countTokens({ kind: 'api', fetch }, { body: { ...body, stream: true, tools, tool_choice } });
  expect(sentBody).toEqual({ model: 'm', messages: [], tools: [advisor, { name: 'a' }] });
});

test('an answer without a count is not taken for 0 tokens', async () => {
  const fetch = async () => jsonResponse({});
  await expect(countTokens({ kind: 'api', fetch }, { body })).rejects.toThrow('no `input_tokens`');
});

test.each([
  ['a stream that stalls', true, 5, () => new Response(new ReadableStream(), { headers: SSE_HEADERS })],
  ['a stream that never begins', true, 5, undefined],
  ['a request that is not streamed', false, 60, undefined],
])('%s is given up in the end, and blamed on the upstream', async (_name, stream, minutes, respond) => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const fetch = async (_url, { signal }) =>
    respond?.() ??
    new Promise((_resolve, reject) => signal.addEventListener('abort', () => reject(signal.reason)));
  const ended = vi.fn();
  const sending = sendRequest({ kind: 'api', fetch }, { body: { ...body, stream } }).finally(ended);
  await vi.advanceTimersByTimeAsync(minutes * 60_000 - 1000);
  expect(ended).not.toHaveBeenCalled();
  await vi.advanceTimersByTimeAsync(2000);
  expect((await sending).failure).toEqual({
    type: 'timeout_error',
    message: expect.stringContaining('upstream'),
  });
});

test('a key that an error event quotes is not kept, in the failure or in the raw stream', async () => {
  const apiKey = 'sk-dummy-planted';
  const quoting = writeEvent({ type: 'error', error: { type: 'api_error', message: `Bad key ${apiKey}` } });
  const fetch = async () => streamResponse([EVENTS[0], quoting]);
  const outcome = await sendRequest({ kind: 'api', apiKey, fetch }, { body });
  expect(outcome.failure.message).toBe('Bad key [key]');
  expect(outcome.failure.status).toBeUndefined();
  expect(JSON.stringify(outcome)).not.toContain(apiKey);
});

test('messages over 32 MB are refused without being sent', async () => {
  const messages = [{ role: 'user', content: 'x'.repeat(33e6) }];
  const { failure } = await send(() => jsonResponse(RESPONSE), { body: { ...body, messages } });
  expect(failure).toEqual({ type: 'request_too_large', message: expect.stringMatching(/^Not sent.* 33 MB/) });
});

test('Stop ends a stream whose fetch no longer listens to the signal', async () => {
  const stopping = new AbortController();
  const silent = new ReadableStream({
    start: (stream) => stream.enqueue(new TextEncoder().encode(EVENTS[0])),
  });
  const source = { kind: 'api', fetch: async () => new Response(silent, { headers: SSE_HEADERS }) };
  const outcome = await sendRequest(
    source,
    { body, signal: stopping.signal },
    ({ sse }) => sse && stopping.abort(),
  );
  expect(outcome).toMatchObject({ failure: { type: 'stopped' }, sse: EVENTS[0] });
});
