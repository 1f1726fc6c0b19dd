import 'fake-indexeddb/auto';
import { readFile } from 'node:fs/promises';
import { openDB } from 'idb';
import { expect, test } from 'vitest';
import { historyOf } from '@/lib/conversation/history';
import { readSuite } from './read';
import { repeatSuite } from './repeat';
import * as saved from './saved';
import { emptyTable, layoutOfFile, withRecords } from './table';

const FIXTURE = new URL('../../e2e/fixtures/version-1.suites-database.json', import.meta.url);

test('suites and results that version 1 stored open whole, and no save overwrites a later one', async () => {
  const stores = JSON.parse(await readFile(FIXTURE, 'utf8'));
  const database = await openDB(saved.SUITES_DATABASE, 1, {
    upgrade(created) {
      for (const { name, keyPath, indexes, rows } of stores) {
        const store = created.createObjectStore(name, { keyPath });
        for (const index of indexes) store.createIndex(index, index);
        for (const [key, value] of rows) void store.put(value, keyPath ? undefined : key);
      }
    },
  });
  database.close();

  const [repeat, written] = await Promise.all(
    (await saved.listSuites()).map(({ id }) => saved.loadSuite(id)),
  );
  const { conversation, plan } = repeat.definition;
  expect(repeatSuite(conversation, plan).variants).toHaveLength(1);

  const { listed, definition } = written;
  const layout = layoutOfFile(await readSuite(definition.text));
  const [report] = await saved.listReports(listed.id);
  const records = await saved.loadRuns(report.id);
  expect(withRecords(emptyTable(layout.suite), layout, records)).toMatchObject([
    [
      { changed: undefined, tally: { passed: 1 } },
      { changed: undefined, tally: { failed: 1 } },
    ],
  ]);
  expect(historyOf(await saved.loadRunConversation(report.id, 0)).messages.length).toBeGreaterThan(1);

  expect(await saved.saveSuite(listed, { kind: 'text', text: '' })).toBe(false);
  await saved.deleteSuite(listed.id);
  expect(await saved.loadRuns(report.id)).toEqual([]);
  expect(await saved.listSuites()).toHaveLength(1);
});
