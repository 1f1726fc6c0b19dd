import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { startStub } from '@/e2e/support/server-stub';
import { print, report, tell } from './output';
import command from './test';

vi.mock('./output');

const KEY = 'a-key-that-is-only-for-this-test';
const SUITE = `request: { model: claude-haiku-5-5, max_tokens: 100 }
tools: ./tools.json
mocks: { find: { when: { id: A }, result: Found } }
variants: { old: {}, new: { tools: { find: { description: New } } } }
cases:
  - { name: First, prompt: A, expect: { calls: [{ tool: find, input: { id: A } }], answer: { contains: Done } } }
  - { name: Second <&>, prompt: B, expect: { first: find } }
`;

let at;
beforeEach(() => {
  const folder = mkdtempSync(join(tmpdir(), 'loopstep-'));
  at = (name) => join(folder, name);
  writeFileSync(at('a.yaml'), SUITE);
  writeFileSync(at('tools.json'), '[{"name":"find","description":"Old","input_schema":{"type":"object"}}]');
  return () => {
    rmSync(folder, { recursive: true });
    vi.clearAllMocks();
    vi.unstubAllEnvs();
  };
});

/** Calls `find` with the prompt, and then ends the turn. `interfere` may give a status and headers instead. */
async function api(interfere = () => undefined, output_tokens = 5) {
  const times = [];
  const stub = await startStub(async (request, response) => {
    const { model, messages } = await json(request);
    const [status = 200, headers] = interfere(times.push(Date.now())) ?? [];
    const content =
      messages.length > 1
        ? [{ type: 'text', text: `Done, ${KEY}` }]
        : [{ type: 'tool_use', id: 'toolu_1', name: 'find', input: { id: messages[0].content } }];
    const stop_reason = messages.length > 1 ? 'end_turn' : 'tool_use';
    const message = {
      role: 'assistant',
      model,
      content,
      stop_reason,
      usage: { input_tokens: 5, output_tokens },
    };
    response.writeHead(status, { 'content-type': 'application/json', ...headers });
    response.end(JSON.stringify(status === 200 ? message : { type: 'error', error: { message: 'No' } }));
  });
  onTestFinished(() => stub.close());
  vi.stubEnv('ANTHROPIC_BASE_URL', stub.origin);
  vi.stubEnv('ANTHROPIC_API_KEY', KEY);
  return times;
}

async function run(flags = '') {
  const status = await command([
    at('a.yaml'),
    '--json',
    '--concurrency',
    '1',
    ...flags.split(' ').filter(Boolean),
  ]);
  const output = JSON.parse(vi.mocked(print).mock.lastCall[0]);
  return { status, ...output, runs: output.cases.flatMap(({ runs }) => runs) };
}

const told = () => vi.mocked(tell).mock.calls.join('\n');
const edit = (from, to) => writeFileSync(at('a.yaml'), SUITE.replace(from, to));
const recording = () => readFileSync(at('a.recording.jsonl'), 'utf8');

test('with no recording it asks for a choice, though a key is there', async () => {
  const sent = await api();
  await expect(run()).rejects.toThrow(/Choose a source/);
  await expect(run('--record')).rejects.toThrow(/needs --source/);
  expect(sent).toEqual([]);
});

test('a recording is judged afresh, survives a rename, and shows what changed', async () => {
  const sent = await api();
  expect(await run('--source api --record')).toMatchObject({
    status: 0,
    source: 'api',
    variants: [
      { name: 'old', rate: 1, pass_k: [1] },
      { against_baseline: { difference: 0, verdict: 'unclear' } },
    ],
  });
  expect(recording()).not.toContain(KEY);
  expect(await run()).toMatchObject({ status: 0, source: 'replay', simulated: false });
  edit('name: First', 'name: Renamed');
  expect((await run()).status).toBe(0);
  edit('first: find', 'never: [find]');
  expect((await run()).runs.map(({ status }) => status)).toEqual(['passed', 'passed', 'failed', 'failed']);
  edit('description: New', 'description: Newer');
  const { status, runs } = await run();
  expect([status, runs[0].status, runs[1].status]).toEqual([1, 'passed', 'error']);
  expect(runs[1].failures[0]).toMatch(/tools\.0\.description.*Newer/s);
  expect(sent).toHaveLength(6);
});

test('recording a part keeps the rest, and the simulator never replaces what was paid for', async () => {
  await api();
  await run('--source api --record');
  const whole = recording();
  await run('--source api --record --case second --variant new');
  await expect(run('--source simulator --record')).rejects.toThrow(/holds responses from the API/);
  expect(recording()).toBe(whole);
});

test('Ctrl+C keeps what has finished, and leaves the recording alone', async () => {
  await api((count) => {
    if (count === 9) process.emit('SIGINT');
  });
  await run('--source api --record');
  const before = recording();
  const { status, ending, runs } = await run('--source api --record');
  expect([status, ending, runs.map(({ status }) => status)]).toEqual([1, 'stopped', ['passed']]);
  expect(recording()).toBe(before);
  expect(existsSync(at('a.recording.jsonl.partial'))).toBe(true);
});

