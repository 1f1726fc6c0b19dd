import 'fake-indexeddb/auto';
import { readFileSync } from 'node:fs';
import { beforeEach, expect, test, vi } from 'vitest';
import { streamConversations } from '@/lib/formats/stream';
import * as saved from '@/lib/suites/saved';
import { exportLibrary, importLibrary } from './backup';
import { notify } from './notices';
import { library } from './saving';

vi.mock('./notices');
vi.mock('./suite/sheets', () => ({ resumeSuites() {} }));
vi.mock('@/lib/platform/import-browser', () => ({ importInWorker: (inputs) => streamConversations(inputs) }));

const FIXTURE = readFileSync('e2e/fixtures/version-2.library.jsonl', 'utf8');
const recordsOf = (text) =>
  text
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

async function add(text) {
  await importLibrary([{ name: 'library.jsonl', blob: new Blob([text]) }]);
  return vi.mocked(notify).mock.lastCall[0];
}

beforeEach(async () => {
  for (const { id } of await library.list()) await library.erase(id);
  for (const { id } of await saved.listSuites()) await saved.deleteSuite(id);
});

test('a library of version 2 comes back whole, with its times, suites and results, and only once', async () => {
  expect(await add(FIXTURE)).toBe('Added 2 to your conversations. Already there: 0. Added 2 suites.');
  expect((await library.list()).map(({ updatedAt }) => updatedAt)).toEqual([1798900002000, 1798900001000]);
  expect(await add(FIXTURE)).toBe('Added 0 to your conversations. Already there: 2. Added 0 suites.');
  expect(recordsOf(await (await exportLibrary()).text())).toEqual(recordsOf(FIXTURE));
});

test('a suite that has changed since the export is kept, and the exported one is added beside it once', async () => {
  await add(FIXTURE);
  const listed = (await saved.listSuites()).at(-1);
  const changed = { kind: 'text', text: 'cases: []' };
  await saved.saveSuite({ ...listed, revision: 2 }, changed);
  expect(await add(FIXTURE)).toContain('Added 1 suite.');
  expect(await add(FIXTURE)).toContain('Added 0 suites.');
  expect((await saved.loadSuite(listed.id)).definition).toEqual(changed);
});

test('a damaged run is reported, and a sound copy of the file makes up for it', async () => {
  expect(await add(FIXTURE.replace('"failures":[]', '"failures":7'))).toContain(
    "It lacks 1 of its suites' records.",
  );
  await add(FIXTURE);
  expect(recordsOf(await (await exportLibrary()).text())).toEqual(recordsOf(FIXTURE));
});

test('a library of suites alone is added', async () => {
  await add(FIXTURE);
  for (const { id } of await library.list()) await library.erase(id);
  const text = await (await exportLibrary()).text();
  for (const { id } of await saved.listSuites()) await saved.deleteSuite(id);
  expect(await add(text)).toContain('Added 2 suites.');
});

test('a file that cannot be imported is named, in place of the notice that it is being read', async () => {
  expect(await add('{"messages": [{"role": "us')).toContain('Could not import library.jsonl.');
  expect(vi.mocked(notify).mock.lastCall[1]).toEqual({ topic: 'library', tone: 'error' });
});
