import { once } from 'node:events';
import type { RequestListener } from 'node:http';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { rawRequest, startStub } from '@/e2e/support/server-stub';
import { TOKEN_HEADER } from '@/lib/local-api/server';
import { startServer } from './server';

const KEY = 'sk-ant-dummy-server-key';

async function relayTo(listener: RequestListener, access = {}) {
  const stub = await startStub(listener);
  const upstream = `${stub.origin}/gateway`;
  const server = await startServer({ port: 0, upstream, apiKey: KEY, files: [], services: [], ...access });
  onTestFinished(async () => {
    stub.close();
    await server.close();
  });
  const post = (headers = {}, body: string | Buffer = '{}', path = '/v1/messages') =>
    rawRequest(
      `${server.origin}/api/relay${path}`,
      { method: 'POST', headers: { [TOKEN_HEADER]: server.token, ...headers } },
      body,
    );
  return { post, stub, server };
}

const echo: RequestListener = (request, response) =>
  void text(request).then((body) =>
    response.end(JSON.stringify({ url: request.url, headers: request.headers, body })),
  );
const SSE = { 'content-type': 'text/event-stream' };

test('adds its key, and passes on nothing that belongs to the page', async () => {
  let key;
  const { post, server } = await relayTo((request, response) => {
    key = request.headers['x-api-key'];
    echo(request, response);
  });
  const sent = { origin: server.origin, cookie: 'a=b', referer: server.origin, 'anthropic-beta': 'x' };
  const body = '{"id": 12345678901234567890}';
  const seen = JSON.parse(await text(await post(sent, body, '/v1/messages/count_tokens')));
  const { host, connection, 'content-length': length, ...headers } = seen.headers;
  expect(headers).toEqual({ 'x-api-key': '[key]', 'anthropic-beta': 'x' });
  expect(key).toBe(KEY);
  expect(seen).toMatchObject({ url: '/gateway/v1/messages/count_tokens', body });
});

test.each(['authorization', 'x-api-key'])("prefers the page's own %s", async (name) => {
  const { post } = await relayTo(echo);
  const seen = await text(await post({ [name]: 'typed-key' }));
  expect(JSON.parse(seen).headers[name]).toBe('typed-key');
  expect(seen).not.toContain(KEY);
});

test('relays no other path', async () => {
  const { post } = await relayTo(echo);
  expect((await post({}, '{}', '/v1/files')).statusCode).toBe(404);
});

test('keeps the key out of an error that quotes it, and keeps the rest', async () => {
  const { post } = await relayTo((_request, response) =>
    response.writeHead(429, { 'retry-after': '7', 'x-seen-key': KEY }).end(`Slow down, ${KEY}`),
  );
  const answer = await post();
  expect([answer.statusCode, answer.headers['retry-after']]).toEqual([429, '7']);
  expect(answer.rawHeaders.join()).not.toContain(KEY);
  expect(await text(answer)).toBe('Slow down, [key]');
});

test('keeps the key out of an error event, though a chunk ends in the middle of it', async () => {
  let finish;
  const { post } = await relayTo((_request, response) => {
    response.writeHead(200, { ...SSE, 'request-id': KEY }).write(`event: error\ndata: "${KEY.slice(0, 9)}`);
    finish = () => response.end(`${KEY.slice(9)}"\n\n`);
  });
  const answer = await post();
  await once(answer, 'readable');
  finish();
  expect(await text(answer)).toBe('event: error\ndata: "[key]"\n\n');
  expect(answer.rawHeaders.join()).not.toContain(KEY);
});

test('neither follows a redirect nor hands it to the page', async () => {
  let requests = 0;
  const { post } = await relayTo((_request, response) => {
    requests++;
    response.writeHead(307, { location: `/elsewhere?key=${KEY}` }).end();
  });
  const answer = await post();
  expect([answer.statusCode, answer.headers.location, requests]).toEqual([502, undefined, 1]);
  expect(await text(answer)).toContain('redirect');
});

test("says in the API's shape that the upstream is unreachable", async () => {
  const { post, stub } = await relayTo(echo);
  stub.close();
  const answer = await post();
  expect(answer.statusCode).toBe(502);
  expect(JSON.parse(await text(answer))).toEqual({
    type: 'error',
    error: { type: 'api_error', message: expect.stringContaining(`could not reach ${stub.origin}`) },
  });
});

test('a stream that the upstream drops ends in good order, after what came before', async () => {
  const { post } = await relayTo((_request, response) =>
    response.writeHead(200, SSE).write('event: ping\n\n', () => response.destroy()),
  );
  expect(await text(await post())).toBe('event: ping\n\n');
});

test.each<[string, RequestListener]>([
  ['before it answers', (request, response) => request.resume().on('end', () => response.destroy())],
  ['in the middle of a body', (_request, response) => response.write('{"id":', () => response.destroy())],
])('blames an upstream that drops %s', async (_when, listener) => {
  const answer = await (await relayTo(listener)).post();
  expect(answer.statusCode).toBe(502);
  expect(await text(answer)).toMatch(/The upstream, .* closed the connection/);
});

test("sends the page's workspace, a token and custom headers, and quotes none of the server's back", async () => {
  let seen;
  const headers = {
    'x-gateway': 'Basic Z2F0ZXdheQ',
    'anthropic-beta': 'a-2026-01-01',
    'anthropic-workspace-id': 'own',
  };
  const { post } = await relayTo(
    (request, response) => {
      seen = request.headers;
      response.writeHead(401).end('No: dummy-token, Z2F0ZXdheQ, a-2026-01-01');
    },
    { apiKey: undefined, authToken: 'dummy-token', headers },
  );
  const answer = await post({ 'anthropic-workspace-id': 'wrkspc_1', 'anthropic-beta': 'b' });
  expect(seen).toMatchObject({
    authorization: 'Bearer dummy-token',
    'x-gateway': 'Basic Z2F0ZXdheQ',
    'anthropic-beta': 'a-2026-01-01,b',
    'anthropic-workspace-id': 'wrkspc_1',
  });
  expect(await text(answer)).toBe('No: [key], [key], a-2026-01-01');
});

test('streams, and leaves the upstream when the page does', async () => {
  let left: Promise<unknown> | undefined;
  const { post } = await relayTo((_request, response) => {
    left = once(response, 'close');
    response.writeHead(200, SSE).write('first\n');
  });
  const answer = await post();
  expect(String(await once(answer, 'data'))).toBe('first\n');
  answer.destroy();
  await expect(left).resolves.toEqual([]);
});
