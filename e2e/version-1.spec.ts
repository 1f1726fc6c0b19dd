import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { expect } from '@playwright/test';
import { codeEditor } from './support/editor';
import { test, Workbench } from './support/workbench';

// Format version 1 wrote these fixtures. They never change, and every later version must pass these tests.
const fixture = (name) => readFileSync(new URL(`fixtures/${name}`, import.meta.url), 'utf8');

async function expectEverything(bench: Workbench) {
  const { page } = bench;
  await expect(bench.button('Conversations: Saved by version 1')).toBeVisible();
  await expect(bench.resultField('issue_refund')).toHaveValue('The bank decl');
  await expect(page.getByLabel('is_error')).toBeChecked();
  await expect(await codeEditor(page, 'Tool definition')).toContainText(/"descr$/);

  await bench.openExport('File');
  const exported = readFileSync(await bench.download(), 'utf8');
  expect(JSON.parse(exported).conversation).toMatchObject(
    JSON.parse(fixture('version-1.loopstep.json')).conversation,
  );
  expect(exported).toContain('18446744073709551615');

  await page.keyboard.press('Escape');
  await page.keyboard.press('End');
  await bench.press('Run');
  await expect(bench.blocks('text').last()).toContainText('The bank decl');
}

test('a file of format version 1 opens whole, and runs on', async ({ bench }) => {
  await bench.openTrace('old.json', fixture('version-1.loopstep.json'));
  await expectEverything(bench);
});

test('a library of format version 1 is added whole, and its export adds nothing twice', async ({
  bench,
  page,
}) => {
  const add = async (buffer) => {
    const [picker] = await Promise.all([
      page.waitForEvent('filechooser'),
      bench.button('Import all').click(),
    ]);
    await picker.setFiles({ name: 'library.jsonl', mimeType: 'text/plain', buffer });
  };
  await bench.button(/^Conversations:/).click();
  await add(Buffer.from(fixture('version-1.library.jsonl')));
  await expect(page.getByText('Added 2 to your conversations')).toBeVisible();
  await add(readFileSync(await bench.download('Export all')));
  await expect(page.getByText('Added 0 to your conversations. Already there: 2.')).toBeVisible();
  await page.keyboard.press('Escape');
  await bench.openFromList('Saved by version 1');
  await expectEverything(bench);
});

test('a database of format version 1 opens whole, and runs on', async ({ page }) => {
  await page.route('**/empty', (route) => route.fulfill({ contentType: 'text/html', body: '' }));
  await page.goto('/empty');
  await page.evaluate((text) => {
    const { name, version, stores } = JSON.parse(text, (_key, value) =>
      value?.$bigint ? BigInt(value.$bigint) : value,
    );
    const opening = indexedDB.open(name, version);
    opening.onupgradeneeded = () => {
      for (const [store, { keyPath, rows }] of Object.entries<any>(stores)) {
        const created = opening.result.createObjectStore(store, { keyPath });
        for (const { key, value } of rows) created.put(value, keyPath ? undefined : key);
      }
    };
    return new Promise((resolve) => (opening.onsuccess = () => resolve(opening.result.close())));
  }, fixture('version-1.database.json'));

  const bench = new Workbench(page);
  await bench.open();
  await expectEverything(bench);
});

test('a file or link of a newer version is refused, and the open work stays', async ({ bench, page }) => {
  const newer = fixture('version-1.loopstep.json').replace(/"version": ?1/, '"version": 99');
  const refusal = page.getByText('This file has format version 99');
  await bench.press('Step');
  await bench.saved();
  const stored = await bench.everythingStored();

  await bench.drop('newer.json', newer);
  await expect(refusal).toBeVisible();
  await page.goto('about:blank');
  await bench.open(`/#share=${gzipSync(newer).toString('base64url')}`);
  await expect(refusal).toBeVisible();
  await expect(bench.blocks('tool_use')).toHaveCount(1);
  expect(await bench.everythingStored()).toBe(stored);
});
