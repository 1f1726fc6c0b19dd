import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { startLoopstep } from '@/e2e/support/server';
import { withPage } from '@/e2e/support/server-page';
import { rawRequest } from '@/e2e/support/server-stub';
import { median, type Figure } from '../suite';

const STARTS = 9;

async function timeToFirstAnswer(): Promise<number> {
  const startedAt = performance.now();
  const { origin, stop } = await startLoopstep();
  await rawRequest(origin, {});
  const elapsed = performance.now() - startedAt;
  await stop();
  return elapsed;
}

/** Every script that the HTML does not name is held back until Step has been pressed, to prove that it can wait. */
function firstVisit(url: string): Promise<Figure[]> {
  const html = readFileSync('out/index.html', 'utf8');
  const inline = [...html.matchAll(/<script[^>]*>(.*?)<\/script>/gs)].map(([, script]) => script).join('');
  let bytes = gzipSync(inline).length;
  return withPage(async (page) => {
    const pressed = new AbortController();
    const whenPressed = new Promise((resolve) => pressed.signal.addEventListener('abort', resolve));
    await page.route('**/*.js', async (route) => {
      const { pathname } = new URL(route.request().url());
      if (!html.includes(pathname)) await whenPressed;
      bytes += gzipSync(readFileSync(`out${pathname}`)).length;
      await route.continue();
    });
    await page.goto(url, { waitUntil: 'commit' });
    await page.getByRole('button', { name: 'Step', exact: true }).click();
    const beforeStep = bytes;
    pressed.abort();
    await page.locator('[data-block=tool_use]').first().waitFor();
    await page.unrouteAll({ behavior: 'wait' });
    return [
      {
        name: 'gzipped script before Step can be pressed',
        value: beforeStep / 1000,
        unit: 'kB',
        target: 250,
      },
      { name: 'gzipped script asked for by the first tool_use, all panes', value: bytes / 1000, unit: 'kB' },
    ];
  });
}

export default async function* start(): AsyncIterable<Figure> {
  const times: number[] = [];
  while (times.length < STARTS) times.push(await timeToFirstAnswer());
  yield {
    name: "from the command's start to its first answer",
    value: median(times),
    unit: 'ms',
    target: 500,
  };

  const { url, stop } = await startLoopstep();
  yield* await firstVisit(url).finally(stop);
}
