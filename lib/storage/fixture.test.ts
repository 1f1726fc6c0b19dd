import 'fake-indexeddb/auto';
import { readFileSync } from 'node:fs';
import { openDB } from 'idb';
import { expect, onTestFinished, test } from 'vitest';
import { allNotes } from '@/lib/conversation/all-notes';
import { withDeleted } from '@/lib/conversation/deleted-branches';
import { stampAt } from '@/lib/conversation/tree';
import { toLoopstepFile } from '@/lib/formats/loopstep';
import { open } from '@/lib/formats/test-support';
import { stringifyJson } from '@/lib/protocol/json';
import { addMissing } from './backup';
import { Library } from './library';

/** The database of the first release that had notes, and the file that it exported. It is never regenerated. */
const { name, version, stores, file } = JSON.parse(
  readFileSync('e2e/fixtures/version-1.notes-database.json', 'utf8'),
);

/** The database holds a row's notations in a map whose keys are parts of that row. JSON has to name them by path. */
function asStored({ value, notations }) {
  const entries = notations?.map(({ path, keys, digits }) => [
    path.reduce((part, key) => part[key], value),
    { ...(keys && { keys }), ...(digits && { digits: new Map(digits) }) },
  ]);
  return entries ? { ...value, notations: new Map(entries) } : value;
}

test('a database and a file with notes and every optional field open whole', async () => {
  const database = await openDB(name, version, {
    upgrade(created) {
      for (const [store, { keyPath, rows }] of Object.entries<any>(stores)) {
        const table = created.createObjectStore(store, { keyPath });
        for (const row of rows) void table.put(asStored(row), keyPath ? undefined : row.key);
      }
    },
  });
  database.close();
  const library = new Library();
  onTestFinished(() => library.close());
  const stored = await library.load('withnotes');
  const [opened] = (await open(file)).conversations;

  for (const conversation of [stored, opened]) {
    const { tree, branches } = conversation;
    expect(allNotes(conversation).map(({ note, place }) => [note.text, place])).toEqual([
      ['A plain string.', { message: 0, block: 0 }],
      ['The API said not to retry.', { message: 0, attempt: 0 }],
      ['The second try.', { message: 1 }],
      ['The **order** of the keys matters.', { message: 1, block: 1 }],
    ]);
    expect(branches[0].setup.tools[0].source.mcp.isModule).toBe(true);
    expect(tree.exchanges[0].failure.shouldRetry).toBe(false);
    expect(stampAt(tree, 2, 1)).toEqual({ line: 1, file: 'resumed.jsonl', from: 1 });
    expect(stringifyJson(tree.messages)).toContain('{"310":80.50,"27":1.0}');
    expect(stringifyJson(branches)).toContain('{"310":{"type":"number"},"27":');
    expect(JSON.parse(toLoopstepFile(conversation)).conversation).toEqual(JSON.parse(file).conversation);
  }
  expect(stored.branches[1].deleted).toBe(true);
  expect(allNotes(withDeleted(stored, 1, false)).at(-1)).toMatchObject({ id: 'deleted', branch: 1 });

  // A conversation that differs only in its notes is not one that the library already has.
  await library.save(opened);
  expect(
    await addMissing(library, [
      { ...opened, id: 'same' },
      { ...opened, id: 'bare', notes: undefined },
    ]),
  ).toBe(1);
});
