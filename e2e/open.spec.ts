import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import AxeBuilder from '@axe-core/playwright';
import { expect, type Page } from '@playwright/test';
import { FIRST_MARKER, transcriptLines } from '../scripts/bench/transcript';
import { startLoopstep } from './support/server';
import { test, Workbench } from './support/workbench';

const call = { type: 'tool_use', id: 'toolu_1', name: 'look', input: {} };
const requestFor = (prompt: string) => ({
  model: 'claude-x',
  max_tokens: 9,
  messages: [{ role: 'user', content: prompt }],
});
const exchangeFor = (prompt: string) => ({
  request: { headers: { 'x-api-key': 'SECRET' }, body: requestFor(prompt) },
  response: { role: 'assistant', content: [call], stop_reason: 'tool_use' },
});
const asLines = (...values: object[]) => values.map((value) => `${JSON.stringify(value)}\n`).join('');

function written(name: string, text: string) {
  const path = test.info().outputPath(name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
  return path;
}

/** Gives whether the page took the text for itself. */
const paste = (page: Page, text: string) =>
  page.evaluate((text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData('text/plain', text);
    const event = new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true });
    return !document.activeElement.dispatchEvent(event);
  }, text);

const violations = async (page: Page, within = 'dialog') =>
  (await new AxeBuilder({ page }).include(within).analyze()).violations;

test('a dropped log opens without its key, can be continued, and is there after a reload', async ({
  bench,
  page,
}) => {
  await bench.openTrace('log.jsonl', asLines(exchangeFor('Look around')));
  await expect(bench.blocks('tool_use')).toHaveCount(1);
  await expect(page.getByRole('region', { name: 'Import' })).toContainText('Removed a credential: x-api-key');
  await bench.resultField('look').fill('A garden');
  await bench.reload();
  await expect(bench.resultField('look')).toHaveValue('A garden');
  expect(await bench.everythingStored()).not.toContain('SECRET');
});

test('a Python call pasted on the page opens, and one pasted in a field does not', async ({
  bench,
  page,
}) => {
  const code = (prompt: string) =>
    `client.messages.create(model='claude-x', messages=[{'role': 'user', 'content': '${prompt}'}])`;
  expect(await paste(page, code('From Python'))).toBe(true);
  await expect(bench.button('Conversations: From Python')).toBeVisible();
  await bench.button(/^Conversations:/).click();
  await bench.button('Rename From Python').click();
  expect(await paste(page, code('In a field'))).toBe(false);
  await expect(page.getByRole('progressbar')).toHaveCount(0);
  await expect(page.getByRole('textbox', { name: 'Title' })).toBeFocused();
});

test('text that cannot be read stays in the box, with the cause and the line', async ({ bench, page }) => {
  await paste(page, "{\n  messages: [ { role: 'user', content: [Array] } ]\n}");
  await expect(page.getByRole('dialog').getByRole('alert')).toContainText('Line 2: Node printed [Array]');
  expect(await violations(page)).toEqual([]);
  const box = page.getByLabel('Or paste a trace');
  await box.fill((await box.inputValue()).replace('[Array]', "'Mended'"));
  await box.press('Control+Enter');
  await expect(bench.button('Conversations: Mended')).toBeVisible();
  await expect(page.getByRole('dialog')).toHaveCount(0);
});

test('a pasted API error is explained', async ({ bench, page }) => {
  await paste(
    page,
    "Error code: 400 - {'type': 'error', 'error': {'type': 'invalid_request_error', 'message': 'tools: Tool names must be unique.'}}",
  );
  await expect(page.getByRole('dialog', { name: 'Explain an API error' })).toBeVisible();
  await expect(bench.button('Explain')).toHaveCount(0);
});

