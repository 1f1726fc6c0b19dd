import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { Hono } from 'hono';
import { afterAll, expect, onTestFinished, test, vi } from 'vitest';
import { answer, answerNewest } from '@/e2e/support/mcp-server.mjs';
import { startStub } from '@/e2e/support/server-stub';
import { stringifyJson } from '@/lib/protocol/json';
import { TOOL_SERVERS_PATH, totalRevision } from '@/lib/local-api/remote-tools';
import { readMcpConfig } from './config';
import { Connection } from './connection';
import { ToolServers } from '../tool-servers/registry';
import { toolServersService } from '../tool-servers/service';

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
const servers = new ToolServers({});
const service = toolServersService(servers);
await servers.addMcpConfig(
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
const post = (body) => app.request(TOOL_SERVERS_PATH, { method: 'POST', body: stringifyJson(body) });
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
    (await get(TOOL_SERVERS_PATH)).map(({ name }) => get(`${TOOL_SERVERS_PATH}/${encodeURIComponent(name)}`)),
  );
  expect(everything.tools).toContainEqual({
    name: 'echo',
    description: expect.any(String),
    input_schema: expect.objectContaining({ required: ['message'] }),
  });
  expect(http.tools).toEqual(unruly.tools);
  expect(unruly.tools[0]).toEqual({ name: 'notes.read', input_schema: { type: 'object' } });
  expect(broken.error).toMatch(/"broken" failed.*\nNo token given/);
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
  expect(await call('unruly', 'die')).toEqual({
    isError: true,
    content: expect.stringMatching(/status 1.*\nOut of ink/),
  });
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
  await expect(servers.addMcpConfig(configWith({ tools: {} }))).rejects.toThrow(
    /mcp\.json as an MCP config\. It has no/,
  );
});

test('structured content is kept beside text, unless the text repeats it', async () => {
  expect((await call('remote', 'count')).content).toEqual(saying('Two were found.', '{"ids":[1,2]}'));
  expect((await call('remote', 'repeat')).content).toEqual(saying('{ "ids": [1, 2] }'));
});

test("reads VS Code's file", async () => {
  mkdirSync(join(folder, '.vscode'));
  writeFileSync(join(folder, '.env'), 'A=file\nB=file');
  writeFileSync(
    join(folder, '.vscode/mcp.json'),
    `{ // Comments are allowed.
      "servers": {
        "local": { "type": "stdio", "command": "\${workspaceFolder}\${/}run", "envFile": ".env", "timeout": 90,
          "env": { "B": "\${env:LOOPSTEP_TEST_PASS}", "PORT": 80 }, },
        "far": { "type": "http", "url": "http://127.0.0.1/mcp", "timeout": 5000 },
        "asks": { "command": "run", "args": ["\${input:api-key}"] },
        "pries": { "command": "run", "args": ["\${env:ANTHROPIC_API_KEY}"] },
      },
    }`,
  );
  const { local, far, asks, pries } = Object.fromEntries(
    await readMcpConfig(join(folder, '.vscode/mcp.json')),
  );
  const env = { A: 'file', B: 'word', PORT: '80' };
  expect(local).toEqual({ command: join(folder, 'run'), cwd: folder, env, timeout: 90_000 });
  expect(far.timeout).toBe(5000);
  expect(asks.message).toContain('${input:api-key} asks for a prompt');
  expect(pries.message).toContain('never passed on');
});

function connect(config) {
  const connection = new Connection('it', { timeout: 60_000, ...config });
  onTestFinished(() => connection.close());
  return Object.assign(connection, {
    use: (tool) =>
      connection.call({ name: tool, input: {} }, new AbortController().signal).then(structuredClone),
  });
}

/** `handle` gets each message, and where it gives nothing back the message is answered as usual. */
async function connectOverHttp(handle, config) {
  const stub = await startStub(async (request, response) => {
    if (request.method !== 'POST') return response.writeHead(405).end();
    const message = await json(request);
    if (!handle(message, response, request)) reply(response, answer(message));
  });
  onTestFinished(() => stub.close());
  return connect({ url: stub.origin, ...config });
}
const reply = (response, body, status = body ? 200 : 202) =>
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
const EVENTS = { 'content-type': 'text/event-stream' };
const event = (message) => `data: ${JSON.stringify(message)}\n\n`;

