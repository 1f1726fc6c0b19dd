import { createWriteStream } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { Page } from 'playwright-core';
import { FIRST_MARKER, LAST_MARKER, transcriptLines } from './transcript';

const PATIENCE = { timeout: 300_000 };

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

/** Waits for the frame in which an element has this text. The cheap test costs neither viewer any time. */
export async function shown(page: Page, selector: string, text: string): Promise<void> {
  await page.waitForFunction(
    ([where = '', what = '']) => document.querySelector(where)?.textContent?.includes(what),
    [selector, text],
    PATIENCE,
  );
  await page.evaluate('new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)))');
}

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

/** Times Loopstep from `begin` until the trace is whole and checked, and its end has been gone to. */
export async function timeOpening(page: Page, begin: () => Promise<unknown>): Promise<Opening> {
  const start = Date.now();
  await begin();
  await shown(page, '[data-timeline]', FIRST_MARKER);
  const first = Date.now() - start;
  await page.waitForFunction(() => !document.querySelector('progress'), undefined, PATIENCE);
  await shown(page, 'footer', 'contract error');
  await page.locator('[data-timeline]').press('End', PATIENCE);
  await shown(page, '[data-timeline]', LAST_MARKER);
  return { first, last: Date.now() - start, longestTask: await longestTaskSince(page, start) };
}

/** Hands a file to a page that is already open, as the picker does. */
export async function timeImport(page: Page, url: string, file: string): Promise<Opening> {
  await page.goto(url);
  await page.getByRole('button', { name: 'Open trace', exact: true }).click();
  await page.waitForLoadState('networkidle');
  return timeOpening(page, () => page.getByLabel('Trace files').setInputFiles(file));
}

export const saved = (page: Page): Promise<void> => shown(page, '[data-save-status]', 'Saved');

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
      result: { usedSize: number; backingStorageSize: number };
    };
    total += result.usedSize + result.backingStorageSize;
  }
  return total;
}
