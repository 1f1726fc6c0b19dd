import { readFileSync, writeFileSync } from 'node:fs';
import { expect } from '@playwright/test';
import { onScriptWith } from './support/scripts';
import { startLoopstep } from './support/server';
import { test, Workbench } from './support/workbench';

const field = (page) => page.getByRole('textbox', { name: 'Note', exact: true });

test('a note is written by keyboard, outlives a reload half typed, and comes back after a deletion', async ({
  bench,
  page,
}) => {
  const notes = page.getByRole('note');
  await bench.press('Step');
  await bench.blocks('tool_use').click();
  await page.keyboard.type('aThe **wrong** <img src=x> ord');
  await page.keyboard.press('ArrowUp');
  await expect(field(page)).toHaveValue('The **wrong** <img src=x> ord');
  await expect(field(page)).toBeFocused();
  await bench.reload();
  await expect(bench.blocks('tool_use').getByRole('note').locator('strong')).toHaveText('wrong');
  await expect(notes).toHaveText('The wrong <img src=x> ord');

  await bench.button('Edit the note').click();
  await page.keyboard.type('er');
  await page.keyboard.press('ControlOrMeta+Enter');
  await expect(notes).toContainText('order');
  await bench.button('Delete the note').click();
  await expect(notes).toHaveCount(0);
  await bench.button('Undo').click();
  await expect(notes).toContainText('order');

  await bench.button('Edit the note').click();
  await field(page).clear();
  await page.keyboard.press('Escape');
  await expect(notes).toHaveCount(0);
  await bench.button('Undo').click();
  await expect(notes).toContainText('order');
  await expect(bench.blocks('tool_result')).toHaveCount(0);
});

test('a note can be finished before its editor has loaded', async ({ page }) => {
  let release = () => {};
  const released = new Promise<void>((resolve) => (release = resolve));
  await onScriptWith(page, 'max-h-72 min-h-12', (route) => released.then(() => route.continue()));
  const bench = new Workbench(page);
  await bench.open();
  await bench.blocks('text').click();
  await page.keyboard.press('a');
  const standIn = page.getByRole('textbox', { name: 'Type ahead' });
  await expect(standIn).toBeFocused();
  await page.keyboard.type('Quick');
  await page.keyboard.press('ControlOrMeta+Enter');
  await expect(standIn).toHaveCount(0);
  release();
  await expect(page.getByRole('note')).toHaveText('Quick');
  await expect(bench.blocks('tool_use')).toHaveCount(0);
});

test('a note loses no key while its row is far off screen', async ({ bench, page }) => {
  const roles = ['user', 'assistant'];
  const messages = Array.from({ length: 200 }, (_, at) => ({
    role: roles[at % 2],
    content: `Message ${at}.`,
  }));
  await bench.openTrace('long.json', JSON.stringify(messages));
  await bench.blocks('text').getByText('Message 0.').click();
  await page.locator('[data-timeline]').evaluate((list) => list.scrollTo(0, list.scrollHeight));
  await expect(bench.timeline.getByText('Message 0.')).toHaveCount(0);
  await page.keyboard.type('aso sad a tale');
  await expect(field(page)).toHaveValue('so sad a tale');
  await expect(field(page)).toBeFocused();
});

test('notes from two tabs, on a request and a failed one, are listed, found and stepped through', async ({
  bench,
  page,
  context,
}) => {
  await bench.playNext('overloaded');
  await bench.press('Step');
  await bench.press('Retry');
  await bench.saved();
  const other = new Workbench(await context.newPage());
  await other.open(page.url());

  await bench.button('529 overloaded_error').click();
  await bench.button('Add a note').click();
  await other.button('Add a note to the request of iteration 1').click();
  await field(page).fill('Busy again');
  await field(other.page).fill('Too many tokens');
  for (const tab of [bench, other]) {
    await tab.button('Done').click();
    await expect(tab.page.getByRole('note')).toHaveText(['Busy again', 'Too many tokens']);
  }
  await other.page.close();

  const inUrl = (path) => expect(page).toHaveURL(new RegExp(`at=${path}$`));
  await page.keyboard.press('.');
  await inUrl('messages.1');
  await page.keyboard.press('ControlOrMeta+k');
  await page.getByRole('combobox', { name: 'Command' }).fill('All notes');
  await expect(page.getByRole('option', { name: /^All notes/, selected: true })).toBeVisible();
  await page.keyboard.press('Enter');
  await page.getByRole('menuitem', { name: 'Busy again' }).click();
  await inUrl('messages.0');
  await page.keyboard.press('/');
  await page.getByLabel('Search the trace').fill('many tokens');
  await page.getByRole('list', { name: 'Matches' }).getByRole('button').click();
  await inUrl('messages.1');
});

test('an exercise made from a conversation plays at once, and is listed from a folder beside a faulty one', async ({
  bench,
  page,
}, testInfo) => {
  // The dialog holds the same words, as the lesson's source.
  const guide = page.getByRole('complementary', { name: 'Lesson guide' });
  await bench.press('Step');
  await bench.blocks('tool_use').click();
  await page.keyboard.type('aIt looks before it pays.');
  await bench.button('Done').click();
  await bench.openFromList('Make an exercise');
  const text = readFileSync(await bench.download(), 'utf8');
  await bench.button('Play it').click();
  await expect(guide).toContainText('and watch what the model calls');
  await bench.press('Step');
  await expect(guide).toContainText('It looks before it pays.');

  writeFileSync(testInfo.outputPath('made.md'), text);
  writeFileSync(testInfo.outputPath('faulty.md'), text.replace('version:', 'verson:'));
  const server = await startLoopstep(['--lessons', testInfo.outputPath()]);
  try {
    await page.goto(server.url);
    await expect(page.getByText(/Line 2: .*verson/)).toBeVisible();
    await page.getByRole('link', { name: /Refund a late order/ }).click();
    await expect(guide).toContainText('and watch what the model calls');
  } finally {
    await server.stop();
  }
});
