// Opens each dialog, view and panel of the top bar once, in a page that has just been loaded with no cache.
import { join } from 'node:path';
import type { Locator, Page } from 'playwright-core';
import { startLoopstep } from '@/e2e/support/server';
import { withPage } from '@/e2e/support/server-page';
import { VIEW_NAMES, type DialogName } from '@/lib/store/ui';
import { formatCount } from '@/lib/util/count';
import { AT_ONCE_MS, button, figuresOf, findCommand, gestureOf, inFolder, timeAnswer } from '../answer';
import { saved } from '../open-trace';
import type { Figure } from '../suite';
import { transcriptLines } from '../transcript';

/** A first look at the page, before anything is asked of it. */
const LOOKING_MS = 1500;

/** A key, or what leads up to the key or the button that opens it. */
type Way = string | ((page: Page) => Promise<string | Locator>);

const command =
  (title: string): Way =>
  (page) =>
    findCommand(page, title).then(() => 'Enter');

const amongProblems =
  (name: string): Way =>
  async (page) => {
    await button(page, /contract error/).click();
    return button(page, name);
  };

/** A new dialog fails the type check until it has its way here. */
const DIALOGS: Record<DialogName, Way> = {
  attach: async (page) => button(page, /^Attach/),
  breakpoints: command('Breakpoints'),
  catalogue: command('Add a built-in tool'),
  compare: 'd',
  edit: (page) => page.keyboard.press('j').then(() => 'e'),
  exercise: command('Make an exercise'),
  explain: command('Explain an API error'),
  export: 'x',
  'infer-schema': command('Add a tool from an example input'),
  mcp: command('Add a tool from an MCP server'),
  open: 'o',
  palette: 'Control+k',
  'paste-tools': command('Add tools by pasting them'),
  repair: amongProblems('Repair all…'),
  repeat: 'm',
  rescue: amongProblems('Rescue the transcript…'),
  'save-case': command('Save as case'),
  share: 's',
  shortcuts: '?',
  tools: 't',
};
const NEED_A_FAULT = ['repair', 'rescue'];

type Screen = readonly [name: string, way: Way, selector: string];

const SCREENS: readonly Screen[] = [
  // Not the palette, on its way out.
  ...Object.entries(DIALOGS).map(([name, way]): Screen => [
    name,
    way,
    name === 'palette' ? '[cmdk-item]' : 'dialog[open]:not(:has([cmdk-root])) h2',
  ]),
  ...VIEW_NAMES.slice(1).map((name, index): Screen => [
    `${name} view`,
    String(index + 2),
    `main[aria-label=${name} i] > *`,
  ]),
  ...['Conversations', 'Branches', 'Model source'].map((name): Screen => [
    name.toLowerCase(),
    async (page) => button(page, new RegExp(`^${name}:`)),
    ':popover-open [data-item]',
  ]),
];

/** One of its last results answers no call, so that there is something to repair. */
async function openBrokenTranscript(page: Page, iterations: number): Promise<void> {
  const text = [...transcriptLines(iterations, 'claude-code')].join('');
  const at = text.lastIndexOf('"tool_use_id":"toolu_') + '"tool_use_id":"toolu_'.length;
  await inFolder({ 'trace.jsonl': `${text.slice(0, at)}x${text.slice(at)}` }, async (folder) => {
    await page.keyboard.press('o');
    await page.getByLabel('Trace files').setInputFiles(join(folder, 'trace.jsonl'));
    await page.locator('dialog, progress').first().waitFor({ state: 'detached', timeout: 120_000 });
    await saved(page);
  });
}

async function openEach(
  page: Page,
  url: string,
  screens: readonly Screen[],
  iterations?: number,
): Promise<Figure[]> {
  const devtools = await page.context().newCDPSession(page);
  await devtools.send('Network.enable');
  await devtools.send('Network.setCacheDisabled', { cacheDisabled: true });
  const checked = (): Promise<void> => page.locator('footer', { hasText: 'contract error' }).waitFor();
  await page.goto(url);
  await checked();
  if (iterations) await openBrokenTranscript(page, iterations);
  const subject = iterations ? `${formatCount(iterations)} iterations` : 'the first example';
  const start = page.url();
  const figures: Figure[] = [];
  for (const [name, way, selector] of screens) {
    await page.goto('about:blank');
    await page.goto(start);
    await checked();
    await page.waitForTimeout(LOOKING_MS);
    const act = await gestureOf(page, typeof way === 'string' ? way : await way(page));
    figures.push(...figuresOf(`${subject}: ${name}`, await timeAnswer(page, act, selector), AT_ONCE_MS));
  }
  return figures;
}

export default async function* dialogs(): AsyncIterable<Figure> {
  const { url, stop } = await startLoopstep();
  const needsFault = ([name]: Screen): boolean => NEED_A_FAULT.includes(name);
  try {
    yield* await withPage((page) =>
      openEach(
        page,
        url,
        SCREENS.filter((screen) => !needsFault(screen)),
      ),
    );
    yield* await withPage((page) => openEach(page, url, SCREENS.filter(needsFault), 5));
    yield* await withPage((page) => openEach(page, url, SCREENS, 10_000));
  } finally {
    await stop();
  }
}
