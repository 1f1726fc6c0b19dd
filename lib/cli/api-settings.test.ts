import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { startStub } from '@/e2e/support/server-stub';
import { sendRequest } from '@/lib/model/client';
import { proxyFor } from '@/lib/server/proxy';
import { apiSourceFromEnvironment } from './api-settings';

const RESPONSE = JSON.stringify({ role: 'assistant', content: [] });

afterEach(() => void vi.unstubAllEnvs());

function setVariables(variables) {
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
}

async function stub(listener: RequestListener) {
  const { origin, close } = await startStub(listener);
  onTestFinished(close);
  return origin;
}

function sendWith(variables) {
  setVariables({ ANTHROPIC_API_KEY: 'dummy', ...variables });
  return sendRequest(apiSourceFromEnvironment(), { body: { messages: [] }, betas: ['b'] });
}

test('sends a token and custom headers, and keeps them out of an error that quotes them', async () => {
  let seen;
  const { failure } = await sendWith({
    ANTHROPIC_BASE_URL: await stub((request, response) => {
      seen = request.headers;
      response.writeHead(401).end('Refused dummy-token and pass:word-1');
    }),
    ANTHROPIC_API_KEY: '',
    ANTHROPIC_AUTH_TOKEN: 'dummy-token',
    ANTHROPIC_CUSTOM_HEADERS: 'X-Gateway: pass:word-1\r\n\nAnthropic-Beta: a',
  });
  expect(seen).toMatchObject({
    authorization: 'Bearer dummy-token',
    'x-gateway': 'pass:word-1',
    'anthropic-beta': 'a,b',
  });
  expect(failure.message).toContain('Refused [key] and [key]');
});

test.each([
  [{ ANTHROPIC_CUSTOM_HEADERS: 'a: b\nhidden' }, 'Line 2 of ANTHROPIC_CUSTOM_HEADERS'],
  [{ ANTHROPIC_API_KEY: 'hidden…' }, 'ANTHROPIC_API_KEY holds'],
  [{ ALL_PROXY: 'socks5://me:hidden@127.0.0.1:1' }, 'must be an http or https URL'],
])('refuses %o without quoting it', (variables, message) => {
  const attempt = () => sendWith({ ANTHROPIC_BASE_URL: 'http://127.0.0.1:1', ...variables });
  expect(attempt).toThrow(message);
  expect(attempt).not.toThrow('hidden');
});

test("goes through HTTP_PROXY with its login, which the proxy's own errors do not give away", async () => {
  let direct = 0;
  const upstream = await stub((_request, response) => response.end(String(++direct)));
  const asked = [];
  const proxy = await stub(({ url, headers }, response) => {
    if (asked.push([url, headers['proxy-authorization']]) === 1) response.end(RESPONSE);
    else response.writeHead(407).end(`${headers['proxy-authorization']} p@ssword-1`);
  });
  const variables = { ANTHROPIC_BASE_URL: upstream, HTTP_PROXY: proxy.replace('//', '//me:p%40ssword-1@') };
  expect((await sendWith(variables)).response).toBeDefined();
  expect(asked).toEqual([[`${upstream}/v1/messages`, `Basic ${btoa('me:p@ssword-1')}`]]);
  expect((await sendWith(variables)).failure.message).toContain('Basic [key] [key]');
  await sendWith({ ...variables, NO_PROXY: '127.0.0.1' });
  expect([asked.length, direct]).toEqual([2, 1]);
});

test('asks HTTPS_PROXY for a tunnel, and shows it no key', async () => {
  let asked;
  const proxy = createServer().on('connect', ({ url, rawHeaders }, socket) => {
    asked = [url, ...rawHeaders].join();
    socket.end('HTTP/1.1 403 Forbidden\r\ncontent-length: 9\r\n\r\nNo tunnel');
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void proxy.close());
  const { failure } = await sendWith({
    ANTHROPIC_BASE_URL: 'https://127.0.0.1:1',
    HTTPS_PROXY: `http://127.0.0.1:${proxy.address().port}`,
  });
  expect(asked).toMatch(/^127\.0\.0\.1:1,/);
  expect(asked).not.toContain('dummy');
  expect(failure).toMatchObject({ status: 403, message: expect.stringContaining('No tunnel') });
});

test('a proxy on another machine is not used for an upstream on this one', () => {
  setVariables({ HTTP_PROXY: 'http://proxy.example:3128' });
  expect(proxyFor('http://localhost:4000')).toBeUndefined();
  expect(proxyFor('http://gateway.example').origin).toBe('http://proxy.example:3128');
});

test.each<[string, RequestListener, string]>([
  [
    'a redirect',
    (_request, response) => response.writeHead(307, { location: '/other' }).end(),
    'never followed',
  ],
  ['a drop', (_request, response) => response.write('{', () => response.destroy()), 'The upstream, http'],
])('names the upstream for %s', async (_name, listener, message) => {
  const { failure } = await sendWith({ ANTHROPIC_BASE_URL: await stub(listener) });
  expect(failure.message).toContain(message);
});