test('a dragged folder with several conversations lists them, and only those opened are saved', async ({
  bench,
  page,
}) => {
  written('logs/old/a.jsonl', asLines(exchangeFor('First chat'), exchangeFor('Second chat')));
  const folder = dirname(written('logs/b.json', JSON.stringify(requestFor('Third chat'))));
  written('logs/.git/c.json', JSON.stringify(requestFor('Hidden chat')));
  const devtools = await page.context().newCDPSession(page);
  const data = { items: [], files: [folder], dragOperationsMask: 1 };
  for (const type of ['dragEnter', 'dragOver', 'drop'] as const)
    await devtools.send('Input.dispatchDragEvent', { type, data, x: 600, y: 300 });
  const found = page.getByRole('table', { name: 'Traces' }).getByRole('row').filter({ hasText: 'chat' });
  await expect(found).toHaveCount(3);
  expect(await violations(page, 'main')).toEqual([]);
  await found.filter({ hasText: 'b.json' }).click();
  await expect(bench.timeline).toContainText('Third chat');
  await bench.saved();
  expect(await bench.everythingStored()).not.toContain('Second chat');

  await bench.button('3 conversations').click();
  await bench.button('Save all').click();
  await expect.poll(() => bench.everythingStored()).toContain('Second chat');
});

test('the first message shows while the rest is read, and Cancel puts back what was open', async ({
  bench,
  page,
}) => {
  const title = await bench.button(/^Conversations:/).getAttribute('aria-label');
  const file = written('long.jsonl', [...transcriptLines(100, 'claude-code')].join(''));
  // The worker is asked for its first parcel only, so the reading never ends by itself.
  await page.addInitScript(() => {
    const post = Reflect.get(Worker.prototype, 'postMessage');
    let asked = 0;
    Worker.prototype.postMessage = function (message, ...rest) {
      if (message?.type !== 'APPLY' || ++asked <= 1) post.call(this, message, ...rest);
    };
  });
  await bench.open();
  await bench.button('Open trace').click();
  await page.getByLabel('Trace files').setInputFiles(file);
  await expect(bench.timeline).toContainText(FIRST_MARKER);
  await expect(page.getByRole('progressbar', { name: 'Share read' })).toBeVisible();
  await bench.button('Cancel').click();
  await expect(bench.button(title)).toBeVisible();
  expect(await bench.everythingStored()).not.toContain(FIRST_MARKER);
});

test('the file named on the command line opens, and a reload does not open it again', async ({ page }) => {
  const { url, stop } = await startLoopstep([
    written('request.json', JSON.stringify(requestFor('Named file'))),
  ]);
  try {
    const bench = new Workbench(page);
    await bench.open(url);
    await expect(bench.timeline).toContainText('Named file');
    await bench.reload();
    await bench.button('Conversations: Named file').click();
    await expect(page.getByRole('list', { name: 'Conversations' }).getByRole('listitem')).toHaveCount(1);
  } finally {
    await stop();
  }
});

test('a list of tools that is pasted on the page joins the set-up', async ({ bench, page }) => {
  await paste(page, JSON.stringify([{ name: 'get_tide', input_schema: { type: 'object' } }]));
  await expect(bench.button(/^get_tide/)).toBeVisible();
  await expect(bench.button('Conversations: Refund a late order')).toBeVisible();
});

test('key order and digits survive the worker and a reload', async ({ bench, page }) => {
  const input = '{"310":1,"27":1234567890.123456789012}';
  const messages = [...requestFor('Rank').messages, { role: 'assistant', content: [call] }];
  await bench.openTrace('a.json', JSON.stringify({ messages }).replace('{}', input));
  const shown = /"310": 1, "27": 1234567890\.123456789012/;
  await expect(bench.blocks('tool_use')).toContainText(shown);
  await bench.reload();
  await expect(bench.blocks('tool_use')).toContainText(shown);

  await bench.openTrace(
    'tools.json',
    JSON.stringify([{ name: 'dropped', input_schema: { type: 'object' } }]),
  );
  await expect(page.getByRole('checkbox', { name: 'Offer dropped' })).toBeVisible();
  await page.goBack();
  await expect(bench.blocks('tool_use')).toContainText(shown);
  await expect(page.getByRole('checkbox', { name: 'Offer dropped' })).toHaveCount(0);
});
