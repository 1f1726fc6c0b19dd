import {
  appendFileSync,
  chmodSync,
  existsSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll, expect, test, vi } from 'vitest';
import { messagesTo } from '@/lib/conversation/tree';
import { readConversations } from '@/lib/formats/read';
import { sendRequest } from '@/lib/model/client';
import { parseJson, stringifyJson } from '@/lib/protocol/json';
import { NOT_RECORDED, playerSource } from './player';
import { Recording } from './reader';
import { RecordingWriter } from './writer';

vi.mock('node:fs', { spy: true });

const folder = mkdtempSync(join(tmpdir(), 'loopstep-recording-'));
afterAll(() => rmSync(folder, { recursive: true }));
let files = 0;
const newPath = () => join(folder, `${++files}.jsonl`);

const headers = { version: '2023-06-01', betas: [] };
const tool = (description) => ({ name: 'find', description, input_schema: { type: 'object' } });

function loop(prompt, { turns = 3, scope, description = 'Finds.', system = 'Today is 2026-01-01.' } = {}) {
  const messages = [{ role: 'user', content: prompt }];
  return Array.from({ length: turns }, (_, turn) => {
    const request = {
      model: 'm',
      max_tokens: 9,
      system,
      tools: [tool(description)],
      messages: [...messages],
    };
    const content = [{ type: 'tool_use', id: `toolu_${turn}`, name: 'find', input: { q: `query ${turn}` } }];
    const result = { type: 'tool_result', tool_use_id: `toolu_${turn}`, content: `result ${turn}` };
    messages.push({ role: 'assistant', content }, { role: 'user', content: [result] });
    return {
      scope,
      source: 'api',
      headers,
      request,
      outcome: { response: { content, stop_reason: 'tool_use' } },
    };
  });
}

function written(exchanges, path = newPath(), keys = []) {
  const writer = new RecordingWriter(path, keys);
  for (const exchange of exchanges) writer.add(exchange);
  writer.finish();
  return path;
}

const textOf = (exchanges) => readFileSync(written(exchanges), 'utf8');
const playerOf = (exchanges, varying) => new Recording(written(exchanges)).player(undefined, varying);
const opened = (path) => readConversations([{ name: path, blob: new Blob([readFileSync(path)]) }]);

test('gives back any requests exactly', () => {
  const long = 'x'.repeat(150);
  const message = fc.record({
    role: fc.constantFrom('user', 'assistant'),
    content: fc.constantFrom('a', long, `${long}!`),
  });
  const exchange = fc.record({
    request: fc.record(
      {
        system: fc.constantFrom('s', long, null),
        messages: fc.oneof(
          { weight: 9, arbitrary: fc.array(message, { maxLength: 4 }) },
          fc.constantFrom('text', [['a', 0]]),
        ),
        other: fc.constantFrom(1, long),
      },
      { requiredKeys: [] },
    ),
    outcome: fc.constantFrom({ response: { content: long } }, { response: { content: 'a' } }, {}),
  });
  fc.assert(
    fc.property(fc.array(exchange, { maxLength: 12 }), (exchanges) => {
      const recording = new Recording(
        written(exchanges.map((one) => ({ ...one, scope: 's', source: 'api' }))),
      );
      const read = [...recording.exchanges('s')].map(({ request, outcome }) => ({ request, outcome }));
      recording.close();
      expect(stringifyJson(read)).toBe(stringifyJson(exchanges));
    }),
    { seed: 1, numRuns: 60 },
  );
});

test('keeps large integers, digits and the order of keys', () => {
  const text = '{"top_p":1.0,"messages":[{"role":"user","content":[{"2":1,"1":12345678901234567890}]}]}';
  const [{ request }] = new Recording(
    written([{ source: 'api', request: parseJson(text), outcome: {} }]),
  ).exchanges();
  expect(stringifyJson(request)).toBe(text);
});

test('stores a shared history and set-up once', () => {
  const text = textOf([...loop('The prompt', { scope: 'a' }), ...loop('Another', { scope: 'b', turns: 1 })]);
  for (const part of ['The prompt', 'Finds.', 'Today is', 'query 1', 'result 0'])
    expect(text.split(part)).toHaveLength(2);
});

