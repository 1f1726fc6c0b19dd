import { readFileSync } from 'node:fs';
import AxeBuilder from '@axe-core/playwright';
import { expect } from '@playwright/test';
import { STUCK, transcriptOf } from '../lib/formats/test-transcripts';
import { test } from './support/workbench';

test('a stuck transcript is downloaded mended, and after a reload its file is asked for', async ({
  bench,
  page,
}) => {
  const stuck = transcriptOf(STUCK['a foreign call id'].slice(0, -1));
  const dialog = page.getByRole('dialog', { name: 'Rescue a Claude Code session' });
  const offer = page.getByRole('button', { name: 'Rescue the transcript…' });
  await bench.openTrace('session.jsonl', stuck);
  await offer.click();
  await expect(dialog).toContainText('lines 2, 3: Change the id');
  expect((await new AxeBuilder({ page }).include('dialog').analyze()).violations).toEqual([]);
  const arriving = page.waitForEvent('download');
  await dialog.getByRole('button', { name: 'Download the transcript' }).click();
  const download = await arriving;
  expect(download.suggestedFilename()).toBe('session.jsonl');
  expect(readFileSync(await download.path(), 'utf8')).toBe(
    stuck.replaceAll('functions.Read:0', 'functions_Read_0'),
  );

  await bench.reload();
  await page.getByRole('button', { name: '1 contract error' }).click();
  await offer.click();
  const choose = (text) =>
    dialog
      .getByLabel('Session file')
      .setInputFiles({ name: 'a.jsonl', mimeType: 'text/plain', buffer: Buffer.from(text) });
  await choose('{}');
  await expect(dialog).toContainText('not a Claude Code session file');
  await choose(stuck);
  await expect(dialog).toContainText('lines 2, 3: Change the id');
});
