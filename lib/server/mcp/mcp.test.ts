import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { Hono } from 'hono';
import { afterAll, expect, test, vi } from 'vitest';
import { answer } from '@/e2e/support/mcp-server.mjs';
import { startStub } from '@/e2e/support/server-stub';
import { stringifyJson } from '@/lib/protocol/json';
import { MCP_PATH } from '@/lib/local-api/remote-tools';
import { mcpService } from './service';

vi.stubEnv('ANTHROPIC_API_KEY', 'dummy');
vi.stubEnv('LOOPSTEP_TEST_PASS', 'word');
const folder = mkdtempSync(join(tmpdir(), 'loopstep-mcp-'));
const remote = await startStub(async (request, response) => {
  if (request.method !== 'POST' || request.headers['x-pass'] !== 'word') return response.writeHead(405).end();
  const reply = answer(await json(request));
  response.writeHead(reply ? 200 : 202, { 'content-type': 'application/json' }).end(JSON.stringify(reply));
});

function configWith(content) {
  writeFileSync(join(folder, 'mcp.json'), JSON.stringify(content));
  return join(folder, 'mcp.json');
}

const node = (...args) => ({ command: process.execPath, args });
const service = await mcpService(
  configWith({
    mcpServers: {
      everything: node('node_modules/@modelcontextprotocol/server-everything/dist/index.js', 'stdio'),
      unruly: {
        ...node('e2e/support/mcp-server.mjs', '--stdio'),
        env: { GIVEN: '${LOOPSTEP_TEST_UNSET:-given}' },
      },
      remote: { url: remote.origin, headers: { 'x-pass': '${LOOPSTEP_TEST_PASS}' } },
      broken: node('-e', 'console.error("No token given")'),
      old: { type: 'sse', url: remote.origin },
      'wants/key': { ...node(), env: { KEY: '${ANTHROPIC_API_KEY}' } },
      off: { ...node(), disabled: true },
    },
  }),
);
const app = new Hono();
service.mount(app);
const post = (body) => app.request(MCP_PATH, { method: 'POST', body: stringifyJson(body) });
const call = async (server, tool, input = {}) => (await post({ server, tool, input })).json();
const saying = (...texts) => texts.map((text) => ({ type: 'text', text }));

afterAll(async () => {
  await service.close();
  remote.close();
  rmSync(folder, { recursive: true });
});

test('lists each server, or why it cannot', async () => {
  const get = async (path) => (await app.request(path)).json();
  const [everything, unruly, http, broken, old, wantsKey, ...others] = await Promise.all(
    (await get(MCP_PATH)).map((name) => get(`${MCP_PATH}/${encodeURIComponent(name)}`)),
  );
  expect(everything.tools).toContainEqual({
    name: 'echo',
    description: expect.any(String),
    input_schema: expect.objectContaining({ required: ['message'] }),
  });
  expect(http.tools).toEqual(unruly.tools);
  expect(unruly.tools[0]).toEqual({ name: 'notes.read', input_schema: { type: 'object' } });
  expect(broken.error).toContain('"broken" failed');
  expect(old.error).toContain('cannot be used for stdio or Streamable HTTP');
  expect(wantsKey.error).toContain('env.KEY: ${ANTHROPIC_API_KEY} is not set');
  expect(others).toEqual([]);
});

test('maps text, images and errors', async () => {
  expect(await call('everything', 'echo', { message: 'é' })).toEqual({ content: saying('Echo: é') });
  expect((await call('everything', 'get-tiny-image')).content).toContainEqual({
    type: 'image',
    source: { type: 'base64', media_type: 'image/png', data: expect.stringMatching(/^iVBOR/) },
  });
  expect((await call('everything', 'get-sum', { a: 'one' })).isError).toBe(true);
  expect(await call('remote', 'fail')).toEqual({
    isError: true,
    content: saying('No.', '[image left out: an error holds only text]'),
  });
  expect((await call('remote', 'sing')).content).toEqual(
    saying('[audio left out: the API does not take audio/wav]'),
  );
});

test('does not send an id that would be rounded', async () => {
  expect((await call('unruly', 'notes.read', { id: 2n ** 60n + 1n })).content).toContain('Not sent');
});

test('a child gets its own variables, and not the API key', async () => {
  expect((await call('unruly', 'has_key')).content).toEqual(saying('false given'));
});

test('a server that dies gives an error, and is started again', async () => {
  expect(await call('unruly', 'die')).toEqual({ isError: true, content: expect.stringContaining('closed') });
  expect((await call('unruly', 'notes.read')).content).toEqual(saying('A note.'));
});

test('a server that hangs gives an error', async () => {
  await call('unruly', 'notes.read');
  vi.useFakeTimers({ toFake: ['setTimeout'] });
  const hanging = call('unruly', 'hang');
  while (vi.getTimerCount() === 0) await new Promise(setImmediate);
  vi.runAllTimers().useRealTimers();
  expect(await hanging).toEqual({ isError: true, content: expect.stringContaining('timed out') });
});

test('a request cannot bring a server of its own', async () => {
  const response = await post({
    server: remote.origin,
    url: remote.origin,
    ...node(),
    tool: 'fail',
    input: {},
  });
  expect(response.status).toBe(404);
});

test('a file that is no config is refused by name', async () => {
  await expect(mcpService(configWith({ servers: {} }))).rejects.toThrow(
    /mcp\.json as an MCP config\. mcpServers/,
  );
});
