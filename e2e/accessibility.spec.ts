import AxeBuilder from '@axe-core/playwright';
import { expect, type Locator, type Page } from '@playwright/test';
import { test } from './support/workbench';

async function expectNoSeriousViolation(page: Page, within = 'body') {
  const { violations } = await new AxeBuilder({ page }).include(within).setLegacyMode().analyze();
  const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
  expect
    .soft(serious.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html.slice(0, 200)}`)))
    .toEqual([]);
}

for (const colorScheme of ['light', 'dark'] as const) {
  test.describe(colorScheme, () => {
    test.use({ colorScheme });

    test('the panes have no serious violation', async ({ bench, page }) => {
      await expect(page.locator('.monaco-editor')).toBeVisible();
      await expectNoSeriousViolation(page);
      await bench.playNext('overloaded');
      await bench.press('Step');
      await bench.press('Run');
      await bench.press('Back');
      await page.getByRole('contentinfo').getByRole('button').first().click();
      for (const tabs of [
        ['Parameters', 'Response'],
        ['Result source', 'Stream'],
        ['Request', 'Block'],
        ['Files'],
      ]) {
        for (const name of tabs) {
          await page.getByRole('tab', { name, exact: true }).first().click();
          await expect(page.getByRole('tabpanel', { name, exact: true }).first()).not.toBeEmpty();
        }
        await expectNoSeriousViolation(page);
      }
      await page.setViewportSize({ width: 390, height: 800 });
      await expect(page.getByRole('navigation', { name: 'Panes' })).toBeVisible();
      await expectNoSeriousViolation(page);
    });

    test('the dialogs and menus have no serious violation', async ({ bench, page }) => {
      await bench.press('Run');
      await bench.press('Fork before iteration 2');
      for (const key of ['o', 'x', 't', 'd', 'm', '?', 'Control+k']) {
        await page.keyboard.press(key);
        await expect(page.getByRole('dialog').getByRole('button', { name: 'Close' })).toBeVisible();
        await expectNoSeriousViolation(page, 'dialog');
        await page.keyboard.press('Escape');
        await expect(page.getByRole('dialog')).toBeHidden();
      }
      for (const menu of [/^Conversations:/, /^Model source:/]) {
        await bench.button(menu).click();
        await expect(page.locator(':popover-open [data-item]').first()).toBeVisible();
        await expectNoSeriousViolation(page, 'header');
        await page.keyboard.press('Escape');
      }
    });
  });
}

test('the main job can be done by keyboard alone', async ({ bench, page }) => {
  const { keyboard } = page;
  const tabTo = async (target: Locator) => {
    await expect(target).toBeVisible();
    for (let presses = 0; presses < 120; presses++) {
      if (await target.evaluate((element) => element === document.activeElement)) return;
      await keyboard.press('Tab');
    }
    throw new Error('Tab never reached it.');
  };
  const activate = async (target: Locator) => {
    await tabTo(target);
    await keyboard.press('Enter');
  };

  await activate(bench.button('Blank conversation'));
  await activate(bench.button('Add tool'));
  const items = page.getByRole('menu', { name: 'Add tool' }).getByRole('menuitem');
  await expect(items.first()).toBeFocused();
  await expectNoSeriousViolation(page, '[role=menu]:popover-open');
  for (const [key, index] of [
    ['ArrowUp', -1],
    ['ArrowDown', 0],
    ['ArrowDown', 1],
    ['End', -1],
    ['Home', 0],
  ] as const) {
    await keyboard.press(key);
    await expect(items.nth(index)).toBeFocused();
  }
  await keyboard.press('Escape');
  await expect(bench.button('Add tool')).toBeFocused();
  await keyboard.press('ArrowDown');
  await expect(items.first()).toBeFocused();
  await keyboard.press('Enter');
  await expect(page.getByLabel('Name', { exact: true })).toBeFocused();
  await keyboard.type('get_tide');
  await tabTo(page.getByRole('textbox', { name: 'User message' }));
  await keyboard.type('When is the next tide?\n');
  await tabTo(bench.resultField('get_tide'));
  await keyboard.type('At 14:05');
  await keyboard.press('Control+Enter');
  await expect(bench.phase).toContainText('Repeat');
  await expect(bench.button('Run')).toBeVisible();
  await keyboard.press('Control+Shift+Enter');
  await expect(bench.phase).toContainText('end_turn');
  await expect(bench.blocks('text').last()).toContainText('14:05');
});
