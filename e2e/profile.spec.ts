import AxeBuilder from '@axe-core/playwright';
import { expect } from '@playwright/test';
import { test } from './support/workbench';

test('a profile zooms, and its marks lead to their blocks by keyboard and from its tables', async ({
  bench,
  page,
}) => {
  await bench.button('Profile').click();
  await bench.button('Profile an example').click();
  const summary = page.getByRole('region', { name: 'Summary' });
  await expect(summary).toContainText('sub-agents');
  const whole = await summary.textContent();

  const cost = page.getByRole('region', { name: 'Cost of each request' });
  const chart = cost.getByRole('application');
  await chart.hover({ position: { x: 300, y: 60 } });
  await page.mouse.down();
  await chart.hover({ position: { x: 100, y: 60 } });
  await page.mouse.up();
  await expect(page.getByRole('region', { name: 'Where the money went' })).toContainText('over requests 1–');
  await expect(summary).not.toHaveText(whole);

  await chart.press('ArrowRight');
  await chart.press('ArrowRight');
  await expect(cost.locator('[aria-live]')).toContainText('Request 2');
  await chart.press('Enter');
  await expect(bench.inspector).toContainText('messages.3.content.0');

  await page.goBack();
  await bench.button('Whole run').click();
  await expect(summary).toHaveText(whole);
  await cost.getByRole('button', { name: 'Table' }).click();
  const { violations } = await new AxeBuilder({ page })
    .include('main[aria-label=Profile]')
    .setLegacyMode()
    .analyze();
  expect(violations.map(({ id }) => id)).toEqual([]);
  await cost.getByRole('button', { name: 'explore api' }).first().click();
  await expect(bench.button(/^Branch.*explore api/)).toBeVisible();
});

test('a profile grows while the loop runs', async ({ bench, page }) => {
  await bench.press('Step');
  await bench.button('Profile').click();
  const summary = page.getByRole('region', { name: 'Summary' });
  await expect(summary).toContainText('1 request');
  await bench.press('Step');
  await bench.press('Step');
  await expect(summary).toContainText(/2 requests.*simulated/);
});
