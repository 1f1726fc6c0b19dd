import { access, mkdir, readFile, writeFile } from 'node:fs/promises';
import AxeBuilder from '@axe-core/playwright';
import { expect } from '@playwright/test';
import { codeEditor } from './support/editor';
import { startLoopstep } from './support/server';
import { test } from './support/workbench';

test('the example runs, a failure opens at its call, and a new expectation is judged for free', async ({
  bench,
  page,
}) => {
  const view = page.getByRole('main', { name: 'Suite' });
  await bench.button('Suite').click();
  await bench.button('Open the example').click();
  await bench.button('Run suite').dblclick();
  await expect(view).toContainText('Finished: 66 of 66 runs');
  await page.reload();
  await expect(view).toContainText('tell you nothing about Claude');

  const cell = view
    .getByRole('row', { name: /^Only asks where it is/ })
    .getByRole('gridcell')
    .last();
  await cell.click();
  await bench.button('Edit the case').click();
  await page.getByLabel('Input of call 1').fill('{"order_id": "Z-1"}');
  await bench.button('Save case').click();
  await expect(cell).toContainText('0 of 3 passed');
  await expect(view).toContainText('order_id is "A-1042", and should be "Z-1"');
  expect((await new AxeBuilder({ page }).include('main[aria-label=Suite]').analyze()).violations).toEqual([]);

  await bench.button('Open in the loop at this call').click();
  await expect(page).toHaveURL(/at=messages\.1\.content/);
  await expect(bench.inspector).toContainText('oms_get');
  await page.goBack();
  await bench.button('Expect what it did').click();
  await expect(cell).toContainText('3 of 3 passed');
});

test('a conversation becomes a suite with no YAML, and its text completes from the schema', async ({
  bench,
  page,
}) => {
  const view = page.getByRole('main', { name: 'Suite' });
  await bench.openExample('Parallel calls');
  await bench.press('Run');
  await bench.button('Save as case from iteration 1').click();
  await expect(page.getByLabel('Tool of call 3')).toHaveValue('get_weather');
  await bench.button('Save case').click();
  await bench.button('Paste prompts').click();
  const legacy = { name: 'a.csv', mimeType: 'text/csv', buffer: Buffer.from('Café', 'latin1') };
  await page.getByRole('dialog').locator('input[type=file]').setInputFiles(legacy);
  await expect(page.getByText('a.csv is not UTF-8 text')).toBeVisible();
  await page.getByRole('textbox', { name: 'Prompts' }).fill('prompt,tool\n"Hello, you",get_wether');
  await bench.button('Add 1 case').click();
  await expect(page.getByRole('dialog').getByRole('alert')).toContainText('get_wether');
  await page.getByRole('textbox', { name: 'Prompts' }).fill('prompt,tool\n"Hello, you",none');
  await bench.button('Add 1 case').click();
  await bench.button('Add a variant').click();
  await page.getByLabel('Take it from').selectOption('claude-haiku-5-5');
  await bench.button('Add variant').click();
  await bench.button('Run suite').click();
  await expect(view).toContainText('Finished: 12 of 12 runs');
  await expect(view.getByRole('gridcell').first()).toContainText('3 of 3 passed');

  await bench.button('Edit as YAML').click();
  await codeEditor(page, "The suite's text");
  await page.keyboard.press('ControlOrMeta+End');
  await page.keyboard.type('thre');
  await expect(page.locator('.suggest-widget')).toContainText('threshold');
  await expect(view.getByRole('alert').first()).toContainText(/Line \d+/);
});

const TOOLS = `import { appendFileSync } from 'node:fs';
const log = new URL('./calls', import.meta.url);
appendFileSync(log, '');
export const ping = { name: 'ping', description: 'Ping.', input_schema: { type: 'object' }, run: () => (appendFileSync(log, 'x'), 'pong') };
`;
const SUITE = `# Kept
tools: ./tools.mjs
max_requests: 2
cases:
  - prompt: One   # first
    script: [{ calls: [{ name: ping, input: {} }] }]
`;

test('a named suite is followed, written only on Save, and asks before real calls', async ({
  bench,
  page,
}, info) => {
  const view = page.getByRole('main', { name: 'Suite' });
  const [path, calls] = [info.outputPath('a.suite.yaml'), info.outputPath('calls')];
  await mkdir(info.outputDir, { recursive: true });
  await writeFile(info.outputPath('tools.mjs'), TOOLS);
  await writeFile(path, SUITE);
  await bench.drop('b.suite.yaml', SUITE.replace('./tools.mjs', info.outputPath('tools.mjs')));
  await expect(view).toContainText('Only a suite that is named on the command line');
  await expect(access(calls)).rejects.toThrow();

  const server = await startLoopstep([path]);
  try {
    await bench.open(server.url);
    await bench.button('Run suite').click();
    await expect(bench.button('Start 1 run')).toBeDisabled();
    await page.getByLabel('Make up to 2 calls').check();
    await bench.button('Start 1 run').click();
    await expect(view).toContainText('Finished: 1 of 1 run');
    expect(await readFile(calls, 'utf8')).toBe('x');

    const longer = `${SUITE}  - prompt: Two\n`;
    await writeFile(path, longer);
    await expect(view.getByRole('rowheader', { name: 'Two' })).toBeVisible();
    await bench.button('Add a case').click();
    await page.getByLabel('Prompt', { exact: true }).fill('Three');
    await bench.button('Save case').click();
    await expect(bench.button('Save')).toBeEnabled();
    expect(await readFile(path, 'utf8')).toBe(longer);
    await bench.button('Save').click();
    await expect.poll(() => readFile(path, 'utf8')).toBe(`${longer}  - prompt: Three\n`);

    await view.getByRole('rowheader', { name: 'Two' }).click();
    await bench.button('Remove the case').click();
    await expect(page.getByText('Removed the case.')).toBeVisible();
    await page.reload();
    await expect(bench.button('Save')).toBeEnabled();
    await writeFile(path, SUITE);
    await bench.button('Save').click();
    await bench.button('Load the file, and drop my changes').click();
    await expect(view).toContainText('1 case ×');
    expect(await readFile(path, 'utf8')).toBe(SUITE);
  } finally {
    await server.stop();
  }
});