test('stores a history once even where it is longer than the writer remembers', () => {
  const messages = Array.from({ length: 9000 }, (_, index) => ({
    role: 'user',
    content: `Message ${index}.`,
  }));
  const exchanges = [8998, 9000].map((length) => ({
    source: 'api',
    request: { messages: messages.slice(0, length) },
    outcome: {},
  }));
  expect(textOf(exchanges).split('Message 0.')).toHaveLength(2);
});

test('differs little when little changed, and not at all with the order in which loops end', () => {
  const [a, b] = [loop('A'), loop('B')];
  const before = textOf([...a, ...b]);
  const newLines = (exchanges) =>
    textOf(exchanges)
      .split('\n')
      .filter((line) => !before.includes(line));
  expect(textOf([b[0], a[0], a[1], b[1], b[2], a[2]])).toBe(before);
  expect(newLines(['A', 'B'].flatMap((prompt) => loop(prompt, { description: 'Seeks.' })))).toHaveLength(1);
  expect(newLines([...loop('0', { turns: 1 }), ...a, ...b])).toHaveLength(1);
});

test('holds no key', () => {
  const [key, token] = ['a-key-that-is-long-enough-1', 'a-token-that-is-long-enough-2'];
  const [exchange] = loop(`My key is ${key}`);
  const request = { ...exchange.request, mcp_servers: [{ url: 'u', authorization_token: token }] };
  const outcome = { failure: { type: 'api_error', status: 401, message: `Bad ${key} and ${token}` } };
  const text = readFileSync(written([{ ...exchange, request, outcome }], newPath(), [key]), 'utf8');
  expect(text).not.toMatch(/long-enough/);
  expect(text).toContain('My key is [key]');
});

test('leaves the earlier recording until the new one is whole, and what a crash leaves can be read', () => {
  const path = written(loop('Old'));
  const before = readFileSync(path, 'utf8');
  const writer = new RecordingWriter(path);
  for (const exchange of loop('New')) writer.add(exchange);
  appendFileSync(writer.partialPath, '{"exchange":"cut sh');
  expect(readFileSync(path, 'utf8')).toBe(before);
  expect([...new Recording(writer.partialPath).exchanges()]).toHaveLength(3);
  writer.finish();
  expect(readFileSync(path, 'utf8')).toContain('New');
  expect(readdirSync(folder).filter((name) => !name.endsWith('.jsonl'))).toEqual([]);
});

test('carries over the scopes that it is asked to keep', () => {
  const path = written(['a', 'b', 'c'].flatMap((scope) => loop('Old', { scope })));
  const writer = new RecordingWriter(path);
  writer.add(loop('New', { scope: 'b' })[0]);
  writer.finish((scope) => scope !== 'c');
  const recording = new Recording(path);
  expect(recording.scopes.map((scope) => [scope, [...recording.exchanges(scope)].length])).toEqual([
    ['a', 3],
    ['b', 1],
  ]);
});

test.skipIf(process.platform === 'win32')(
  'records through a link, and keeps a private recording private',
  () => {
    const [path, link] = [written(loop('Old')), newPath()];
    chmodSync(path, 0o600);
    symlinkSync(path, link);
    written(loop('New'), link);
    expect(readFileSync(path, 'utf8')).toContain('New');
    expect(statSync(path).mode & 0o777).toBe(0o600);
  },
);

test('reads a recording as a Windows editor saves it', () => {
  const path = newPath();
  writeFileSync(path, `\uFEFF${textOf(loop('A')).replaceAll('\n', '\r\n')}`);
  expect([...new Recording(path).exchanges()]).toMatchObject(loop('A').map(({ request }) => ({ request })));
});

test('of equal requests, a streamed one and a plain one each get their own outcome, in either order', () => {
  const [plain] = loop('A');
  const failure = { type: 'overloaded_error', message: 'Busy.' };
  const streamed = { ...plain, request: { ...plain.request, stream: true }, outcome: { failure } };
  const player = playerOf([streamed, plain]);
  expect([plain, streamed].map((sent) => player.play(sent).recorded.outcome.failure)).toEqual([
    undefined,
    failure,
  ]);
});

test('replaces nothing but a recording', () => {
  const path = newPath();
  writeFileSync(path, 'my program');
  expect(() => new RecordingWriter(path)).toThrow('is not a recording');
  expect(existsSync(`${path}.partial`)).toBe(false);
});

