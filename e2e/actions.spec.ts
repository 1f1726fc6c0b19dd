import { expect, type Page } from '@playwright/test';
import { codeEditor } from './support/editor';
import { test } from './support/workbench';

/** Keeps back whatever the page loads on demand, until the function that it gives is called. */
async function delayLoading(page: Page) {
  let release!: () => void;
  const released = new Promise<void>((resolve) => (release = resolve));
  await page.route('**/_next/static/**', (route) => released.then(() => route.continue()));
  return release;
}

test('words typed outside a field send nothing and make no branch', async ({ bench, page }) => {
  await bench.press('Step');
  await expect(bench.blocks('tool_use')).toHaveCount(1);
  await expect(bench.button('Step')).toBeFocused();
  await page.keyboard.type('c so far, if refunds stop\n');
  await page.keyboard.press('Escape');
  await page.keyboard.press('c');
  await expect(page.getByRole('dialog')).toHaveCount(0);
  await expect(bench.button('Branches: main')).toBeVisible();
  await expect(bench.button('Run')).toBeVisible();
  await expect(bench.blocks('tool_result')).toHaveCount(0);

  await page.keyboard.press('ControlOrMeta+Enter');
  await expect(bench.blocks('tool_result')).toHaveCount(1);
});

test('words typed just after sending leave the request alone', async ({ bench, page }) => {
  await bench.press('Blank conversation');
  const field = page.getByRole('textbox', { name: 'User message' });
  await field.fill('Hello');
  const release = await delayLoading(page);
  await page.keyboard.press('Enter');
  await expect(field).toHaveCount(0);
  await page.keyboard.type('e if ');
  release();
  await expect(bench.phase).toContainText('end_turn');
  await expect(page.getByRole('dialog')).toHaveCount(0);
  await expect(bench.button('Branches: main')).toBeVisible();
  await expect(field).toBeFocused();
});

test('what is typed while the palette or the search loads goes there, even from the code editor', async ({
  bench,
  page,
}) => {
  const editor = await codeEditor(page, 'Tool definition');
  const release = await delayLoading(page);
  await page.keyboard.press('ControlOrMeta+k');
  await page.keyboard.type('repeat');
  release();
  await expect(page.getByRole('combobox', { name: 'Command' })).toHaveValue('repeat');
  await expect(page.getByRole('option', { name: /^Repeat from/, selected: true })).toBeVisible();
  await page.keyboard.press('Escape');
  await page.keyboard.type('12');
  await expect(editor).toContainText('12{');
  await expect(editor).not.toContainText('repeat');
  await expect(bench.blocks('tool_use')).toHaveCount(0);

  await page.keyboard.press('Escape');
  const releaseSearch = await delayLoading(page);
  await page.keyboard.type('/refund');
  releaseSearch();
  await expect(page.getByLabel('Search the trace')).toHaveValue('refund');
});
