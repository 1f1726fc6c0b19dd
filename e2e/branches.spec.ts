import AxeBuilder from '@axe-core/playwright';
import { expect } from '@playwright/test';
import { setEditorText } from './support/editor';
import { test } from './support/workbench';

test('an edited result runs on in a new branch, which is renamed and compared', async ({ bench, page }) => {
  await bench.openExample('Parallel calls');
  await bench.press('Run');
  await expect(bench.phase).toContainText('end_turn');
  await bench.blocks('tool_result').first().click();
  await bench.button('Edit').click();
  await page.getByRole('textbox', { name: 'Result' }).fill('Hailstones');
  await page.keyboard.press('Escape');
  await page.keyboard.press('e');
  await expect(page.getByRole('textbox', { name: 'Result' })).toHaveValue('Hailstones');
  await bench.button('Save and run on').click();
  await expect(bench.blocks('text').last()).toContainText('Hailstones');
  await expect(bench.phase).toContainText('end_turn');

  await bench.button(/^Branches: edit/).click();
  await expect(page.getByRole('list', { name: 'Branches' })).toContainText('parts after messages.1');
  await bench.button(/^Rename edit/).click();
  await page.getByLabel('Name of the branch').fill('hail');
  await page.keyboard.press('Enter');
  await bench.button('Compare with main').click();
  const messages = page.getByRole('region', { name: 'Messages' });
  await expect(messages).toContainText('part after 2 messages in common');
  await expect(messages.locator('ins').first()).toHaveText('Hailstones');
  await expect(page.getByRole('region', { name: 'Figures' })).toContainText('Tokens in');
  expect((await new AxeBuilder({ page }).include('dialog').analyze()).violations).toEqual([]);
  await page.keyboard.press('Escape');

  await bench.reload();
  await expect(bench.button('Branches: hail')).toBeVisible();
  await page.keyboard.press('g');
  await expect(page.getByLabel('Find a branch')).toBeFocused();
  await page.keyboard.type('mai');
  await page.keyboard.press('Enter');
  await expect(bench.button('Branches: main')).toBeVisible();
  await expect(bench.timeline).not.toContainText('Hailstones');
});

test("a call's input is edited as JSON, and the later messages can stay", async ({ bench, page }) => {
  await bench.openExample('Parallel calls');
  await bench.press('Run');
  await bench.blocks('tool_use').first().click();
  await page.keyboard.press('e');
  await expect(page.getByRole('dialog').locator('.monaco-editor textarea:focus')).toBeAttached();
  await setEditorText(page, 'Input', '{"city": ');
  await bench.button('Save').click();
  await expect(page.getByRole('dialog').getByRole('alert').filter({ hasText: 'JSON' })).toBeVisible();

  await setEditorText(page, 'Input', '{"id": 12345678901234567891}');
  await page.getByLabel('Keep the 2 later messages').check();
  await bench.button('Save').click();
  await expect(bench.blocks('tool_use').first()).toContainText('12345678901234567891');
  await expect(bench.blocks('tool_result')).toHaveCount(3);
});

test('a branch is deleted, and comes back by Undo or after a reload', async ({ bench, page }) => {
  const list = page.getByRole('list', { name: 'Branches' });
  await bench.press('Step');
  await bench.button(/^Branches:/).click();
  await bench.button('New branch from here').click();
  await bench.button('Branches: branch 2').click();
  await bench.button('Delete branch 2').click();
  await expect(bench.button('Branches: main')).toBeVisible();
  await expect(bench.button('Delete main')).toHaveCount(0);
  await bench.button('Undo').click();

  await bench.button('Branches: main').click();
  await bench.button('Delete main').click();
  await bench.reload();
  await bench.button('Branches: branch 2').click();
  await expect(list).not.toContainText('main');
  await page.getByText('Deleted (1)').click();
  await bench.button('Restore main').click();
  await expect(list).toContainText('main');
});