test.each([
  [(text) => text.replace('"version":1', '"version":2'), 'needs a newer Loopstep'],
  [(text) => text.replace(/\n.*"shared".*/, ''), /refers to|missing|no conversation/],
])('refuses a recording that it cannot read whole, case %#', async (damage, message) => {
  const path = written(loop('A'));
  writeFileSync(path, damage(readFileSync(path, 'utf8')));
  expect(() => new Recording(path)).toThrow(message);
  await expect(opened(path)).rejects.toThrow(message);
});

test('opens as a conversation for each loop', async () => {
  const exchanges = [...loop('Same', { scope: 'run 1' }), ...loop('Same', { scope: 'run 2' })];
  const { conversations, notes } = await opened(written(exchanges));
  expect(conversations.map(({ title, tree }) => [title, tree.exchanges.length])).toEqual([
    ['run 1', 3],
    ['run 2', 3],
  ]);
  const { tree } = conversations[1];
  expect(messagesTo(tree, tree.exchanges[2].parent)).toEqual(exchanges[2].request.messages);
  expect(notes).toEqual([]);
});

test('plays attempts in order, once each, however the request is spelt', async () => {
  const [exchange] = loop('A');
  const failure = { type: 'rate_limit_error', message: 'Wait.', status: 429, retryAfterSeconds: 2 };
  const source = playerSource(playerOf([{ ...exchange, outcome: { failure } }, exchange]));
  const content = [{ type: 'text', text: 'A', cache_control: { type: 'ephemeral' } }];
  const send = () =>
    sendRequest(source, {
      ...headers,
      body: { stream: true, ...exchange.request, messages: [{ content, role: 'user' }] },
    });
  expect((await send()).failure).toMatchObject(failure);
  expect((await send()).response.content).toEqual(exchange.outcome.response.content);
  expect((await send()).failure).toMatchObject({
    type: NOT_RECORDED,
    message: expect.stringContaining('recorded 2 times'),
  });
});

test('names the first place that differs from the nearest request', () => {
  const player = playerOf([...loop('Weather in Oslo'), ...loop('Refund order 17')]);
  const missOf = (sent) => player.play(sent).miss;
  expect(missOf(loop('Refund order 18')[0]).message).toBe(
    '`messages.0.content` differs from the recording.\n  recorded: "Refund order 17"\n  sent:     "Refund order 18"',
  );
  expect(missOf(loop('Refund order 17', { description: 'Seeks.' })[1]).difference.place).toBe(
    'tools.0.description',
  );
  const changed = JSON.parse(JSON.stringify(loop('Refund order 17')[2]).replace('result 1', 'other'));
  expect(missOf(changed).difference).toMatchObject({ place: 'messages.4.content.0.content', sent: 'other' });
  expect(missOf(loop('Refund order 17', { turns: 4 })[3]).message).toContain('goes on from the last request');
});

test.each([{ places: ['system'] }, { places: ['*.0.text'] }, { texts: [/\d{4}-\d\d-\d\d/g] }])(
  'lets %o vary, and no more',
  (varying) => {
    const player = playerOf(loop('A'), varying);
    const system = 'Today is 2027-02-02.';
    expect(player.play(loop('A', { system, description: 'Seeks.' })[0]).miss.difference.place).toBe(
      'tools.0.description',
    );
    expect(player.play(loop('A', { system })[0]).miss).toBeUndefined();
  },
);

test('after a write has failed, the earlier recording stays and the message says where the requests are', () => {
  const path = newPath();
  const [first, second] = loop('Hello');
  new RecordingWriter(path).finish();
  const earlier = readFileSync(path, 'utf8');
  const writer = new RecordingWriter(path);
  writer.add(first);
  vi.mocked(writeFileSync).mockImplementationOnce(() => {
    throw new Error('No space left.');
  });
  const message = `${path} is unchanged. ${path}.partial holds 1 request. No space left.`;
  expect(() => writer.add(second)).toThrow(message);
  expect(() => writer.finish()).toThrow(message);
  expect(readFileSync(path, 'utf8')).toBe(earlier);
  const partial = new Recording(writer.partialPath);
  expect([...partial.exchanges()]).toHaveLength(1);
  partial.close();
});

test.each([
  ['\n'.repeat(100_001), '100,000 blank lines'],
  ['['.repeat(5_000_001), '5,000,000 values'],
])('a recording that is padded out is refused by a named limit: case %#', (padding, limit) => {
  const path = newPath();
  new RecordingWriter(path).finish();
  writeFileSync(path, padding, { flag: 'a' });
  expect(() => new Recording(path)).toThrow(limit);
});
