import { expect } from '@playwright/test';
import { test } from './support/workbench';

test("the dot holds a mock's answer, which is edited, kept over a reload and sent once", async ({
  bench,
}) => {
  await bench.button('Break on find_order').click();
  await bench.press('Run');
  await expect(bench.timeline).toContainText('Stopped at a breakpoint');
  await expect(bench.resultField('find_order')).toHaveValue(/Nordpost/);
  await bench.resultField('find_order').fill('Lost at sea');
  await bench.reload();
  await expect(bench.button('Break on find_order')).toHaveAttribute('aria-pressed', 'true');
  await bench.press('Run');
  await expect(bench.blocks('tool_result').first()).toContainText('Lost at sea');
});

test('a condition that fails lets the call through, and a stop reason stops each time', async ({
  bench,
  page,
}) => {
  await bench.button('Breakpoints').click();
  await bench.button('Tool call').click();
  await page.getByRole('dialog').getByLabel('Tool', { exact: true }).selectOption('find_order');
  await bench.button('Condition').click();
  await page.getByLabel('Value').fill('Z-1');
  await bench.button('Stop reason').click();
  await page.getByLabel('stop_reason', { exact: true }).selectOption('tool_use');
  await page.keyboard.press('Escape');

  await bench.press('Run');
  await expect(bench.timeline).toContainText('The stop_reason is tool_use');
  await expect(bench.blocks('tool_result')).toHaveCount(0);
  await bench.press('Run on');
  await expect(bench.blocks('tool_result')).toContainText('Nordpost');
  await expect(bench.blocks('tool_use').last()).toContainText('issue_refund');
  await expect(bench.timeline).toContainText('The stop_reason is tool_use');
});

test('an error result is held, and a new finding stops the run', async ({ bench, page }) => {
  await page.getByRole('tab', { name: 'Result source' }).click();
  await page.getByRole('group', { name: 'Faults' }).getByRole('button', { name: 'Error' }).click();
  await bench.button('Breakpoints').click();
  await bench.button('Error result').click();
  await bench.button('New finding').click();
  await page.getByLabel('Severity').selectOption('advice');
  await page.keyboard.press('Escape');

  await bench.press('Run');
  await expect(bench.timeline).toContainText('A tool gave an error result');
  await bench.resultField('find_order').fill('word '.repeat(40_000));
  await bench.press('Run');
  await expect(bench.timeline).toContainText('a new finding');
});
