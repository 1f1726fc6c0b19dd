import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { build } from 'esbuild';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { startStub } from '@/e2e/support/server-stub';
import { toPython } from '@/lib/formats/export/python';
import { readConversations } from '@/lib/formats/read';
import { eventsOf, writeEvent } from '@/lib/model/sse';
import { CLI_BUNDLE } from '@/scripts/cli-bundle';

const KEY = 'sk-ant-dummy-of-the-program';
/** A Python that has the `anthropic` package. */
const PYTHON = process.env.LOOPSTEP_TEST_PYTHON ?? '';
const RUNNER = [process.execPath, 'e2e/support/programs/tool-runner.mjs', 'Oslo', 'Lima', 'Rome'];

const folder = mkdtempSync(join(tmpdir(), 'loopstep-record-'));
beforeAll(async () => {
  const entryPoints = ['lib/cli/main.ts'];
  await build({ ...CLI_BUNDLE, entryPoints, outdir: folder, outExtension: { '.js': '.mjs' } });
});
afterAll(() => rmSync(folder, { recursive: true }));
let files = 0;
const newTape = () => join(folder, `${++files}.jsonl`);

/** The upstream is a closed port unless a test gives another. */
function start(args, env = {}) {
  const child = spawn(process.execPath, [join(folder, 'main.mjs'), ...args], {
    env: { ...process.env, ANTHROPIC_BASE_URL: 'http://127.0.0.1:1', ...env },
  });
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) child[name].on('data', (chunk) => (output[name] += chunk));
  return { child, ended: once(child, 'close').then(([status, signal]) => ({ status, signal, ...output })) };
}

const simulate = (tape, command) => start(['record', tape, '--source', 'simulator', '--', ...command]).ended;
const replay = (tape, command, env = {}, flags = [] as string[]) =>
  start(['replay', tape, ...flags, '--', ...command], env).ended;
const opened = (tape) => readConversations([{ name: tape, blob: new Blob([readFileSync(tape)]) }]);

/** A program in which `ask` sends a prompt, or any other fields. */
const program = (code) => [
  process.execPath,
  '--input-type=module',
  '-e',
  `const ask = (content, fields, path = '/v1/messages') => fetch(process.env.ANTHROPIC_BASE_URL + path, {
    method: 'POST',
    headers: { 'x-api-key': process.env.ANTHROPIC_API_KEY, 'anthropic-version': '2023-06-01' },
    body: JSON.stringify({ model: 'claude-opus-5', max_tokens: 99, messages: [{ role: 'user', content }], ...fields }),
  });
  ${code}`,
];

async function expectToReplay(command) {
  const tape = newTape();
  const recorded = await simulate(tape, command);
  expect(recorded).toMatchObject({ status: 0, stdout: expect.stringMatching(/Hail in Oslo.*Hail in Lima/s) });
  expect(recorded.stderr).not.toContain('contract error');
  const replayed = await replay(tape, command);
  expect(replayed).toMatchObject({ status: 0, stdout: recorded.stdout });
  expect(replayed.stderr).toBe(`loopstep: ${tape} holds the simulator's responses, not Claude's.\n`);

  const changed = await replay(tape, command, { WEATHER: 'Sun' });
  expect(changed.status).toBe(1);
  expect(changed.stderr).toMatch(
    /`messages.2.content.0.content` differs.*\n.*"Hail in (\w+)"\n.*"Sun in \1"/,
  );
  const missed = changed.stderr.match(/loopstep: a request is not.*\n.*\n.*/g)!;
  expect(missed, 'no miss is retried').toEqual([...new Set(missed)]);
  return tape;
}

test("the SDK's tool runner replays, with a date that may vary", async () => {
  const tape = await expectToReplay(RUNNER);
  const { conversations } = await opened(tape);
  expect(conversations.map(({ tree }) => tree.exchanges.map(({ source }) => source))).toEqual(
    Array(3).fill(['simulator', 'simulator']),
  );
  const later = await replay(tape, RUNNER, { TODAY: '2027-02-03' }, [
    '--vary-text',
    String.raw`\d{4}-\d\d-\d\d`,
  ]);
  expect(later.status).toBe(0);
});

