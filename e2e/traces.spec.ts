import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { LOGS } from '../lib/traces/test-logs';
import { startLoopstep } from './support/server';
import { test } from './support/workbench';

test('a named folder says what failed, a row opens on its fault, and Back finds the table as it was', async ({
  page,
}) => {
  const folder = test.info().outputPath('prod');
  mkdirSync(folder, { recursive: true });
  for (const [name, text] of Object.entries(LOGS)) writeFileSync(join(folder, name), text);
  const server = await startLoopstep([folder]);
  try {
    await page.goto(`${server.origin}/#token=${server.token}`);
    const totals = page.getByRole('region', { name: 'Totals' });
    const rows = page.getByRole('table', { name: 'Traces' }).getByRole('row').filter({ hasText: 'my order' });
    await expect(totals).toContainText('5 conversations2 failed');
    await page.getByRole('region', { name: 'By cause' }).getByRole('button', { name: /^529/ }).click();
    await expect(rows).toHaveText([/overloaded\.jsonl/, /retried\.jsonl/]);
    await rows.last().click();
    await expect(page).toHaveURL(/at=messages\.2/);
    await page.goBack();
    await expect(rows).toHaveCount(2);
    await page.getByRole('button', { name: 'Saved in this browser' }).click();
    await expect(totals).toContainText('1 conversation0 failed3 requests');
    await page.reload();
    await expect(totals).toContainText('5 conversations2 failed');
  } finally {
    await server.stop();
  }
});
