import { appendFileSync, mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { LOGS } from '../lib/traces/test-logs';
import { startLoopstep } from './support/server';
import { assistant, jsonLines, request, user } from './support/traces';
import { test as base } from './support/workbench';

/** An empty folder, and a way to start the command that stops it after the test. */
const test = base.extend<{ folder: string; serve: typeof startLoopstep }>({
  // oxlint-disable-next-line no-empty-pattern
  folder: async ({}, provide, { outputDir }) => {
    const folder = join(outputDir, 'prod');
    mkdirSync(folder, { recursive: true });
    await provide(folder);
  },
  // oxlint-disable-next-line no-empty-pattern
  serve: async ({}, provide) => {
    let server;
    await provide(async (args, env) => (server = await startLoopstep(args, env)));
    await server?.stop();
  },
});

const requestsOf = (...prompts: string[]) => jsonLines(prompts.map((prompt) => request([user(prompt)])));

const logOf = (prompt: string, timestamp?: string) =>
  jsonLines([
    {
      request: { timestamp, body: { ...request([user(prompt)]), model: 'gateway' } },
      response: {
        status_code: 200,
        body: {
          type: 'message',
          model: 'gateway',
          ...assistant([{ type: 'text', text: 'Noted.' }]),
          stop_reason: 'end_turn',
          usage: { input_tokens: 10, output_tokens: 2 },
        },
      },
    },
  ]);

test('a named folder says what failed, a row opens on its fault, and Back finds the table as it was', async ({
  page,
  folder,
  serve,
}) => {
  for (const [name, text] of Object.entries(LOGS)) writeFileSync(join(folder, name), text);
  const server = await serve([folder]);
  await page.goto(`${server.origin}/#token=${server.token}`);
  const totals = page.getByRole('region', { name: 'Totals' });
  const rows = page.getByRole('table', { name: 'Traces' }).getByRole('row').filter({ hasText: 'my order' });
  await expect(totals).toContainText('5 conversations2 failed');
  await page.getByRole('region', { name: 'By cause' }).getByRole('button', { name: /^529/ }).click();
  await expect(rows).toHaveText([/overloaded\.jsonl/, /retried\.jsonl/]);
  await rows.last().click();
  await expect(page).toHaveURL(/at=messages\.2/);
  await page.goBack();
  await expect(rows).toHaveCount(2);
  await page.getByRole('button', { name: 'Saved in this browser' }).click();
  await expect(totals).toContainText('1 conversation0 failed3 requests');
  await page.reload();
  await expect(totals).toContainText('5 conversations2 failed');

  const overloaded = rows.filter({ hasText: 'overloaded.jsonl' });
  appendFileSync(join(folder, 'overloaded.jsonl'), '\n');
  await overloaded.click();
  await expect(page.getByRole('region', { name: 'Timeline' })).toContainText('overloaded_error');
  await expect(page).toHaveURL(/at=messages\.2/);
  await page.goBack();
  const retried = rows.filter({ hasText: 'retried.jsonl' });
  rmSync(join(folder, 'retried.jsonl'));
  await retried.click();
  await expect(page.getByText(/Cannot read .*retried\.jsonl: no such file/)).toBeVisible();
  await page.route('**/api/files/*', (route) => route.abort());
  await retried.click();
  await expect(page.getByText(/The local server did not send .*retried\.jsonl/)).toBeVisible();
});

test('a row never opens another conversation, and Save all goes on past files that have changed', async ({
  page,
  folder,
  serve,
}) => {
  const write = (name: string, ...prompts: string[]) =>
    writeFileSync(join(folder, name), requestsOf(...prompts));
  write('a.jsonl', 'Monday', 'Tuesday');
  for (const name of 'bcdefgh') write(`${name}.jsonl`, `Ticket ${name}`);
  const server = await serve([folder]);
  await page.goto(server.url);
  await expect(page.getByRole('region', { name: 'Totals' })).toContainText('9 conversations');
  write('a.jsonl', 'Tuesday', 'Wednesday');
  await page.getByRole('button', { name: 'Monday' }).click();
  await expect(page.getByText(/a\.jsonl has changed since it was listed/).first()).toBeVisible();

  rmSync(join(folder, 'b.jsonl'));
  await page.getByRole('button', { name: 'Save all' }).click();
  await expect(page.getByText('Added 6 to your conversations. Already there: 0.').first()).toBeVisible();
  await expect(page.getByText('3 conversations could not be saved.').first()).toBeVisible();
});

test('a rotated log is not taken for the conversation that it held, nor that for it', async ({
  page,
  context,
  folder,
  serve,
}) => {
  const write = (name: string, prompt: string) => writeFileSync(join(folder, name), logOf(prompt));
  write('app.jsonl', 'Monday');
  write('other.jsonl', 'Other');
  symlinkSync('gone.jsonl', join(folder, 'dead.jsonl'));
  const server = await serve([folder]);
  const row = (tab, name) => tab.getByRole('table', { name: 'Traces' }).getByRole('button', { name });
  const open = async (tab, name) => {
    await row(tab, name).click();
    await expect(tab.getByRole('region', { name: 'Timeline' })).toContainText(name);
    await expect(tab.getByRole('contentinfo')).toContainText('Saved');
  };
  await page.goto(server.url);
  await expect(page.getByText(/Left out 1 file\. Cannot read .*dead\.jsonl/).first()).toBeVisible();
  await open(page, 'Monday');

  write('app.jsonl', 'Tuesday');
  await page.getByRole('region', { name: 'Timeline' }).getByText('Noted.').click();
  await page.getByRole('tab', { name: 'Response' }).click();
  await page.getByRole('button', { name: 'Give a price' }).click();
  await page.locator('form input:focus').fill('10/10');
  await page.keyboard.press('Enter');
  await page.getByRole('button', { name: 'Traces', exact: true }).click();
  await open(page, 'Tuesday');

  const stale = await context.newPage();
  await stale.goto(server.url);
  await expect(row(stale, 'Tuesday')).toBeVisible();
  write('app.jsonl', 'Wednesday');
  const fresh = await context.newPage();
  await fresh.goto(server.url);
  await open(fresh, 'Wednesday');
  await row(stale, 'Tuesday').click();
  await expect(stale.getByText(/app\.jsonl has changed since it was listed/).first()).toBeVisible();
});

test('a named log of several conversations is listed again after a reload, as it has grown', async ({
  page,
  folder,
  serve,
}) => {
  const log = join(folder, 'log.jsonl');
  const write = (...prompts: string[]) => writeFileSync(log, requestsOf(...prompts));
  write('Monday', 'Tuesday');
  const server = await serve([log]);
  await page.goto(server.url);
  const totals = page.getByRole('region', { name: 'Totals' });
  await expect(totals).toContainText('2 conversations');
  await expect(page).toHaveURL(/view=traces/);
  write('Monday', 'Tuesday', 'Wednesday');
  await page.reload();
  await expect(totals).toContainText('3 conversations');
});

test('a named folder is summarised by the server, and by the page where the server breaks off', async ({
  page,
  folder,
  serve,
}) => {
  for (const [name, text] of Object.entries(LOGS)) writeFileSync(join(folder, name), text);
  const server = await serve([folder]);
  const fetched = [];
  page.on('request', (sent) => fetched.push(...(/api\/files\/(\d+)$/.exec(sent.url())?.slice(1) ?? [])));
  await page.goto(server.url);
  const view = page.getByRole('main', { name: 'Traces' });
  await expect(view).toContainText('5 conversations2 failed');
  await expect(view.getByRole('progressbar')).toHaveCount(0);
  const whole = await view.textContent();
  expect(fetched).toEqual([]);

  await page.route('**/api/summaries', async (route) => {
    const [first, second] = (await (await route.fetch()).text()).split('\n\n');
    await route.fulfill({ body: `${first}\n\n${second.slice(0, 20)}` });
  });
  await page.reload();
  await expect(view).toHaveText(whole);
  expect(fetched).toHaveLength(Object.keys(LOGS).length - 1);
  expect(fetched).not.toContain('0');

  await page.route('**/api/files/*', (route) => route.abort());
  await page.reload();
  await expect(view).toContainText(/Stopped after \d of 5 traces/);
  await expect(page.getByText(/The local server did not send/).first()).toBeVisible();
  await expect(view).not.toContainText('could not be read');
});

test.describe('in another time zone than the server', () => {
  test.use({ timezoneId: 'Asia/Taipei' });

  test('a row whose times name no zone opens', async ({ page, folder, serve }) => {
    for (const day of ['Monday', 'Tuesday'])
      writeFileSync(join(folder, `${day}.jsonl`), logOf(day, '2026-03-02T09:30:00'));
    const server = await serve([folder], { TZ: 'America/Lima' });
    await page.goto(server.url);
    await expect(page.getByRole('row').filter({ hasText: 'Monday' })).toContainText('09:30');
    await page.getByRole('button', { name: 'Monday' }).click();
    await expect(page.getByRole('region', { name: 'Timeline' })).toContainText('Noted.');
  });
});
