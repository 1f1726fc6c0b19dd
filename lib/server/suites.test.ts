import { lstat, mkdtemp, readdir, readFile, rm, stat, symlink, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Hono } from 'hono';
import { expect, onTestFinished, test } from 'vitest';
import { suiteService } from './suites';

const TEXT = 'tools: ./tools.json\ncases: []\n';

async function served() {
  const folder = await mkdtemp(join(tmpdir(), 'loopstep-'));
  onTestFinished(() => rm(folder, { recursive: true }));
  const [path, link] = [join(folder, 'real.yaml'), join(folder, 'a.suite.yaml')];
  await writeFile(path, TEXT, { mode: 0o640 });
  await symlink(path, link);
  const app = new Hono();
  const loadTools = async (name) => JSON.parse(await readFile(join(folder, name), 'utf8'));
  suiteService(
    [link],
    () => loadTools,
    () => 0,
  ).mount(app);
  const get = async (since = '') => (await app.request(`/api/suites/0?since=${since}`)).json();
  const put = async (text, replaces) =>
    (await app.request('/api/suites/0', { method: 'PUT', body: JSON.stringify({ text, replaces }) })).status;
  return { folder, path, link, get, put };
}

test('a change to the suite, or to the tools that it names, is seen', async () => {
  const { folder, path, get } = await served();
  const first = await get();
  expect(first).toMatchObject({ text: TEXT, tools: [['./tools.json', expect.stringContaining('ENOENT')]] });
  expect(await get(first.stamp)).toBeNull();
  await writeFile(join(folder, 'tools.json'), '[]');
  const second = await get(first.stamp);
  expect(second.tools).toEqual([['./tools.json', []]]);
  await writeFile(path, 'cases: [');
  expect(await get(second.stamp)).toMatchObject({ text: 'cases: [', tools: [] });
});

test('of two saves from one text only the first is written, through the link and with its mode', async () => {
  const { folder, path, link, put } = await served();
  const { mode } = await stat(path);
  expect(await Promise.all([put('# one', TEXT), put('# two', TEXT)])).toEqual([200, 409]);
  expect(await readFile(path, 'utf8')).toBe('# one');
  expect((await stat(path)).mode).toBe(mode);
  expect((await lstat(link)).isSymbolicLink()).toBe(true);
  expect(await readdir(folder)).toHaveLength(2);
});
