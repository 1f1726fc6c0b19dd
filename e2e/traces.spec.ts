import { appendFileSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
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

    const overloaded = rows.filter({ hasText: 'overloaded.jsonl' });
    appendFileSync(join(folder, 'overloaded.jsonl'), '\n');
    await overloaded.click();
    await expect(page.getByRole('region', { name: 'Timeline' })).toContainText('overloaded_error');
    await expect(page).toHaveURL(/at=messages\.2/);
    await page.goBack();
    const retried = rows.filter({ hasText: 'retried.jsonl' });
    rmSync(join(folder, 'retried.jsonl'));
    await retried.click();
    await expect(page.getByText(/Cannot read .*retried\.jsonl: no such file/)).toBeVisible();
    await page.route('**/api/files/*', (route) => route.abort());
    await retried.click();
    await expect(page.getByText(/The local server did not send .*retried\.jsonl/)).toBeVisible();
  } finally {
    await server.stop();
  }
});
