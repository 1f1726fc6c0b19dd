import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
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
    /error {2}messages.1.content.0 {2}missing-result\n.*no result.*\n.*Likely cause.*\n.*The API would answer/,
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