test("Vercel's ai replays", async () => {
  await expectToReplay([process.execPath, 'e2e/support/programs/vercel-ai.mjs']);
});

describe.runIf(PYTHON)("Python's SDK", () => {
  test('replays, and runs the Python that is exported from its recording', async () => {
    const { conversations } = await opened(
      await expectToReplay([PYTHON, 'e2e/support/programs/tool_runner.py']),
    );
    const [script, tape] = [join(folder, 'loop.py'), newTape()];
    writeFileSync(script, toPython(conversations[0]));
    const ran = await simulate(tape, [PYTHON, script]);
    expect(ran).toMatchObject({ status: 0, stdout: expect.stringContaining('Hail in Lima') });
    expect(ran.stderr).toMatch(/get_weather\({'city': 'Lima'}\).*recorded 2 requests in [^\n]*\n$/s);
    expect(await replay(tape, [PYTHON, script])).toMatchObject({ status: 0, stdout: ran.stdout });
  });
});

test('errors, broken streams and token counts replay as the upstream gave them, and no key is kept', async () => {
  const message = {
    id: 'msg_1',
    type: 'message',
    role: 'assistant',
    content: [{ type: 'text', text: 'Hi' }],
    stop_reason: 'end_turn',
  };
  const events = eventsOf(message).map(writeEvent);
  const sse = { 'content-type': 'text/event-stream' };
  const error = (said) =>
    JSON.stringify({ type: 'error', error: { type: 'overloaded_error', message: said } });
  const answers = [
    (to) => to.writeHead(429, { 'retry-after': '7', 'x-should-retry': 'true' }).end(error('Wait.')),
    (to) => to.writeHead(502).end('<html>Bad gateway</html>'),
    (to) => to.writeHead(200, sse).end(`${events[0]}event: error\ndata: ${error('Busy.')}\n\n`),
    (to) => to.writeHead(200, sse).write(events[0], () => to.destroy()),
    (to) =>
      to.writeHead(200, { ...sse, 'content-encoding': 'gzip' }).end(gzipSync(events.join(': ping\n\n'))),
    (to) => to.end('{"input_tokens":12}'),
    (to) => to.writeHead(401).end(error(`Bad key ${KEY}`)),
  ];
  const keys: unknown[] = [];
  const upstream = await startStub(async (request, response) => {
    await json(request);
    answers[keys.push(request.headers['x-api-key']) - 1](response);
  });
  onTestFinished(() => upstream.close());
  const command = program(`
    for (const path of [...Array(5), '/v1/messages/count_tokens', undefined]) {
      const response = await ask('Hello', path ? {} : { stream: true }, path);
      const { status, headers } = response;
      console.log(status, headers.get('retry-after'), headers.get('x-should-retry'), await response.text().catch(() => 'dropped'));
    }`);
  const tape = newTape();
  const recorded = await start(['record', tape, '--', ...command], {
    ANTHROPIC_BASE_URL: upstream.origin,
    ANTHROPIC_API_KEY: KEY,
  }).ended;
  expect(keys).toEqual(Array(7).fill(KEY));
  expect(recorded.stdout).toMatch(/^429 7 true.*Bad gateway.*Busy.*dropped.*: ping.*input_tokens.*401/s);
  expect(readFileSync(tape, 'utf8')).not.toContain(KEY);
  expect(await replay(tape, command)).toMatchObject({
    status: 0,
    stdout: recorded.stdout.replace(KEY, '[key]'),
    stderr: '',
  });
});

test('a miss says not to retry, and gives status 1 though the program carries on', async () => {
  const tape = newTape();
  await simulate(tape, program(`await ask('Hello')`));
  const missed = await replay(
    tape,
    program(
      `const { status, headers } = await ask('Hullo'); console.log(status, headers.get('x-should-retry'))`,
    ),
  );
  expect(missed).toMatchObject({
    status: 1,
    stdout: '400 false\n',
    stderr: expect.stringContaining('`messages.0.content` differs'),
  });
});

