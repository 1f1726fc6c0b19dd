import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, relative } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { openInputs } from './inputs';

const folder = mkdtempSync(join(tmpdir(), 'loopstep-'));
afterAll(() => rmSync(folder, { recursive: true }));

test('a folder gives the files under it in order, less the hidden ones', async () => {
  mkdirSync(join(folder, 'a'));
  for (const name of ['b.json', 'a/c.json', '.DS_Store']) writeFileSync(join(folder, name), name);
  const inputs = await openInputs(folder);
  expect(inputs.map(({ name }) => relative(folder, name))).toEqual([join('a', 'c.json'), 'b.json']);
  expect(await inputs[1]!.blob.text()).toBe('b.json');
});

test('a missing file is named with the cause', async () => {
  await expect(openInputs('no-such.json')).rejects.toThrow(
    'Cannot read no-such.json: no such file or directory.',
  );
});
