import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, relative } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { filesOfRuns, namedFile, openInputs } from './inputs';

const folder = mkdtempSync(join(tmpdir(), 'loopstep-'));
afterAll(() => rmSync(folder, { recursive: true }));

test('a folder gives the files under it in order, less the hidden ones', async () => {
  mkdirSync(join(folder, 'a'));
  for (const name of ['b.json', 'a/c.json', '.DS_Store']) writeFileSync(join(folder, name), name);
  const inputs = await openInputs(folder);
  expect(inputs.map(({ name }) => relative(folder, name))).toEqual([join('a', 'c.json'), 'b.json']);
  expect(await inputs[1]!.blob.text()).toBe('b.json');
});

test('numbered files come in the order of their numbers, and each once, by its own name', async () => {
  const prod = mkdtempSync(join(folder, '.prod-'));
  for (const name of ['10.json', '2.json', 'z.json']) writeFileSync(join(prod, name), '');
  symlinkSync('z.json', join(prod, 'latest.json'));
  expect(await filesOfRuns([prod, relative('.', prod)])).toEqual(
    ['2.json', '10.json', 'z.json'].map((name) => join(prod, name)),
  );
});

test('the start of a UTF-16 file is read as text', async () => {
  const path = join(folder, '.wide.jsonl');
  writeFileSync(path, '\uFEFF{"uuid":"a"}', 'utf16le');
  expect(await namedFile(path).start(16)).toBe('{"uuid"');
});

test('a missing file is named with the cause', async () => {
  await expect(openInputs('no-such.json')).rejects.toThrow(
    'Cannot read no-such.json: no such file or directory.',
  );
});