test('contract errors are reported once by either command', async () => {
  const tape = newTape();
  const command = program(
    `for (const _ of [1, 2]) await ask([{ type: 'tool_result', tool_use_id: 'toolu_1', content: 'Hail' }])`,
  );
  for (const { status, stderr } of [await simulate(tape, command), await replay(tape, command)]) {
    expect(status).toBe(0);
    expect(stderr).toMatch(
      /has 1 contract error\.\nRequest 1\n {2}error {2}messages\.0\.content\.0.*orphan-result/,
    );
  }
});

test("the command's arguments, streams and status pass through", async () => {
  const echo = `process.stdin.pipe(process.stdout); console.error(process.argv.at(-1)); process.exitCode = 42`;
  const { child, ended } = start(['record', newTape(), '--', ...program(echo), '--', '--help']);
  child.stdin.end('typed');
  expect(await ended).toMatchObject({
    status: 42,
    stdout: 'typed',
    stderr: expect.stringMatching(/^--help\n/),
  });
  expect((await simulate(newTape(), ['no-such-command'])).status).toBe(127);
});

describe.skipIf(process.platform === 'win32')('signals', () => {
  test.each(['SIGINT', 'SIGTERM'] as const)(
    '%s reaches the command, and what it had sent is kept',
    async (signal) => {
      const tape = newTape();
      const command = program(`await ask('Hello'); console.log('ready'); setInterval(() => {}, 1000)`);
      const { child, ended } = start([
        'record',
        tape,
        '--source',
        'simulator',
        '--',
        'sh',
        '-c',
        '"$@"; true',
        'sh',
        ...command,
      ]);
      await once(child.stdout, 'data');
      child.kill(signal);
      expect(await ended).toMatchObject({ signal, stderr: expect.stringContaining('recorded 1 request') });
    },
  );

  test('a crash loses neither the new recording nor the one before it', async () => {
    const tape = newTape();
    await simulate(tape, program(`await ask('Earlier')`));
    const crashed = await simulate(tape, program(`await ask('Later'); process.kill(process.pid, 'SIGKILL')`));
    expect(crashed.signal).toBe('SIGKILL');
    expect((await opened(tape)).conversations[0].title).toBe('Later');
    expect((await opened(`${tape}.previous`)).conversations[0].title).toBe('Earlier');
    expect(existsSync(`${tape}.partial`)).toBe(false);
  });
});

test.skipIf(process.platform === 'win32').each([
  ['a failure that is retried', [200, 529, 200], `await ask('Two')`, false],
  ['a failure that it gives up on', [200, 529, 200], `await ask('Three')`, true],
  [
    'an interruption',
    [200, 200],
    `process.on('SIGTERM', () => process.exit()); process.kill(process.ppid); setInterval(() => {}, 1000)`,
    true,
  ],
])(
  'where a program ends with status 0 after %s, the earlier recording is kept if need be',
  async (_what, statuses, ending, isKept) => {
    const answers = statuses.values();
    const upstream = await startStub(async (request, response) => {
      await json(request);
      response.writeHead(answers.next().value!).end('{"type":"message","role":"assistant","content":[]}');
    });
    onTestFinished(() => upstream.close());
    const tape = newTape();
    writeFileSync(tape, readFileSync('e2e/fixtures/version-1.recording.jsonl'));
    const command = program(`await ask('One'); await ask('Two'); ${ending}`);
    const { status } = await start(['record', tape, '--upstream', upstream.origin, '--', ...command]).ended;
    expect([status, existsSync(`${tape}.previous`)]).toEqual([0, isKept]);
  },
);

test('the fixture of format version 1 replays and opens', async () => {
  const tape = 'e2e/fixtures/version-1.recording.jsonl';
  const command = program(readFileSync('e2e/fixtures/version-1.recording.program.txt', 'utf8'));
  expect(await replay(tape, command)).toMatchObject({ status: 0, stdout: '429 200 200 200\n' });
  const [{ tree }] = (await opened(tape)).conversations;
  expect(tree.exchanges.map(({ failure, response }) => failure?.status ?? response?.stop_reason)).toEqual([
    429,
    'tool_use',
    'end_turn',
  ]);
});