test('Ctrl+C is heard though the source never waits', async () => {
  const running = run('--source simulator --runs 1000');
  await vi.waitUntil(() => process.listenerCount('SIGINT') > 0, { interval: 1, timeout: 30_000 });
  process.emit('SIGINT');
  expect((await running).ending).toBe('stopped');
});

test('retry-after is waited out, and a retry is not one of the run’s requests', async () => {
  const sent = await api((count) => (count === 1 ? [429, { 'retry-after': '0.7' }] : undefined));
  edit('cases:', 'max_requests: 2\ncases:');
  expect((await run('--source api --record')).status).toBe(0);
  expect(sent[1] - sent[0]).toBeGreaterThanOrEqual(700);
  expect((await run()).status).toBe(0);
});

test.each([
  [500, 'false', 'error'],
  [400, 'true', 'passed'],
])('a %i with x-should-retry: %s ends as %s', async (code, advice, status) => {
  await api((count) =>
    count === 1 ? [code, { 'x-should-retry': advice, 'retry-after': '0.001' }] : undefined,
  );
  expect((await run('--source api')).runs[0].status).toBe(status);
});

test('a request that still fails is an error, whatever the threshold', async () => {
  await api((count) => (count <= 7 ? [529, { 'retry-after': '0.001' }] : undefined));
  edit('cases:', 'threshold: 0\ncases:');
  const { status, variants, runs } = await run('--source api --record');
  expect([status, runs[0].status, variants[0].rate, variants[0].errors]).toEqual([1, 'error', 1, 1]);
  expect(existsSync(at('a.recording.jsonl'))).toBe(false);
});

test('a refused key stops the suite at once', async () => {
  const sent = await api(() => [401]);
  expect(await run('--source api')).toMatchObject({ status: 1, ending: 'key-refused' });
  expect(sent).toHaveLength(1);
});

test('an API that cannot be reached stops the suite, and uses none of the dollar limit', async () => {
  const gone = await startStub(() => undefined);
  await gone.close();
  vi.stubEnv('ANTHROPIC_BASE_URL', gone.origin);
  vi.stubEnv('ANTHROPIC_API_KEY', KEY);
  const { status, ending, runs } = await run('--source api');
  expect([status, ending, runs.length]).toEqual([1, 'stopped', 1]);
  expect(told()).toContain('The API could not be reached.');
  expect(told()).not.toContain('may be billed');
});

test('one dollar limit is stated first, and holds over all the files', async () => {
  let statement;
  await api(() => void (statement ??= told()), 100);
  const { usd: perFile } = await run('--source api');
  expect(statement).toMatch(/4 runs.*up to \$5\.00/);
  const copies = Array.from({ length: 9 }, (_, index) => at(`${index}.yaml`));
  for (const copy of copies) writeFileSync(copy, SUITE);
  const { status, ending, usd } = await run(`--source api --max-usd ${perFile * 5} ${copies.join(' ')}`);
  expect([status, ending]).toEqual([1, 'dollar-limit']);
  expect(usd).toBeGreaterThan(perFile);
  expect(usd).toBeLessThanOrEqual(perFile * 5);
});

test('a model without a price is refused before anything is sent', async () => {
  const sent = await api();
  edit('description: New } }', 'description: New } }, request: { model: unheard-of }');
  await expect(run('--source api')).rejects.toThrow(/unheard-of.*LOOPSTEP_PRICES/);
  expect(sent).toEqual([]);
});

test('a folder stands for the suites in it, and one without any is no pass', async () => {
  await expect(command([at(''), '--source', 'simulator'])).rejects.toThrow(/holds no file/);
  writeFileSync(at('b.suite.yaml'), SUITE);
  const { variants } = await run(`--source simulator --variant new ${at('')}`);
  expect(variants.map(({ file }) => file)).toEqual([at('a.yaml'), at('b.suite.yaml')]);
  expect(variants[0].against_baseline).toBeUndefined();
});

test('JUnit agrees with the exit status', async () => {
  await api();
  edit('first: find', 'never: [find]');
  const junit = async () => [
    (await run(`--source api --junit ${at('out/r.xml')}`)).status,
    readFileSync(at('out/r.xml'), 'utf8'),
  ];
  expect(await junit()).toEqual([
    1,
    expect.stringMatching(/tests="4" failures="2".*Second &#60;&#38;&#62;.*Forbidden/s),
  ]);
  edit('expect: { first: find }', 'threshold: 0, expect: { never: [find] }');
  expect(await junit()).toEqual([0, expect.stringContaining('tests="4" failures="0"')]);
  await expect(run(`--source api --junit ${at('a.yaml')}`)).rejects.toThrow(/left as it is/);
});

test('the example runs, and a replay of the simulator is still marked', async () => {
  writeFileSync(at('a.yaml'), readFileSync('examples/refunds.suite.yaml'));
  const { status, variants } = await run('--source simulator --runs 1 --record');
  expect([status, variants[1].rate > variants[0].rate]).toEqual([0, true]);
  await command([at('a.yaml'), '--runs', '1']);
  expect(vi.mocked(report).mock.lastCall[0].join('\n')).toMatch(/Missing call.*say nothing about Claude/s);
});