test('speaks to servers that know only the newest protocol', async () => {
  const overHttp = await connectOverHttp((message, response) => {
    const body = answerNewest(message);
    return reply(response, body, body?.error && 400);
  });
  for (const connection of [overHttp, connect(node('e2e/support/mcp-server.mjs', '--stdio', '--newest'))]) {
    expect((await connection.list()).tools[0].name).toBe('notes.read');
    expect(await connection.use('notes.read')).toEqual({ content: saying('A note.') });
  }
});

test('an HTTP server that dies in a call is reported at once', async () => {
  const connection = await connectOverHttp(({ method }, response) => {
    if (method !== 'tools/call') return false;
    response.writeHead(200, EVENTS).write(': working\n\n', () => response.destroy());
    return true;
  });
  expect((await connection.use('hang')).content).toContain('connection was lost');
});

test('an HTTP server that was restarted gets a new session, and the call once', async () => {
  let session = 'first';
  let calls = 0;
  const connection = await connectOverHttp(({ method }, response, { headers }) => {
    if (method === 'initialize') response.setHeader('mcp-session-id', session);
    else if (headers['mcp-session-id'] !== session) return reply(response, {}, 404);
    if (method === 'tools/call') calls++;
    return false;
  });
  await connection.list();
  session = 'second';
  expect(await connection.use('notes.read')).toEqual({ content: saying('A note.') });
  expect(calls).toBe(1);
});

test("progress restarts the config's time limit", async () => {
  const progressToken = (message) => message.params._meta.progressToken;
  let working;
  const connection = await connectOverHttp(
    (message, response) => message.method === 'tools/call' && (working = { message, response }),
    { timeout: 100_000 },
  );
  await connection.list();
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => void vi.useRealTimers());
  const timers = vi.spyOn(globalThis, 'setTimeout');
  const limits = () => timers.mock.calls.filter(([, ms]) => ms === 100_000).length;
  const result = connection.use('notes.read');
  while (!working) await new Promise(setImmediate);
  working.response.writeHead(200, EVENTS);
  for (const progress of [1, 2]) {
    vi.advanceTimersByTime(70_000);
    const params = { progressToken: progressToken(working.message), progress };
    working.response.write(event({ jsonrpc: '2.0', method: 'notifications/progress', params }));
    while (limits() <= progress) await new Promise(setImmediate);
  }
  timers.mockRestore();
  working.response.end(event(answer(working.message)));
  expect(await result).toEqual({ content: saying('A note.') });
});

test.skipIf(process.platform === 'win32')('closing ends a stubborn server behind a shell', async () => {
  const script = '"$0" e2e/support/mcp-server.mjs --stdio --stubborn; true';
  const connection = connect({ command: 'sh', args: ['-c', script, process.execPath] });
  const pid = (await connection.use('pid')).content[0].text;
  await connection.close();
  const state = () => spawnSync('ps', ['-o', 'stat=', '-p', pid], { encoding: 'utf8' }).stdout.trim();
  await expect.poll(state).toMatch(/^(Z|$)/);
});

test('a command that does not exist is named', async () => {
  expect((await connect({ command: join(folder, 'absent') }).list()).error).toMatch(/started.*absent ENOENT/);
});

test("a crash does not show the server's token", async () => {
  const crashing = node('-e', 'console.error("Refused:", process.env.TOKEN)');
  const { content } = await connect({ ...crashing, env: { TOKEN: 'a-long-dummy-token' } }).use('any');
  expect(content).toMatch(/Refused: \[TOKEN\]$/);
});

test('a change of the list is announced, and a restart gives a new process', async () => {
  const ask = async (path, method) => (await app.request(TOOL_SERVERS_PATH + path, { method })).json();
  const names = ({ tools }) => tools.map(({ name }) => name);
  const pid = await call('unruly', 'pid');
  const announced = ask(`?after=${totalRevision(servers.all)}`);
  await call('unruly', 'grow');
  expect(await announced).toContainEqual({ name: 'unruly', isModule: false, revision: 1 });
  expect(names(await ask('/unruly'))).toContain('grown');

  const restarted = await ask('/unruly', 'DELETE');
  expect([names(restarted).includes('grown'), restarted.revision]).toEqual([false, 2]);
  expect(await call('unruly', 'pid')).not.toEqual(pid);
});
