import { once } from 'node:events';
import type { RequestListener } from 'node:http';
import { buffer, text } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { describe, expect, onTestFinished, test } from 'vitest';
import { rawRequest, startStub } from '@/e2e/support/server-stub';
import type { AttachNews, AttachSettings } from '@/lib/local-api/attach';
import { unpackCaptures } from '@/lib/local-api/captured';
import { TOKEN_HEADER } from '@/lib/local-api/server';
import { stringifyJson } from '@/lib/protocol/json';
import { startServer } from '../server';
import { attachService } from './service';

const OWN_KEY = 'sk-ant-dummy-of-loopstep';
const PROGRAM_KEY = 'sk-ant-dummy-of-the-program';
const tool = (name: string) => ({ name, description: `Use ${name}.`, input_schema: { type: 'object' } });
const asking = (content: string, fields = {}) =>
  JSON.stringify({
    model: 'claude-opus-5',
    max_tokens: 500,
    messages: [{ role: 'user', content }],
    ...fields,
  });

async function attach(
  settings: Partial<AttachSettings>,
  listener: RequestListener = (_, response) => response.end(),
) {
  const stub = await startStub(listener);
  const service = attachService(stub.origin, { mode: 'off', allowedTools: ['*'], hold: false, ...settings });
  const server = await startServer({
    port: 0,
    upstream: stub.origin,
    apiKey: OWN_KEY,
    files: [],
    services: [service],
  });
  onTestFinished(async () => {
    stub.close();
    await server.close();
  });
  const page = (method: string, path: string, body?: unknown) =>
    rawRequest(
      `${server.origin}/api/attach${path}`,
      { method, headers: { [TOKEN_HEADER]: server.token } },
      JSON.stringify(body),
    );
  const news = async (saved: number[] = []) => {
    const { batch, ...rest }: AttachNews = JSON.parse(await text(await page('POST', '/news', saved)));
    return { ...rest, captures: unpackCaptures(batch) };
  };
  const send = (body: string | Uint8Array, options = {}, path = '/v1/messages') =>
    rawRequest(server.origin + path, { method: 'POST', ...options }, body);
  return { origin: server.origin, page, news, send };
}

test('is off until the page switches it on', async () => {
  const { send, page } = await attach({});
  expect(await text(await send(asking('Hello')))).toContain('Attach is off');
  await page('PATCH', '/settings', { mode: 'simulator' });
  expect((await send(asking('Hello'))).statusCode).toBe(200);
});

test('a body over 32 MB gets a 413, whether or not its length is declared', async () => {
  const { send } = await attach({ mode: 'api' });
  for (const headers of [{}, { 'transfer-encoding': 'chunked' }]) {
    const answer = await send(Buffer.alloc(34_000_000), { headers, agent: false });
    expect([answer.statusCode, JSON.parse(await text(answer)).error.type]).toEqual([
      413,
      'request_too_large',
    ]);
  }
});

