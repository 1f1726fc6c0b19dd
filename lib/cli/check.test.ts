import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeEach, expect, test, vi } from 'vitest';
import { assistant, call, exampleBody, exchange, QUESTION, result } from '@/lib/contract/examples';
import { stringifyJson } from '@/lib/protocol/json';
import check from './check';
import fix from './fix';

const output = { out: [], err: [] };
beforeEach(() => {
  vi.spyOn(process.stdout, 'write').mockImplementation((text) => output.out.push(text) > 0);
  vi.spyOn(process.stderr, 'write').mockImplementation((text) => output.err.push(text) > 0);
  return () => vi.restoreAllMocks();
});

const folder = mkdtempSync(join(tmpdir(), 'loopstep-check-'));
afterAll(() => rmSync(folder, { recursive: true }));

function file(name, example) {
  const path = join(folder, name);
  writeFileSync(path, typeof example === 'string' ? example : stringifyJson(exampleBody(example)));
  return path;
}

async function run(command, ...args) {
  const status = await command(args);
  return {
    status,
    out: output.out.splice(0).join('').trimEnd(),
    err: output.err.splice(0).join('').trimEnd(),
  };
}

const clean = file('clean.json', exchange([call()], [result()]));
const broken = file(
  'broken.json',
  exchange([call({ input: { city: 'Oslo', id: 2n ** 63n + 1n } })], ['Stop.']),
);

test('--json gives a line a file, and the worst status', async () => {
  const { status, out } = await run(check, '--json', clean, join(folder, 'absent'), broken);
  expect(status).toBe(2);
  expect(out.split('\n').map((line) => JSON.parse(line))).toMatchObject([
    { file: clean, format: 'Messages request', findings: [] },
    { error: expect.stringContaining('Cannot read') },
    {
      findings: [
        { rule: 'missing-result', severity: 'error', path: 'messages.1.content.0', conversation: 0 },
      ],
    },
  ]);
});

test('the readable form gives the fault, its cause and the API’s answer, and no control character', async () => {
  const { status, out } = await run(
    check,
    file('escape.json', exchange([call({ name: '\u001b[2J' })], ['Stop.'])),
  );
  expect(status).toBe(1);
  expect(out).toMatch(
    /error {2}messages.1.content.0 {2}missing-result {2}.*escape.json\n.*no result.*\n.*Likely cause.*\n.*The API would answer/,
  );
  expect(out).not.toContain('\u001b');
});

test('an ending is an error only --as request', async () => {
  const saved = file('saved.json', { messages: [QUESTION, assistant('Rain.')] });
  expect((await run(check, saved)).status).toBe(0);
  expect((await run(check, saved, '--as', 'request')).status).toBe(1);
});

test('fix prints a body that checks clean and that it would not change again', async () => {
  const { status, out, err } = await run(fix, broken);
  expect(status).toBe(0);
  expect(out).toContain('9223372036854775809');
  expect(err).toContain('placeholder');
  const fixed = file('fixed.json', out);
  expect((await run(check, fixed)).status).toBe(0);
  expect((await run(fix, fixed)).out).toBe(out);
});

test('fix says what it could not mend', async () => {
  const { status, err } = await run(
    fix,
    file('nameless.json', { tools: [{ input_schema: { type: 'object' } }] }),
  );
  expect(status).toBe(1);
  expect(err).toMatch(/Could not mend:\n.*tool-shape/);
});

test('half a document gets no verdict and no repair', async () => {
  const whole = stringifyJson(exampleBody(exchange([call()], [result()])), 2);
  const cut = file('cut.json', whole.slice(0, whole.lastIndexOf('"role"')));
  const checked = await run(check, '--json', cut);
  expect([checked.status, JSON.parse(checked.out).error]).toEqual([
    2,
    expect.stringMatching(/^Line \d+: .*cut off/),
  ]);
  await expect(run(fix, cut)).rejects.toThrow('cut off');
});

test('a folder gives a line a file, links included, and one that is unreadable spoils no other', async () => {
  const traces = join(folder, 'traces');
  mkdirSync(join(traces, 's/subagents'), { recursive: true });
  symlinkSync(broken, join(traces, 'a.json'));
  symlinkSync(join(folder, 'absent'), join(traces, 'b.json'));
  symlinkSync(traces, join(traces, 'loop'));
  file('traces/c.md', 'Notes');
  file('traces/d.suite.yaml', 'request: { model: m }\nmocks: { a: [{ kind: fixed }] }\ncases: []\n');
  const record = (more) => stringifyJson({ type: 'user', sessionId: 's', message: QUESTION, ...more });
  file('traces/s.jsonl', record({ uuid: '1' }));
  file('traces/s/subagents/agent-1.jsonl', record({ uuid: '2', isSidechain: true, agentId: '1' }));
  const { status, out } = await run(check, '--json', traces);
  expect(status).toBe(2);
  expect(out.split('\n').map((line) => JSON.parse(line))).toMatchObject([
    { file: join(traces, 'a.json'), findings: [{ rule: 'missing-result' }] },
    { file: join(traces, 'b.json'), error: expect.stringContaining('no such file') },
    { file: join(traces, 'c.md'), skipped: expect.any(String) },
    { file: join(traces, 'd.suite.yaml'), skipped: expect.stringContaining('loopstep test') },
    { file: join(traces, 's.jsonl'), findings: [] },
    { file: join(traces, 's/subagents/agent-1.jsonl'), part_of: join(traces, 's.jsonl') },
  ]);
});

