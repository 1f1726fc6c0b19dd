import AxeBuilder from '@axe-core/playwright';
import { expect } from '@playwright/test';
import { test } from './support/workbench';

const chooser = (page) => async (text: string, option: string | RegExp) => {
  await page.keyboard.press('ControlOrMeta+k');
  await page.getByRole('combobox', { name: 'Command' }).fill(text);
  await expect(page.getByRole('option', { name: option, selected: true })).toBeVisible();
  await page.keyboard.press('Enter');
  await expect(page.locator('dialog')).toHaveCount(0);
};

test('the palette answers a call, writes a message, adds a tool and chooses sources', async ({
  bench,
  page,
}) => {
  const choose = chooser(page);
  await bench.press('Step');
  await choose('answer call', 'Answer the call to find_order by hand');
  await expect(bench.resultField('find_order')).toBeFocused();
  await choose('blank', 'New blank conversation');
  await choose('add tool', 'Add a new tool');
  await expect(page.getByRole('checkbox', { name: 'Offer new_tool' })).toBeVisible();
  // The tool's editor loads on demand, and its name takes the focus when it comes.
  await expect(page.locator('input:focus')).toHaveValue('new_tool');
  await choose('write message', 'Write a message');
  await expect(page.getByRole('textbox', { name: 'User message' })).toBeFocused();
  await choose('result source', 'Choose the result source of new_tool');
  await expect(page.getByRole('tab', { name: 'Result source', selected: true })).toBeVisible();
  await choose('source api', 'Choose the model source: Claude API');
  await expect(page.getByLabel('API key')).toBeVisible();
});

test('the palette runs a command, goes to a path and hands text to the search', async ({ bench, page }) => {
  const choose = chooser(page);
  await choose('step', /^Step/);
  await expect(bench.blocks('tool_use')).toContainText('A-1042');
  await choose('messages.0.content.0: text is wrong', 'Go to messages.0');
  await expect(bench.blocks('text').first()).toHaveAttribute('aria-current', 'true');
  await choose('cannot be undone', /^Search the trace/);
  await expect(page.getByLabel('Search the trace')).toBeFocused();
  await expect(page.getByRole('list', { name: 'Matches' })).toContainText('issue_refund');
});

test('the mouse finds the palette, and ? lists the shortcuts, except in a text field', async ({
  bench,
  page,
}) => {
  await bench.button('All commands').click();
  await expect(page.getByRole('option', { name: /^Step/ })).toBeVisible();
  expect((await new AxeBuilder({ page }).include('dialog').analyze()).violations).toEqual([]);
  await page.getByRole('option', { name: 'New blank conversation' }).click();
  await page.getByRole('textbox', { name: 'User message' }).pressSequentially('next?');
  await expect(page.getByRole('textbox', { name: 'User message' })).toHaveValue('next?');

  await page.keyboard.press('Escape');
  await page.keyboard.press('?');
  await expect(page.getByRole('dialog', { name: 'Keyboard shortcuts' })).toContainText('Next problemN');
});
