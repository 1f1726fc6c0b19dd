import { randomBytes } from 'node:crypto';
import type { Page } from 'playwright-core';
import { startLoopstep } from '@/e2e/support/server';
import { withPage } from '@/e2e/support/server-page';
import { assistant, call, request, result, user } from '@/e2e/support/traces';
import { fork } from '@/lib/conversation/branches';
import type { Conversation } from '@/lib/conversation/conversation';
import { newTool } from '@/lib/conversation/setup';
import { toLoopstepFile } from '@/lib/formats/loopstep';
import { definition, example, template } from '@/lib/lessons/examples/build';
import { formatCount } from '@/lib/util/count';
import { longestTaskSince, saved, timeImport, timeKey, timePaint, withTranscript } from '../open-trace';
import { median, type Figure } from '../suite';
import { LAST_MARKER } from '../transcript';

const TRIES = 9;
/** A step should cost what it adds, so ten times the iterations take about ten times as long. */
const RUN_RATIO_TARGET = 12;
const PAINT_TARGET_MS = 50;
const TASK_TARGET_MS = 100;

async function open(page: Page, url: string, text: string): Promise<void> {
  await page.goto(url);
  await page.getByRole('button', { name: 'Open trace', exact: true }).click();
  await page.waitForLoadState('networkidle');
  const file = { name: 'trace.json', mimeType: 'application/json', buffer: Buffer.from(text) };
  await page.getByLabel('Trace files').setInputFiles(file);
  await page.locator('dialog').waitFor({ state: 'detached' });
  await saved(page);
}

async function paintFigure(name: string, measure: () => Promise<number>): Promise<Figure> {
  const times: number[] = [];
  while (times.length < TRIES) times.push(await measure());
  return { name, value: median(times), unit: 'ms', target: PAINT_TARGET_MS };
}

async function taskFigure(page: Page, name: string, act: () => Promise<unknown>): Promise<Figure> {
  const start = Date.now();
  await act();
  return {
    name: `${name}: longest task`,
    value: await longestTaskSince(page, start),
    unit: 'ms',
    target: TASK_TARGET_MS,
  };
}

function pagingLoop(iterations: number): Conversation {
  const pages = Array.from({ length: iterations }, (_, page) => ({
    calls: [{ name: 'read_page', input: { page } }],
  }));
  const tool = definition('read_page', 'Read one page of the book.', { page: { type: 'integer' } });
  return example({
    title: 'Paging',
    prompt: 'Read the whole book.',
    tools: [newTool(tool, template('The text of page {{page}}.'))],
    moves: [...pages, { say: LAST_MARKER }],
  });
}

async function mockedRun(page: Page, url: string, iterations: number): Promise<[time: Figure, task: Figure]> {
  const preferences = JSON.stringify({ state: { requestLimit: iterations + 1 }, version: 0 });
  await page.addInitScript((stored) => localStorage.setItem('loopstep:preferences', stored), preferences);
  await open(page, url, toLoopstepFile(pagingLoop(iterations)));
  await page.keyboard.press('End');
  const start = Date.now();
  await page.keyboard.press('Control+Shift+Enter');
  await page.waitForFunction(
    (text) => document.querySelector('[data-timeline]')?.textContent?.includes(text),
    LAST_MARKER,
  );
  const name = `${formatCount(iterations)} mocked iterations`;
  return [
    { name: `${name} on the simulator`, value: Date.now() - start, unit: 'ms', target: iterations * 15 },
    {
      name: `${name}: longest task`,
      value: await longestTaskSince(page, start),
      unit: 'ms',
      target: TASK_TARGET_MS,
    },
  ];
}

async function longTrace(page: Page, url: string): Promise<Figure[]> {
  await withTranscript(10_000, 'claude-code', (file) => timeImport(page, url, file));
  await saved(page);
  let card = 0;
  const selectByClick = (): Promise<number> =>
    timePaint(page, 'click', () =>
      page
        .locator('[data-path] button')
        .nth(-1 - (card++ % 3))
        .click(),
    );
  const forkBeforeEnd = async (): Promise<number> => {
    await page.keyboard.press('b');
    return timePaint(page, 'click', () => page.getByRole('button', { name: 'Continue from here' }).click());
  };
  const searchAll = async (): Promise<void> => {
    await page.keyboard.press('/');
    await page.getByLabel('Search the trace').fill('no such text');
    await page.locator('search').getByText('No match').waitFor();
    await page.keyboard.press('Escape');
  };
  return [
    await paintFigure('10,000 iterations: select', selectByClick),
    await paintFigure('10,000 iterations: go back', () => timeKey(page, 'b')),
    await paintFigure('10,000 iterations: branch', forkBeforeEnd),
    await paintFigure('10,000 iterations: next problem', () => timeKey(page, 'n')),
    await paintFigure('10,000 iterations: change the view', () => timeKey(page, 'c')),
    await taskFigure(page, '10,000 iterations: search', searchAll),
  ];
}

async function manyBranches(page: Page, url: string): Promise<Figure[]> {
  const conversation = Array.from({ length: 1000 }).reduce<Conversation>(
    (last) => fork(last, 1),
    pagingLoop(200),
  );
  await open(page, url, toLoopstepFile(conversation));
  const openPicker = async (): Promise<number> => {
    const time = await timeKey(page, 'g');
    await page.getByLabel('Find a branch').press('Escape');
    return time;
  };
  return [await paintFigure('1,000 branches: open the picker', openPicker)];
}

/** Opens a trace with these results, and walks over it by keyboard. */
async function heavyResults(
  page: Page,
  url: string,
  name: string,
  contents: readonly unknown[],
): Promise<Figure[]> {
  const rounds = contents.flatMap((content, n) => [
    assistant([call(`toolu_${n}`, 'look')]),
    user([result(`toolu_${n}`, content)]),
  ]);
  const text = JSON.stringify(request([user('Look'), ...rounds]));
  await open(page, url, text);
  const walk = async (): Promise<void> => {
    for (const key of ['Home', ...rounds.slice(0, 20).map(() => 'j'), 'c', 'c', 'End'])
      await timeKey(page, key);
  };
  return [await taskFigure(page, name, walk)];
}

/** Each is different, so that the browser cannot decode one for all. */
async function screenshots(page: Page, count: number): Promise<unknown[]> {
  const contents: unknown[] = [];
  while (contents.length < count) {
    await page.setContent(`<p style="overflow-wrap: anywhere">${randomBytes(3000).toString('base64')}</p>`);
    const data = (await page.screenshot()).toString('base64');
    contents.push([{ type: 'image', source: { type: 'base64', media_type: 'image/png', data } }]);
  }
  return contents;
}

export default async function* interaction(): AsyncIterable<Figure> {
  const { url, stop } = await startLoopstep();
  try {
    const short = await withPage((page) => mockedRun(page, url, 100));
    const long = await withPage((page) => mockedRun(page, url, 1000));
    yield* [...short, ...long];
    yield {
      name: '1,000 mocked iterations over 100',
      value: long[0].value / short[0].value,
      unit: 'times',
      target: RUN_RATIO_TARGET,
    };
    for (const measure of [longTrace, manyBranches]) yield* await withPage((page) => measure(page, url));
    yield* await withPage((page) =>
      heavyResults(page, url, 'a 5 MB result', ['A line of a log.\n'.repeat(300_000)]),
    );
    yield* await withPage(async (page) =>
      heavyResults(page, url, '100 screenshots', await screenshots(page, 100)),
    );
  } finally {
    await stop();
  }
}
