// Playwright needs a Firefox of its own making, or commands that the ESR lacks. Puppeteer drives the stock browser.
import { writeFile } from 'node:fs/promises';
import { pathToFileURL } from 'node:url';
import { expect, test as base } from '@playwright/test';
import { launch, type Browser, type Page } from 'puppeteer-core';
import { readViewer } from '../lib/cli/report-viewer';
import { toHtml } from '../lib/formats/export/html';
import longRun from '../lib/lessons/examples/long-run';
import { findFirefox, QUIET_FIREFOX_PREFERENCES } from './support/firefox';

const test = base.extend<{ tab: Page }, { firefox: Browser }>({
  firefox: [
    // oxlint-disable-next-line no-empty-pattern
    async ({}, provide) => {
      const firefox = await launch({
        browser: 'firefox',
        executablePath: findFirefox(),
        extraPrefsFirefox: QUIET_FIREFOX_PREFERENCES,
        defaultViewport: { width: 1440, height: 900 },
        timeout: 60_000,
      });
      await provide(firefox);
      await firefox.close();
    },
    { scope: 'worker', timeout: 90_000 },
  ],
  tab: async ({ firefox }, provide) => {
    const tab = await firefox.newPage();
    await provide(tab);
    await tab.close();
  },
});

test.skip(!findFirefox(), 'Firefox is not installed.');
// In one worker, so that Firefox starts once.
test.describe.configure({ mode: 'default', timeout: 120_000 });

const TIMELINE = '[aria-label=Timeline]';

/** Step is `aria-disabled` until the step before it is over, which Puppeteer does not wait for. */
const press = (tab: Page, name: string) =>
  tab
    .locator(
      `xpath///button[not(@aria-disabled="true")][@aria-label="${name}" or starts-with(normalize-space(), "${name}")]`,
    )
    .click();
const shows = (tab: Page, selector: string, text: string) =>
  expect
    .poll(() => tab.$$eval(selector, (found) => found.map(({ textContent }) => textContent).join()))
    .toContain(text);

/** Any uncaught error fails the test, but for those of a page that is being left: Firefox reports each load cut short. */
async function visit(tab: Page, url: string | undefined, steps: () => Promise<void>) {
  await (url ? tab.goto(url) : tab.reload());
  const faults: unknown[] = [];
  tab.on('pageerror', (error) => faults.push(error));
  await steps();
  tab.removeAllListeners('pageerror');
  expect(faults).toEqual([]);
}

test('in Firefox, the example is stepped, answered and given a tool, and survives a reload', async ({
  tab,
  baseURL,
}) => {
  await visit(tab, baseURL, async () => {
    await press(tab, 'Step');
    await shows(tab, `${TIMELINE} [data-block=tool_use][data-path]`, 'A-1042');
    await press(tab, 'Run');
    await tab.locator('[aria-label="Result of issue_refund"]').click();
    await tab.keyboard.type('rf_881');
    await press(tab, 'Use result');
    await shows(tab, '[aria-current=step]', 'Repeat');
    await press(tab, 'Step');
    await shows(tab, '[aria-current=step]', 'end_turn');

    await shows(tab, '.monaco-editor', 'input_schema');
    await press(tab, 'Add tool');
    await tab.locator(':popover-open ::-p-text(New tool)').click();
    await tab.waitForFunction(() => document.activeElement instanceof HTMLInputElement);
    await tab.keyboard.type('get_tide');
    await shows(tab, '[aria-label=Tools]', 'get_tide');
    await shows(tab, '[data-save-status]', 'Saved');
  });
  await visit(tab, undefined, async () => {
    await shows(tab, TIMELINE, 'rf_881');
    await shows(tab, '[aria-label=Tools]', 'get_tide');
  });
});

test('in Firefox, a report is opened as a trace, and read from disk', async ({ tab, baseURL }) => {
  const path = test.info().outputPath('report.html');
  await writeFile(path, await toHtml(longRun('A long run'), await readViewer()));
  await visit(tab, baseURL, async () => {
    await press(tab, 'Open trace');
    await (await tab.waitForSelector('input[aria-label="Trace files"]'))!.uploadFile(path);
    await tab.locator('[aria-label="Conversations: A long run"]').wait();
    await shows(tab, '[data-save-status]', 'Saved');
  });
  await visit(tab, pathToFileURL(path).href, async () => {
    await press(tab, 'Step');
    await shows(tab, '[aria-label="Step through the messages"]', 'Message 2 of 51');
    await press(tab, 'Profile');
    await shows(tab, 'main[aria-label=Profile]', '48 requests');
  });
});
