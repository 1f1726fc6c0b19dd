import type { Page } from 'playwright-core';
import { startLoopstep } from '@/e2e/support/server';
import { withPage } from '@/e2e/support/server-page';
import { longestTaskSince, saved, timeImport, watcher, withTranscript } from '../open-trace';
import { median, type Figure } from '../suite';

const ZOOM_FRAMES = 120;
const FRAME_MS = 1000 / 60;

/** The first time, so that it counts fetching the view's code and working out the whole profile. */
const DRAWING = watcher(`
  const asked = Date.now();
  [...document.querySelectorAll('nav button')].find((button) => button.textContent === 'Profile').click();
  const answered = await until(() => document.querySelector('main[aria-label=Profile]')?.textContent);
  return { asked, answered, drawn: await shown('[aria-label="Where the money went"]', 'Total') };
`);

/** Turns the wheel once a frame, in and then out again, and gives the time from each frame to the next. */
const zooming = (chart: string): string =>
  watcher(`
    const canvas = document.querySelector('[aria-label="${chart}"] canvas');
    const { left, top, width } = canvas.getBoundingClientRect();
    const times = [];
    for (let last = await frame(); times.length < ${ZOOM_FRAMES}; ) {
      const deltaY = times.length < ${ZOOM_FRAMES / 2} ? -20 : 20;
      canvas.dispatchEvent(new WheelEvent('wheel', { deltaY, ctrlKey: true, clientX: left + width / 2, clientY: top + 40 }));
      const now = await frame();
      times.push(now - last);
      last = now;
      if (times.length === ${ZOOM_FRAMES / 2} && !has('main[aria-label=Profile]', 'Whole run')) throw new Error('It did not zoom.');
    }
    return times;
  `);

/** With the CPU time of the page's main thread, which a busy machine changes less than the clock's. */
async function watch<Result>(page: Page, script: string): Promise<[result: Result, cpuMs: number]> {
  const devtools = await page.context().newCDPSession(page);
  await devtools.send('Performance.enable', { timeDomain: 'threadTicks' });
  await page.evaluate(script);
  const result = await page.evaluate<Result>('window.watched');
  const { metrics } = await devtools.send('Performance.getMetrics');
  await devtools.detach();
  return [result, 1000 * (metrics.find(({ name }) => name === 'TaskDuration')?.value ?? NaN)];
}

async function longRun(page: Page, url: string): Promise<Figure[]> {
  await withTranscript(10_000, 'claude-code', (file) => timeImport(page, url, file));
  await saved(page);
  const [{ asked, answered, drawn }, drawingCpu] = await watch<
    Record<'asked' | 'answered' | 'drawn', number>
  >(page, DRAWING);
  const longestTask = await longestTaskSince(page, asked);
  const figures: Figure[] = [
    { name: '10,000 iterations: answer the click', value: answered - asked, unit: 'ms', target: 100 },
    { name: '10,000 iterations: draw the profile', value: drawn - asked, unit: 'ms', target: 300 },
    { name: '10,000 iterations: draw the profile, CPU', value: drawingCpu, unit: 'ms' },
    {
      name: '10,000 iterations: draw the profile, longest task',
      value: longestTask,
      unit: 'ms',
      target: 100,
    },
  ];
  for (const chart of ['Time', 'Context at each request']) {
    const [times, cpu] = await watch<number[]>(page, zooming(chart));
    const late = times.filter((time) => time > 1.5 * FRAME_MS).length;
    const name = `10,000 iterations: zoom ${chart.split(' ')[0]}`;
    figures.push(
      // A display's frames are a little uneven, so 60 a second is met by up to 17 ms.
      { name: `${name}, median frame`, value: median(times), unit: 'ms', target: Math.ceil(FRAME_MS) },
      { name: `${name}, late frames`, value: (100 * late) / times.length, unit: '%', target: 5 },
      { name: `${name}, CPU a frame`, value: cpu / times.length, unit: 'ms' },
    );
  }
  return figures;
}

export default async function* profile(): AsyncIterable<Figure> {
  const { url, stop } = await startLoopstep();
  try {
    yield* await withPage((page) => longRun(page, url));
  } finally {
    await stop();
  }
}
