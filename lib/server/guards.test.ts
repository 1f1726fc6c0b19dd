import type { Hono } from 'hono';
import { afterAll, expect, test } from 'vitest';
import { rawRequest, startStub } from '@/e2e/support/server-stub';
import { TOKEN_HEADER } from '@/lib/local-api/server';
import { attachService } from './attach/service';
import { browserService } from './browser/service';
import { ToolServers } from './tool-servers/registry';
import { toolServersService } from './tool-servers/service';
import { startServer } from './server';

let routes: Hono['routes'] = [];
let upstreamRequests = 0;
const stub = await startStub((_request, response) => response.end(String(++upstreamRequests)));
const server = await startServer({
  port: 0,
  upstream: stub.origin,
  apiKey: 'dummy',
  files: [{ name: 'trace.json', open: async () => new Blob(['[]']) }],
  services: [
    browserService(),
    toolServersService(new ToolServers({})),
    attachService(stub.origin, { mode: 'api', allowedTools: [], hold: false }),
    { mount: (app) => (routes = app.post('/api/added', (context) => context.text('ok')).routes) },
  ],
});
afterAll(async () => {
  stub.close();
  await server.close();
});

// Taken from the router, so that a new route is covered without being listed.
const everyRoute = [...new Set(routes.map(({ method, path }) => `${method} ${path}`))].map((route) =>
  route.replace('ALL', 'POST').replaceAll(/:\w+|\*/g, '0'),
);

async function statusOf(route: string, headers: Record<string, string>) {
  const [method, path] = route.split(' ');
  return (await rawRequest(server.origin + path, { method, headers })).resume().statusCode;
}

test.each(everyRoute)('%s refuses a foreign Host or Origin, even with the token', async (route) => {
  for (const foreign of [
    { host: 'example.test' },
    { host: 'localhost.example.test', origin: 'http://localhost.example.test' },
    { origin: 'https://example.test' },
    { origin: 'http://127.0.0.1:1' },
    { origin: 'null' },
    { origin: '' },
  ]) {
    expect(await statusOf(route, { [TOKEN_HEADER]: server.token, ...foreign })).toBe(403);
  }
  expect(upstreamRequests).toBe(0);
});

test.each([...everyRoute.filter((route) => route.includes(' /api/')), 'GET /%61pi/session'])(
  '%s refuses a missing or wrong token',
  async (route) => {
    expect(await statusOf(route, {})).toBe(403);
    expect(await statusOf(route, { [TOKEN_HEADER]: server.token.slice(1) })).toBe(403);
    expect(upstreamRequests).toBe(0);
  },
);

test.each(everyRoute.filter((route) => / \/(v1\/|messages)/.test(route)))(
  "%s refuses even Loopstep's own page",
  async (route) => {
    expect(await statusOf(route, { origin: server.origin })).toBe(403);
    expect(await statusOf(route, { 'sec-fetch-site': 'same-origin' })).toBe(403);
    expect(upstreamRequests).toBe(0);
  },
);

test.each(['127.0.0.1:1234', 'localhost:1234'])('the page gets in as %s', async (host) => {
  const headers = { host, origin: `http://${host}`, [TOKEN_HEADER]: server.token };
  expect(await statusOf('POST /api/added', headers)).toBe(200);
});

test("serves nothing from outside the page's folder", async () => {
  for (const path of ['/..%2fpackage.json', '/%2e%2e/package.json', '/../package.json']) {
    expect((await rawRequest(server.origin, { path })).resume().statusCode).toBeOneOf([400, 404]);
  }
});
