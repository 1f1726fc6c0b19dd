import { readFile, writeFile } from 'node:fs/promises';
import { pathToFileURL } from 'node:url';
import AxeBuilder from '@axe-core/playwright';
import { expect, test } from '@playwright/test';
import { readViewer } from '../lib/cli/report-viewer';
import type { Conversation } from '../lib/conversation/conversation';
import { pinsAt, withNote } from '../lib/conversation/notes';
import { toHtml } from '../lib/formats/export/html';
import { readConversations } from '../lib/formats/read';
import longRun from '../lib/lessons/examples/long-run';
import { startStub } from './support/server-stub';
import { assistant, call, request, user } from './support/traces';
import { Workbench } from './support/workbench';

async function reportOf(conversation: Conversation): Promise<URL> {
  const path = test.info().outputPath('report.html');
  await writeFile(path, await toHtml(conversation, await readViewer()));
  return pathToFileURL(path);
}

test('a report is read from disk, and carried on in Loopstep', async ({ page, context }) => {
  const run = longRun('A long run');
  const file = await reportOf(
    withNote(run, 'note', { text: 'The **summary** lost a rule.', pins: pinsAt(run, { message: 0 }) }),
  );
  const report = new Workbench(page);
  const position = page.getByRole('group', { name: 'Step through the messages' }).getByRole('status');
  const faults: string[] = [];
  page.on('pageerror', ({ message }) => faults.push(message));
  page.on('console', (message) => faults.push(message.text()));
  await context.setOffline(true);
  await report.open(file.href);

  await expect(position).toHaveText('Message 1 of 51');
  await report.button('Step').click();
  await page.keyboard.press('ArrowRight');
  await expect(position).toHaveText('Message 3 of 51');
  await page.keyboard.press('ArrowLeft');
  await expect(position).toHaveText('Message 2 of 51');
  await report
    .button(/^Go to the result/)
    .first()
    .click();
  await expect(report.timeline.locator('[aria-current=true]')).toHaveAttribute('data-block', 'tool_result');
  await expect(report.button(/Fork|Edit|Save|Retry|Run|Add a note/)).toHaveCount(0);

  await page.keyboard.press('/');
  await page.getByLabel('Search the trace').fill('Summary so far');
  await page.getByRole('list', { name: 'Matches' }).getByRole('button').first().click();
  await expect(report.timeline).toContainText('Request 45 rewrote the history');
  await expect(report.timeline.getByRole('note').getByText('summary', { exact: true })).toBeVisible();
  await report.button('Why?').click();
  await expect(page.getByRole('region', { name: 'Problems' })).toContainText('Likely cause');
  await report.button('Profile').click();
  await expect(page.getByRole('main', { name: 'Profile' })).toContainText('48 requests');
  await report.button('Switch between light and dark').click();
  expect(faults).toEqual([]);
  expect(await page.evaluate(async () => [localStorage.length, await indexedDB.databases()])).toEqual([
    0,
    [],
  ]);
  const { violations } = await new AxeBuilder({ page }).setLegacyMode().analyze();
  expect(violations.filter(({ impact }) => impact === 'serious' || impact === 'critical')).toEqual([]);

  await context.setOffline(false);
  await report.open();
  await report.openTrace('report.html', await readFile(file, 'utf8'));
  await expect(report.button('Conversations: A long run')).toBeVisible();
  await expect(report.timeline).toContainText('The summary lost a rule.');
});

test('nothing in a report runs or is fetched, and without scripts it says what it is', async ({
  page,
  browser,
}) => {
  const fetched: unknown[] = [];
  const stub = await startStub(({ url }, response) => response.end(String(fetched.push(url))));
  const run = 'globalThis.ran=true';
  const text = `</script></title><!-- <script>${run}</script> --> <img src="${stub.origin}/html" onerror="${run}">\n\n[link](javascript:${run}) ![image](${stub.origin}/markdown) <!--`;
  const body = request([
    user([{ type: 'image', source: { type: 'url', url: `${stub.origin}/block` } }]),
    assistant([{ type: 'text', text }, call('toolu_1', text, { text })]),
  ]);
  const { conversations } = await readConversations([
    { name: 'trace', blob: new Blob([JSON.stringify(body)]) },
  ]);
  const trace = { ...conversations[0]!, title: text };
  const file = await reportOf(withNote(trace, 'note', { text, pins: pinsAt(trace, { message: 0 }) }));
  try {
    const report = new Workbench(page);
    await report.open(file.href);
    await expect(page.getByRole('heading', { level: 1 })).toHaveText(text);
    await expect(report.blocks('text')).toContainText('<script>');
    await expect(report.blocks('text')).toContainText('image not loaded');
    // Its call has no result.
    await expect(page.locator('[data-line] [stroke-dasharray]')).toHaveCount(1);
    await expect(page.locator('#report').locator('img, script, a[href^=javascript]')).toHaveCount(0);

    // The policy is the second line of defence.
    const blocked = await page.evaluate(
      ([run, origin]) =>
        new Promise<string[]>((resolve) => {
          const directives: string[] = [];
          addEventListener('securitypolicyviolation', ({ effectiveDirective }) => {
            if (directives.push(effectiveDirective) === 3) resolve(directives);
          });
          document.body.append(
            Object.assign(document.createElement('script'), { textContent: run }),
            Object.assign(new Image(), { src: `${origin}/image` }),
          );
          fetch(`${origin}/fetch`).catch(() => undefined);
        }),
      [run, stub.origin],
    );
    expect(blocked.toSorted()).toEqual(['connect-src', 'img-src', 'script-src-elem']);
    expect(await page.evaluate(() => globalThis.ran)).toBeUndefined();

    const preview = await browser.newPage({ javaScriptEnabled: false });
    await preview.goto(file.href);
    await expect(preview.getByText('This is a Loopstep report')).toBeVisible();
    await preview.close();
    expect(fetched).toEqual([]);
  } finally {
    stub.close();
  }
});