test('in a folder, a request is checked with the response that is named like it', async () => {
  const pairs = join(folder, 'pairs');
  mkdirSync(pairs);
  const message = 'messages.1: `tool_use` ids were found without `tool_result` blocks immediately after';
  const refusal = stringifyJson({ type: 'error', error: { type: 'invalid_request_error', message } });
  file('pairs/request-1.json', exchange([call()], ['Stop.']));
  file('pairs/request-2.json', exchange([call()], [result()]));
  file('pairs/response-1.txt', `Error: ${refusal}`);
  file('pairs/response-2.json', '{"role": "assistant", "content": [{"ty');
  const lines = (await run(check, '--json', pairs)).out.split('\n').map((line) => JSON.parse(line));
  expect(lines).toMatchObject([
    { file: join(pairs, 'request-1.json'), findings: [{ api_error: message }] },
    { file: join(pairs, 'response-1.txt'), part_of: join(pairs, 'request-1.json') },
    { file: join(pairs, 'request-2.json'), error: expect.stringContaining('response-2.json') },
    { part_of: join(pairs, 'request-2.json') },
  ]);
  expect(lines[0].findings[0].line).toBeUndefined();
});

test('a log with a broken line gets no verdict, and a finding names its line', async () => {
  const line = (example) => stringifyJson({ request: exampleBody(example) });
  const sound = line(exchange([call()], [result()]));
  const partial = await run(check, file('partial.jsonl', `${sound}\n${sound}\n{"req\n${sound}`));
  expect([partial.status, partial.out]).toEqual([2, expect.stringContaining('only part was read')]);
  const log = file('log.jsonl', `${sound}\n${line(exchange([call()], ['Stop.']))}`);
  expect((await run(check, log)).out).toContain(`missing-result  ${log}:2`);
});

test('where nothing was read there is no verdict and no repair', async () => {
  const empty = file('error.json', stringifyJson({ response: { error: { message: 'No.' } } }));
  expect((await run(check, empty)).status).toBe(2);
  await expect(run(fix, empty)).rejects.toThrow('no message');
});

test('a list of tools is fixed as a list', async () => {
  const { out } = await run(fix, file('list.json', '[{"name":"a.b","input_schema":{"type":"object"}}]'));
  expect(out).toBe('[{"name":"a_b","input_schema":{"type":"object"}}]');
});

test('a list of tools is checked as tools', async () => {
  const tools = file('tools.json', stringifyJson([{ name: 'a.b', input_schema: { type: 'object' } }]));
  const { status, out } = await run(check, '--json', tools);
  expect(status).toBe(1);
  expect(JSON.parse(out).findings.filter(({ severity }) => severity === 'error')).toMatchObject([
    { path: 'tools.0.name' },
  ]);
});

test('of many traces, those with nothing new are counted', async () => {
  mkdirSync(join(folder, 'quiet'));
  for (let index = 10; index < 23; index++) file(`quiet/${index}.json`, exchange([call()], [result()]));
  const broken = file('quiet/last.json', exchange([call()], ['Stop.']));
  const { out } = await run(check, join(folder, 'quiet'), '--level', 'error');
  expect(out.match(/no errors\./g)).toHaveLength(10);
  expect(out).toContain(`missing-result  ${broken}`);
  expect(out).toContain('Nothing new was found in 3 more traces.\n\nChecked 14 traces: 1 with errors.');
});

test('advice is said once, --level hides it, and --summary counts by rule', async () => {
  mkdirSync(join(folder, 'many'));
  const tools = [{ name: 'get_weather', description: 'Weather.', input_schema: { type: 'object' } }];
  const paths = [[result()], [result()], ['Stop.']].map((reply, index) =>
    file(`many/${index}.json`, { ...exchange([call()], reply), tools }),
  );
  const many = join(folder, 'many');
  const { out } = await run(check, many);
  expect(out.match(/thin-description/g)).toHaveLength(1);
  expect(out).toContain(`missing-result  ${paths[2]}`);
  expect(out).toContain('Checked 3 traces: 1 with errors.');

  const grave = await run(check, many, '--level', 'error');
  expect([grave.status, grave.out.includes('advice')]).toEqual([1, false]);

  const summary = await run(check, many, '--summary', '--json');
  expect(summary.status).toBe(1);
  expect(summary.out.split('\n').map((line) => JSON.parse(line))).toEqual([
    { rule: 'missing-result', severity: 'error', count: 1, files: [paths[2]] },
    { rule: 'thin-description', severity: 'advice', count: 3, files: paths },
  ]);
  expect((await run(check, many, '--summary')).out).toContain('advice  thin-description  3 in 3 files');
});
