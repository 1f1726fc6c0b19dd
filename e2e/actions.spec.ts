import { expect, type Page } from '@playwright/test';
import { codeEditor } from './support/editor';
import { test } from './support/server-test';
import { keepFromIdling } from './support/workbench';

// What had been fetched ahead could not be kept back.
test.beforeEach(({ page }) => keepFromIdling(page));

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
  // Playwright sends a key once the last is handled, so a busy page would look like a pause in the typing.
  await page.evaluate(() => void Object.defineProperty(KeyboardEvent.prototype, 'timeStamp', { value: 0 }));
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

test('a palette that was opened while an example loaded stays, with its text', async ({ bench, page }) => {
  await page.keyboard.press('ControlOrMeta+k');
  const command = page.getByRole('combobox', { name: 'Command' });
  await command.fill('example parallel');
  const release = await delayLoading(page);
  await page.keyboard.press('Enter');
  await page.keyboard.press('ControlOrMeta+k');
  await command.fill('run');
  await expect(bench.button('Conversations: Parallel calls')).toHaveCount(0);
  release();
  await expect(bench.button('Conversations: Parallel calls')).toBeVisible();
  await expect(command).toHaveValue('run');
});

const requestOf = (content: string) => ({
  model: 'claude-opus-5',
  max_tokens: 100,
  messages: [{ role: 'user', content }],
});

test('an import, an attached program and Back all leave an edit where it was begun', async ({
  bench,
  page,
  start,
}) => {
  const { url, origin } = await start(['--attach', 'simulator']);
  await bench.open(url);
  await bench.openExample('Parallel calls');
  await page.keyboard.press('e');
  const field = page.getByRole('dialog').getByRole('textbox', { name: 'Text' });
  await field.fill('Half typed');
  await page.keyboard.press('Escape');

  const release = await delayLoading(page);
  await bench.drop('trace.json', JSON.stringify(requestOf('From a file')));
  await page.keyboard.press('e');
  await expect(field).toBeVisible();
  release();
  await expect(page.getByText('Finished reading trace.json.')).toBeVisible();

  await fetch(`${origin}/v1/messages`, {
    method: 'POST',
    headers: { 'content-type': 'application/json', 'anthropic-version': '2023-06-01', 'x-api-key': 'dummy' },
    body: JSON.stringify(requestOf('From a program')),
  });
  await expect(page.getByText('Your program began "From a program".')).toBeVisible();
  await expect(field).toHaveValue('Half typed');

  await page.evaluate(() => history.back());
  await expect(page.getByRole('dialog')).toHaveCount(0);
  await page.keyboard.press('e');
  await bench.button('Save').click();
  await expect(bench.button('Conversations: Parallel calls')).toBeVisible();
  await expect(bench.blocks('text')).toContainText('Half typed');
  await bench.button('Open').click();
  await expect(bench.blocks('text').first()).toContainText('From a program');
});