describe('simulator', () => {
  test('labels its replies, counts tokens and lists models', async () => {
    const { send, origin, news } = await attach({ mode: 'simulator' });
    const answer = await send(asking('Hello'));
    expect(answer.headers['x-loopstep-source']).toBe('simulator');
    expect(answer.headers['request-id']).toMatch(/^req_simulated_\d+_/);
    expect(JSON.parse(await text(answer)).content[1].text).toMatch(/^\[Simulated, not Claude\] /);
    const count = await send(asking('Hello'), {}, '/v1/messages/count_tokens');
    expect(JSON.parse(await text(count)).input_tokens).toBeGreaterThan(0);
    expect(await (await fetch(`${origin}/v1/models`)).text()).toContain('claude-opus-5');
    expect((await news()).captures).toHaveLength(1);
  });

  test.each([
    [['*'], tool('lookup'), true],
    [['other'], tool('lookup'), false],
    [['*'], tool('Bash'), false],
    [['*'], { type: 'bash_20250124', name: 'bash' }, false],
    [['*'], { type: 'memory_20250818', name: 'memory' }, false],
    [['bash'], { type: 'bash_20250124', name: 'bash' }, true],
  ])('allowing %j, whether it calls %j: %s', async (allowedTools, definition, calls) => {
    const { send } = await attach({ mode: 'simulator', allowedTools });
    const answer = await send(
      asking(`Use ${definition.name}.`, { tools: [definition], tool_choice: { type: 'any' } }),
    );
    expect((await text(answer)).includes('"type":"tool_use"')).toBe(calls);
  });

  test('says that a body is not JSON', async () => {
    const { send } = await attach({ mode: 'simulator' });
    expect(await text(await send('{"model":'))).toContain('not valid JSON');
  });

  test('plays a message thread, and keeps like threads apart', async () => {
    const { send, news } = await attach({ mode: 'simulator' });
    const reply = async (body: string) => JSON.parse(await text(await send(body)));
    const marked = [{ type: 'text', text: 'Hello', cache_control: { type: 'ephemeral' } }];
    const turn = (thread: object, fields = {}) =>
      reply(asking('', { messages: [{ role: 'user', content: marked }], thread, ...fields }));
    let { id } = await turn({ type: 'create' }, { system: 'First' });
    await turn({ type: 'create' }, { system: 'Second' });
    for (let turns = 0; turns < 5; turns++)
      ({ id } = await turn({ type: 'continue', previous_message_id: id }));

    const last = (await news()).captures.at(-1)!;
    expect(last).toMatchObject({ thread: { known: true }, outcome: { response: { role: 'assistant' } } });
    expect(last.request).toMatchObject({ system: 'First', messages: { length: 11 } });
    const lost = await turn({ type: 'continue', previous_message_id: 'msg_unknown' });
    expect(lost.error.details.error_code).toBe('thread_not_found');
  });

  test('a capture comes again until it is acknowledged', async () => {
    const { send, news } = await attach({ mode: 'simulator' });
    for (let sent = 0; sent < 3; sent++) await text(await send('{}'));
    expect((await news()).captures.map(({ id }) => id)).toEqual([1, 2, 3]);
    expect((await news([2])).captures.map(({ id }) => id)).toEqual([1, 3]);
  });
});

