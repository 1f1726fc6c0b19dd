import { createWriteStream } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { Page } from 'playwright-core';
import { FIRST_MARKER, LAST_MARKER, transcriptLines } from './transcript';

export interface Opening {
  /** Milliseconds until the first message, and until the last, is on screen. */
  readonly first: number;
  readonly last: number;
  readonly longestTask: number;
}

/** Gives `measure` a generated transcript in a folder of its own. */
export async function withTranscript<Result>(
  iterations: number,
  format: Parameters<typeof transcriptLines>[1],
  measure: (file: string) => Promise<Result>,
): Promise<Result> {
  const folder = await mkdtemp(join(tmpdir(), 'loopstep-bench-'));
  try {
    const file = join(folder, 'trace.jsonl');
    await pipeline(transcriptLines(iterations, format), createWriteStream(file));
    return await measure(file);
  } finally {
    await rm(folder, { recursive: true });
  }
}

/**
 * Runs steps in the page, where the driver's round trips do not count. `shown` gives the time of the first paint
 * in which an element has a text, and `until` of the first in which a test holds.
 */
export const watcher = (steps: string): string => `void (window.watched = (async () => {
  const frame = () => new Promise(requestAnimationFrame);
  const until = async (test) => {
    do await frame(); while (!test());
    await new Promise((painted) => setTimeout(painted));
    return Date.now();
  };
  const has = (selector, text) => document.querySelector(selector)?.textContent.includes(text);
  const shown = (selector, text) => until(() => has(selector, text));
  ${steps}
})())`;

const OPENING = watcher(`
  let handedOver;
  addEventListener('change', () => (handedOver = Date.now()), true);
  const first = await shown('[data-timeline]', '${FIRST_MARKER}');
  const isChecked = () => !document.querySelector('progress') && has('footer', 'contract error');
  while (!isChecked()) await frame();
  document.querySelector('[data-timeline]').dispatchEvent(new KeyboardEvent('keydown', { key: 'End', bubbles: true }));
  return { handedOver, first, last: await shown('[data-timeline]', '${LAST_MARKER}') };
`);

/** Only tasks of 50 ms or more are seen. */
export function longestTaskSince(page: Page, start: number): Promise<number> {
  return page.evaluate((since) => {
    const observer = new PerformanceObserver(() => {});
    observer.observe({ type: 'longtask', buffered: true });
    const tasks = observer
      .takeRecords()
      .filter(({ startTime }) => performance.timeOrigin + startTime >= since);
    return Math.max(0, ...tasks.map(({ duration }) => duration));
  }, start);
}

/** Times Loopstep from `begin`, or from the picker's answer, until the trace is whole, checked and shown to its end. */
export async function timeOpening(page: Page, begin: () => Promise<unknown>): Promise<Opening> {
  await page.addInitScript(OPENING);
  await page.evaluate(OPENING);
  const begun = Date.now();
  await begin();
  const times = await page.evaluate<{ handedOver?: number; first: number; last: number }>('window.watched');
  const { handedOver: start = begun, first, last } = times;
  return { first: first - start, last: last - start, longestTask: await longestTaskSince(page, start) };
}

/** As long as the quickest user takes over the picker. */
const CHOOSING_MS = 1000;

/** Hands a file to a page that is already open, as the picker does. */
export async function timeImport(page: Page, url: string, file: string): Promise<Opening> {
  await page.goto(url);
  // The editor is the last part of the page to load.
  await page.locator('.monaco-editor').first().waitFor();
  await page.getByRole('button', { name: 'Open trace', exact: true }).click();
  await page.waitForTimeout(CHOOSING_MS);
  return timeOpening(page, () => page.getByLabel('Trace files').setInputFiles(file));
}

export const saved = (page: Page): Promise<void> =>
  page.locator('[data-save-status]', { hasText: 'Saved' }).waitFor({ timeout: 300_000 });

/** Bytes in use after a collection, in the page and in each of its workers. */
export async function heapOf(page: Page): Promise<number> {
  const session = await page.context().newCDPSession(page);
  await session.send('HeapProfiler.collectGarbage');
  const { usedSize, backingStorageSize } = await session.send('Runtime.getHeapUsage');
  let total = usedSize + backingStorageSize;
  for (const { type, targetId } of (await session.send('Target.getTargets')).targetInfos) {
    if (type !== 'worker') continue;
    const { sessionId } = await session.send('Target.attachToTarget', { targetId });
    const reply = new Promise<{ message: string }>((resolve) =>
      session.once('Target.receivedMessageFromTarget', resolve),
    );
    await session.send('Target.sendMessageToTarget', {
      sessionId,
      message: '{"id":1,"method":"Runtime.getHeapUsage"}',
    });
    const { result } = JSON.parse((await reply).message) as {
      result?: { usedSize: number; backingStorageSize: number };
    };
    // A worker that has just been ended is still listed, but has no heap.
    if (result) total += result.usedSize + result.backingStorageSize;
  }
  return total;
}

/** From the input event to the end of the frame that follows it, as the page's own clock has it. */
export async function timePaint(
  page: Page,
  event: 'keydown' | 'click',
  act: () => Promise<void>,
): Promise<number> {
  // Lets the save and the deferred work of the last action finish, as a user's pause would.
  await page.waitForTimeout(300);
  await page.evaluate(`void (globalThis.painted = new Promise((resolve) => addEventListener('${event}', ({ timeStamp }) =>
    requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - timeStamp))), { capture: true, once: true })))`);
  await act();
  return page.evaluate<number>('painted');
}

export const timeKey = (page: Page, key: string): Promise<number> =>
  timePaint(page, 'keydown', () => page.keyboard.press(key));
