import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test, vi } from 'vitest';
import { givePrices } from '@/lib/protocol/prices';
import { LOGS } from '@/lib/traces/test-logs';
import stats from './stats';

const folder = mkdtempSync(join(tmpdir(), 'loopstep-stats-'));
afterAll(() => rmSync(folder, { recursive: true }));
for (const [name, text] of Object.entries({
  ...LOGS,
  'cut.json': '{"messages": [{"role": "us',
  'notes.md': 'Notes',
}))
  writeFileSync(join(folder, name), text);

async function run(...args) {
  const [out, err] = [process.stdout, process.stderr].map((stream) =>
    vi.spyOn(stream, 'write').mockReturnValue(true),
  );
  const textOf = ({ mock }) =>
    mock.calls
      .map(([text]) => text)
      .join('')
      .trimEnd();
  try {
    return { status: await stats(args), out: textOf(out), err: textOf(err) };
  } finally {
    vi.restoreAllMocks();
  }
}

test('--json has the documented names', async () => {
  const file = join(folder, 'retried.jsonl');
  const { status, out } = await run('--json', file);
  const { cost_by, ...line } = JSON.parse(out);
  expect(status).toBe(0);
  expect(line).toEqual({
    file,
    title: 'Where is my order?',
    outcome: 'end_turn',
    requests: 3,
    failed_requests: 1,
    duration_ms: 5000,
    tokens: { input: 2000, output: 200, cache_read: 0, cache_write: 0 },
    cost_usd: 0.009,
    cache_misses: 0,
    sub_agents: {
      count: 0,
      requests: 0,
      tokens: { input: 0, output: 0, cache_read: 0, cache_write: 0 },
      cost_usd: 0,
    },
    tools: [{ name: 'track', calls: 1, errors: 0 }],
  });
  expect(cost_by.reduce((sum, { cost_usd }) => sum + cost_usd, 0)).toBeCloseTo(0.009, 8);
});

test('what is unknown is null', async () => {
  expect(JSON.parse((await run('--json', join(folder, 'unsent.json'))).out)).toMatchObject({
    outcome: null,
    requests: null,
    duration_ms: null,
    tokens: { input: null },
    cost_usd: null,
    cache_misses: null,
    cost_by: null,
  });
});

test('one conversation gets a profile', async () => {
  expect((await run(join(folder, 'retried.jsonl'))).out).toMatch(
    /Requests +3, 1 failed\n[^]*Where the money went/,
  );
});

test(
  'a folder is read in threads at the given prices, and a broken file spoils no other',
  { timeout: 60_000 },
  async () => {
    givePrices({ 'claude-sonnet-4-6': { input: 1000, output: 0, cacheRead: 0 } });
    const { status, out, err } = await run(folder).finally(() => givePrices({}));
    expect(status).toBe(2);
    expect(err).toMatch(/cut\.json: .*cut off.*\n.*notes\.md: Skipped/);
    expect(out).toMatch(/529 overloaded_error +failed request +2 +2/);
    expect(out).toContain(
      '5 conversations, of which 2 failed. Requests: 9. Tokens: 6,600. Cost: $6.00, without 1',
    );
  },
);

test(
  'traces that are read in batches come in order, each with its own figures',
  { timeout: 60_000 },
  async () => {
    const many = join(folder, '.many');
    mkdirSync(many);
    const kinds = [
      ['overloaded.jsonl', 2],
      ['retried.jsonl', 3],
      ['unsent.json', null],
    ];
    const expected = Array.from({ length: 40 * availableParallelism() + 1 }, (_, index) => {
      const [name, requests] = kinds[index % kinds.length];
      const file = join(many, `${10_000 + index}-${name}`);
      writeFileSync(file, LOGS[name]);
      return { file, requests };
    });
    const { out } = await run('--json', many);
    expect(out.split('\n').map((line) => JSON.parse(line))).toMatchObject(expected);
  },
);

test('a session that is named alone brings its own sub-agents', async () => {
  const project = join(folder, '.project');
  mkdirSync(join(project, 's/subagents'), { recursive: true });
  const write = (name, sessionId, agentId) => {
    const usage = { input_tokens: 1, output_tokens: 10 };
    const message = {
      id: `msg_${agentId}`,
      role: 'assistant',
      model: 'claude-sonnet-4-6',
      content: [],
      usage,
    };
    const record = { type: 'assistant', uuid: name, sessionId, agentId, isSidechain: !!agentId, message };
    writeFileSync(join(project, name), JSON.stringify(record));
  };
  write('s.jsonl', 's');
  write('s/subagents/agent-1.jsonl', 's', '1');
  write('agent-2.jsonl', 's', '2');
  write('agent-3.jsonl', 'other', '3');
  expect(JSON.parse((await run('--json', `${project}/./s.jsonl`)).out)).toMatchObject({
    tokens: { output: 30 },
    sub_agents: { count: 2, tokens: { output: 20 } },
  });
  const namedTwice = await run('--json', `${project}/./agent-2.jsonl`, `${project}/./s.jsonl`);
  expect(JSON.parse(namedTwice.out)).toMatchObject({ tokens: { output: 30 } });
});
