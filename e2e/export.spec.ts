import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { expect } from '@playwright/test';
import { keepFromIdling, test } from './support/workbench';

const loopstep = (...args: string[]) =>
  execFileSync(process.execPath, ['bin/loopstep.js', ...args], { encoding: 'utf8', env: {}, stdio: 'pipe' });

test('an exported experiment runs on the command line, and converts to the code on screen', async ({
  bench,
  page,
}) => {
  await bench.button(/^issue_refund/).click();
  await page.getByRole('tab', { name: 'Result source' }).click();
  await page.getByLabel('Answered by').selectOption('Mock');
  await page.getByLabel('Kind of reply').selectOption('JavaScript');
  await bench.openExport('File');
  const file = await bench.download();
  const { messages } = JSON.parse(loopstep('run', file));
  expect(JSON.parse(messages.at(-2).content[0].content)).toEqual({
    input: { order_id: 'A-1042', cents: 4900 },
    calls: 1,
  });

  for (const name of ['TypeScript', 'Python', 'curl']) {
    await bench.openExport(name);
    await expect(page.getByRole('region', { name: 'Preview' })).toContainText('issue_refund');
    expect(readFileSync(await bench.download(), 'utf8')).toBe(
      loopstep('convert', file, '--to', name.toLowerCase()),
    );
  }
});

test('a conversation too long to preview is downloaded and copied whole', async ({ bench, page }) => {
  await bench.openTrace('long.json', JSON.stringify([{ role: 'user', content: 'Long 😀 '.repeat(80_000) }]));
  await expect(bench.timeline).toContainText('Long');
  await bench.openExport('File');
  const python = loopstep('convert', await bench.download(), '--to', 'python');
  await bench.openExport('Python');
  await expect(page.getByRole('region', { name: 'Preview' })).toContainText('too long to preview');
  expect(readFileSync(await bench.download(), 'utf8') === python).toBe(true);

  await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
  await page.getByRole('dialog').getByRole('button', { name: 'Copy' }).click();
  await expect
    .poll(() => page.evaluate(async () => (await navigator.clipboard.readText()).length))
    .toBe(python.length);
});

test('a link says what it holds, and opens beside other work without running', async ({ bench, page }) => {
  await bench.press('Step');
  const link = await bench.sharedLink();
  await expect(page.getByRole('dialog')).toContainText('find_order, issue_refund, web_search');
  await page.keyboard.press('Escape');
  await bench.press('Step');
  await bench.saved();
  const own = page.url();

  await page.goto('about:blank');
  await bench.open(link);
  await expect(page.getByText('Opened the link as a new conversation')).toBeVisible();
  await expect(bench.blocks('tool_use')).toHaveCount(1);
  await expect(bench.blocks('tool_result')).toHaveCount(0);
  expect(page.url()).not.toContain('share=');

  await bench.open(own);
  await expect(bench.blocks('tool_result')).toHaveCount(1);
  await bench.open(link.slice(0, -20));
  await expect(page.getByText('was cut short')).toBeVisible();
  await expect(bench.blocks('tool_result')).toHaveCount(1);

  await page.keyboard.press('o');
  const fromElsewhere = link.replace(/^[^#]+/, 'https://example.com/loopstep/').replace(/(.{76})/g, '$1\n');
  await page.getByLabel('Or paste a trace').fill(fromElsewhere);
  await page.keyboard.press('ControlOrMeta+Enter');
  await expect(page.getByRole('dialog')).toHaveCount(0);
  await expect(bench.blocks('tool_result')).toHaveCount(0);
});

test('without its server the page still exports, and fetches the rest once it is back', async ({
  bench,
  page,
}) => {
  await keepFromIdling(page);
  await bench.open();
  const fetching = new Set();
  page.on('request', (request) => fetching.add(request));
  page.on('requestfinished', (request) => fetching.delete(request));
  await bench.press('Step');
  await expect.poll(() => fetching.size).toBe(0);
  await page.route('**/_next/**', (route) => route.abort());
  await bench.openExport('File');
  expect(readFileSync(await bench.download(), 'utf8')).toContain('A-1042');
  await page.keyboard.press('Escape');

  await page.keyboard.press('t');
  await expect(page.getByRole('dialog')).toContainText('If its server has stopped');
  await page.unrouteAll();
  await page.getByRole('dialog').getByRole('button', { name: 'Try again' }).click();
  await expect(page.getByRole('dialog', { name: 'Calls by tool' })).toBeVisible();
});

test('a conversation too long for a link is offered as a file', async ({ bench }) => {
  const content = `Long ${randomBytes(40_000).toString('hex')}`;
  await bench.openTrace('long.json', JSON.stringify([{ role: 'user', content }]));
  await expect(bench.timeline).toContainText('Long');
  await bench.button('Share').click();
  await expect(bench.page.getByRole('dialog')).toContainText('Too long for a link');
  expect(readFileSync(await bench.download('Download the Loopstep file'), 'utf8')).toContain(content);
});
