import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Locator, Page } from 'playwright-core';
import { watcher } from './open-trace';
import type { Figure } from './suite';

/** Within this an answer feels immediate, and no task should take longer. */
export const AT_ONCE_MS = 100;
/** What an action sets going, such as a save, counts among its tasks. */
const AFTERMATH_MS = 500;
const GIVING_UP = `new Promise((_, reject) => setTimeout(reject, 90_000, new Error('The page did not answer.')))`;

export interface Answer {
  /** From the last click or key to the paint. */
  readonly ms: number;
  /** Both in the main thread's CPU time, which a busy machine changes less than the clock's. */
  readonly cpu: number;
  readonly longestTask: number;
}

interface TraceEvent {
  readonly name: string;
  readonly tid: number;
  /** Microseconds of CPU time. */
  readonly tdur?: number;
  readonly args: { readonly name?: string };
}

export const button = (page: Page, name: string | RegExp): Locator =>
  page.getByRole('button', { name, exact: true }).first();

/** Types a command's title in the palette, so that Enter runs it. */
export async function findCommand(page: Page, title: string): Promise<void> {
  await page.keyboard.press('Control+k');
  await page.locator('[cmdk-input]').fill(title);
  await page.locator('[cmdk-item][aria-selected=true]', { hasText: title }).waitFor();
}

/** Presses a key or clicks an element, which is found beforehand since that takes the page's time. */
export async function gestureOf(page: Page, target: string | Locator): Promise<() => Promise<void>> {
  if (typeof target === 'string') return () => page.keyboard.press(target);
  await target.hover();
  return async () => {
    await page.mouse.down();
    await page.mouse.up();
  };
}

/** Times `act` until an element that `selector` finds has `text`. */
export async function timeAnswer(
  page: Page,
  act: () => Promise<unknown>,
  selector: string,
  text = '',
): Promise<Answer> {
  const browser = page.context().browser();
  await browser?.startTracing(page, { categories: ['disabled-by-default-devtools.timeline'] });
  await page.evaluate(
    watcher(`
      let asked = Date.now();
      for (const type of ['click', 'keydown', 'input'])
        addEventListener(type, ({ timeStamp }) => (asked = Date.now() - performance.now() + timeStamp), true);
      return (await shown(${JSON.stringify(selector)}, ${JSON.stringify(text)})) - asked;
    `),
  );
  const devtools = await page.context().newCDPSession(page);
  await devtools.send('Performance.enable', { timeDomain: 'threadTicks' });
  await act();
  const ms = await page.evaluate<number>(`Promise.race([window.watched, ${GIVING_UP}])`);
  const { metrics } = await devtools.send('Performance.getMetrics');
  await devtools.detach();
  const cpu = 1000 * (metrics.find(({ name }) => name === 'TaskDuration')?.value ?? NaN);
  await page.waitForTimeout(AFTERMATH_MS);
  const { traceEvents } = JSON.parse(String(await browser?.stopTracing())) as { traceEvents: TraceEvent[] };
  const mains = traceEvents.filter(({ args }) => args.name === 'CrRendererMain').map(({ tid }) => tid);
  const tasks = traceEvents.filter(({ name, tid }) => name === 'RunTask' && mains.includes(tid));
  return { ms, cpu, longestTask: tasks.reduce((most, { tdur = 0 }) => Math.max(most, tdur / 1000), 0) };
}

export const figuresOf = (name: string, { ms, cpu, longestTask }: Answer, target?: number): Figure[] => [
  { name, value: ms, unit: 'ms', target },
  { name: `${name}, CPU`, value: cpu, unit: 'ms' },
  { name: `${name}, longest task`, value: longestTask, unit: 'ms of CPU', target: AT_ONCE_MS },
];

/** Gives `measure` a folder with these texts, by their names. */
export async function inFolder<Result>(
  files: Readonly<Record<string, string>>,
  measure: (folder: string) => Promise<Result>,
): Promise<Result> {
  const folder = await mkdtemp(join(tmpdir(), 'loopstep-bench-'));
  try {
    for (const [name, text] of Object.entries(files)) await writeFile(join(folder, name), text);
    return await measure(folder);
  } finally {
    await rm(folder, { recursive: true });
  }
}