describe('api', () => {
  test('passes headers and bytes unchanged both ways, and captures a readable copy without the key', async () => {
    const sent = Buffer.from('{ "id" : 12345678901234567890,\n"text": "\\u00e9 é" }');
    const returned = gzipSync('{"content": []}');
    const headers = {
      'x-api-key': PROGRAM_KEY,
      'accept-encoding': 'gzip',
      'anthropic-beta': 'a, b',
      'x-odd': '1',
    };
    const answerHeaders = { 'content-encoding': 'gzip', 'x-gateway': 'g', 'set-cookie': ['a=1', 'b=2'] };
    let seen;
    const { send, news } = await attach({ mode: 'api' }, async (request, response) => {
      const { host, connection, 'content-length': length, ...rest } = request.headers;
      seen = { url: request.url, headers: rest, body: await buffer(request) };
      response.writeHead(201, answerHeaders).end(returned);
    });
    const answer = await send(sent, { headers }, '/v1/messages?beta=true');
    expect(await buffer(answer)).toEqual(returned);
    expect(seen).toEqual({ url: '/v1/messages?beta=true', headers, body: sent });
    expect(answer).toMatchObject({ statusCode: 201, headers: answerHeaders });

    const { captures } = await news();
    expect(captures).toMatchObject([
      {
        request: { id: 12345678901234567890n, text: 'é é' },
        betas: ['a', 'b'],
        outcome: { response: { content: [] } },
      },
    ]);
    expect(stringifyJson(captures)).not.toContain(PROGRAM_KEY);
  });

  test("never lends Loopstep's key, nor keeps one that an error quotes", async () => {
    const { send, news } = await attach({ mode: 'api' }, (request, response) =>
      response.writeHead(401).end(request.rawHeaders.join()),
    );
    expect(await text(await send('{}'))).not.toContain(OWN_KEY);
    expect(await text(await send('{}', { headers: { authorization: `Bearer ${PROGRAM_KEY}` } }))).toContain(
      PROGRAM_KEY,
    );
    expect(JSON.stringify(await news())).not.toContain(PROGRAM_KEY);
  });

  test('keeps no key that an error event quotes or a message holds, and the program gets the event as it came', async () => {
    const event = `event: error\ndata: {"type":"error","error":{"message":"Bad ${PROGRAM_KEY}, planted-token"}}\n\n`;
    const { send, news } = await attach({ mode: 'api' }, (_, response) =>
      response.writeHead(200, { 'content-type': 'text/event-stream' }).end(event),
    );
    const body = asking(`KEY=${PROGRAM_KEY}`, { mcp_servers: [{ authorization_token: 'planted-token' }] });
    expect(await text(await send(body, { headers: { 'x-api-key': PROGRAM_KEY } }))).toBe(event);
    const { captures } = await news();
    expect(captures[0]!.outcome.failure?.message).toBe('Bad [key], [key]');
    expect(JSON.stringify(captures)).not.toMatch(/sk-ant|planted/);
  });

  const deep = (field: string, depth: number) => `{"${field}":${'['.repeat(depth)}${']'.repeat(depth)}}`;
  test.each([
    ['request', deep('messages', 50_000), '{"content":[]}'],
    ['response', asking('Hello'), deep('content', 3000)],
  ])('passes on a %s that is nested too deeply to keep, and says so', async (_, sent, returned) => {
    const { send, news } = await attach({ mode: 'api' }, (_, response) => response.end(returned));
    expect(await text(await send(sent))).toBe(returned);
    expect((await news()).captures[0]!.outcome.failure?.message).toContain('nested');
  });

  test('sends a threaded request on as it came, and captures it with its history', async () => {
    const received: string[] = [];
    const content = [{ type: 'text', text: 'Yes?' }];
    const { send, news } = await attach({ mode: 'api' }, async (request, response) =>
      response.end(JSON.stringify({ id: `msg_${received.push(await text(request))}`, content })),
    );
    const bodies = [
      asking('One', { system: 'Be brief.', thread: { type: 'create' } }),
      asking('Two', { thread: { type: 'continue', previous_message_id: 'msg_1' } }),
    ];
    for (const body of bodies) await text(await send(body));
    expect(received).toEqual(bodies);
    expect((await news()).captures[1]!.request).toMatchObject({
      system: 'Be brief.',
      messages: [{ content: 'One' }, { content }, { content: 'Two' }],
    });
  });

  test('keeps 50 streams whole and apart, each under way before any has ended', async () => {
    const ends: (() => void)[] = [];
    const { send, news } = await attach({ mode: 'api' }, async (request, response) => {
      const name = await text(request);
      response.write(`${name} begins, `);
      ends.push(() => response.end(`${name} ends`));
    });
    const names = Array.from({ length: 50 }, (_, index) => `stream ${index}`);
    const answers = await Promise.all(
      names.map((name) => send(name, { headers: { 'anthropic-beta': name.replace(' ', ',') } })),
    );
    await Promise.all(answers.map((answer) => once(answer, 'readable')));
    expect((await news()).underWay).toHaveLength(50);
    for (const end of ends) end();
    const whole = (name: string) => `${name} begins, ${name} ends`;
    expect(await Promise.all(answers.map((answer) => text(answer)))).toEqual(names.map(whole));
    const { captures, underWay } = await news();
    expect(underWay).toEqual([]);
    expect(
      captures.filter(({ betas, outcome }) => outcome.failure?.body === whole(betas.join(' '))),
    ).toHaveLength(50);
  });
});

describe('a held request', () => {
  async function holdOne(fields = {}) {
    let upstreamRequests = 0;
    const attached = await attach({ mode: 'api', hold: true }, (_, response) =>
      response.end(`upstream ${++upstreamRequests}`),
    );
    const changes = await attached.page('GET', '/changes');
    const program = new AbortController();
    const answer = attached.send(asking('Use lookup.', { tools: [tool('lookup')], ...fields }), {
      signal: program.signal,
    });
    await expect.poll(async () => (await attached.news()).held).toHaveLength(1);
    const release = (how: object) => attached.page('POST', '/held/1', how);
    return { ...attached, changes, program, answer, release, upstreamRequests: () => upstreamRequests };
  }

  test('is let go', async () => {
    const { release, answer } = await holdOne();
    await release({});
    expect(await text(await answer)).toBe('upstream 1');
  });

  test('gets a written reply, streamed if it asked for that', async () => {
    const { release, answer, upstreamRequests } = await holdOne({ stream: true });
    await release({ content: [{ type: 'text', text: 'Mine.' }] });
    expect(await text(await answer)).toContain('"text_delta","text":"Mine."');
    expect(upstreamRequests()).toBe(0);
  });

  test('goes on waiting where a scenario cannot be played, and then gets one that can', async () => {
    const { release, answer, news } = await holdOne();
    expect(await text(await release({ scenario: 'pause_turn' }))).toContain('add a server tool');
    await release({ scenario: 'rate_limit' });
    expect(await answer).toMatchObject({ statusCode: 429, headers: { 'retry-after': '5' } });
    expect(await news()).toMatchObject({
      held: [],
      captures: [{ scenario: 'rate_limit', source: 'simulator' }],
    });
  });

  test('is known to have a running program for as long as its connection is open', async () => {
    const { release, answer, send, page, news } = await holdOne();
    await release({ scenario: 'overloaded' });
    const { socket } = await answer;
    await page('PATCH', '/settings', { hold: false });
    const next = async (headers = {}) => {
      await text(await send(asking('Again'), { agent: false, headers }));
      return (await news()).captures.at(-1);
    };
    expect(await next({ 'x-stainless-retry-count': '1' })).toMatchObject({ retries: 1, stillConnected: [1] });
    socket.destroy();
    await expect.poll(next).toMatchObject({ stillConnected: [] });
  });

  test('goes on when the page leaves, and the breakpoint is cleared', async () => {
    const { changes, answer, news } = await holdOne();
    changes.destroy();
    expect(await text(await answer)).toBe('upstream 1');
    expect((await news()).settings.hold).toBe(false);
  });

  test('is never sent once its program has left', async () => {
    const { program, answer, news, release, upstreamRequests } = await holdOne();
    program.abort();
    await expect(answer).rejects.toThrow('aborted');
    await expect.poll(async () => (await news()).captures).toHaveLength(1);
    expect((await news()).captures[0]!.outcome.failure?.type).toBe('stopped');
    expect([(await release({})).statusCode, upstreamRequests()]).toEqual([404, 0]);
  });
});

test("passes the rest of the API on uncaptured, with the program's own key and no limit on size", async () => {
  const seen = [];
  const { send, news, page } = await attach({ mode: 'api' }, (request, response) => {
    const { method, url, headers } = request;
    void text(request).then((body) => {
      seen.push([method, url, headers['x-api-key'], body.length]);
      response.writeHead(201).end('done');
    });
  });
  const headers = { 'x-api-key': PROGRAM_KEY };
  const upload = await send(Buffer.alloc(40e6, 'x'), { headers }, '/v1/files?beta=true');
  expect([upload.statusCode, await text(upload)]).toEqual([201, 'done']);
  await text(await send('', { method: 'DELETE' }, '/v1/messages/batches/b1'));
  expect((await send('', { method: 'HEAD' }, '/v1/files/f1')).statusCode).toBe(201);
  expect(seen).toEqual([
    ['POST', '/v1/files?beta=true', PROGRAM_KEY, 40e6],
    ['DELETE', '/v1/messages/batches/b1', undefined, 0],
    ['HEAD', '/v1/files/f1', undefined, 0],
  ]);
  expect((await news()).captures).toEqual([]);
  for (const mode of ['simulator', 'off']) {
    await page('PATCH', '/settings', { mode });
    expect((await send('', { method: 'GET' }, '/v1/files')).statusCode).toBe(404);
  }
  expect(seen).toHaveLength(3);
});

test.each([
  ['gzip, deflate, br, zstd', 'gzip, deflate, br'],
  ['zstd;q=1, gzip;q=0.5, *', 'gzip;q=0.5'],
  ['zstd', 'identity'],
])('asks the upstream for no encoding that it cannot read: %s', async (offered, passed) => {
  const { send } = await attach({ mode: 'api' }, ({ headers }, response) =>
    response.end(headers['accept-encoding']),
  );
  expect(await text(await send(asking('Hello'), { headers: { 'accept-encoding': offered } }))).toBe(passed);
});
