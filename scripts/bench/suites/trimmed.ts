import { spawnSync } from 'node:child_process';
import { createWriteStream, mkdtempSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { Page } from 'playwright-core';
import { startLoopstep } from '@/e2e/support/server';
import { withPage } from '@/e2e/support/server-page';
import { assistant, call, request, result, user } from '@/e2e/support/traces';
import { heapOf, longestTaskSince, saved, timeImport } from '../open-trace';
import { median, type Figure } from '../suite';
import { FIRST_MARKER, LAST_MARKER } from '../transcript';

const REQUESTS = 3000;
const ROUNDS_KEPT = 150;
const RUNS = 5;
const TASK_TARGET_MS = 100;

const BARE_PARSE = `(async () => {
  for await (const line of readline.createInterface({ input: fs.createReadStream(process.argv[1]) })) JSON.parse(line);
})()`;
const REPORT_MEMORY = `data:text/javascript,process.on('exit', () => console.error(process.resourceUsage().maxRSS))`;

/** A client that keeps its prompt and its latest rounds, so that nearly every request rewrites the history. */
function* slidingWindow(): Generator<string> {
  const rounds: object[][] = [];
  for (let n = 0; n < REQUESTS; n++) {
    const id = `toolu_01${String(n).padStart(22, 'A')}`;
    const turn = assistant([call(id, 'look', { q: n === REQUESTS - 1 ? LAST_MARKER : `item ${n}` })]);
    const usage = { input_tokens: 10 + n, output_tokens: 5 };
    const response = { id: `msg_${n}`, type: 'message', ...turn, stop_reason: 'tool_use', usage };
    const messages = [user(FIRST_MARKER), ...rounds.slice(-ROUNDS_KEPT).flat()];
    yield `${JSON.stringify({ request: request(messages), response })}\n`;
    rounds.push([turn, user([result(id, `result ${n}`)])]);
  }
}

function measure(...args: string[]): { ms: number; megabytes: number } {
  const start = performance.now();
  const { status, stderr } = spawnSync(process.execPath, ['--import', REPORT_MEMORY, ...args], {
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  if (status !== 0) throw new Error(`node ${args.join(' ')} failed: ${String(stderr)}`);
  return { ms: performance.now() - start, megabytes: Number(String(stderr)) / 1000 };
}

/** Each is a whole process, and they take turns, so that noise falls on all. */
function* commands(file: string): Iterable<Figure> {
  const runs = Array.from({ length: RUNS }, () => ({
    bare: measure('-e', BARE_PARSE, file),
    check: measure('bin/loopstep.js', 'check', file),
    stats: measure('bin/loopstep.js', 'stats', file),
  }));
  const bare = median(runs.map((run) => run.bare.ms));
  yield {
    name: `JSON.parse of each line of ${Math.round(statSync(file).size / 1e6)} MB`,
    value: bare,
    unit: 'ms',
  };
  for (const command of ['check', 'stats'] as const) {
    const own = runs.map((run) => run[command]);
    yield {
      name: `${command}, over that`,
      value: median(own.map(({ ms }) => ms)) / bare,
      unit: '×',
      target: 3,
    };
    yield {
      name: `${command}, peak memory`,
      value: median(own.map(({ megabytes }) => megabytes)),
      unit: 'MB',
      target: 400,
    };
  }
}

async function inPage(page: Page, url: string, file: string): Promise<Figure[]> {
  const { last, longestTask } = await timeImport(page, url, file);
  const opened = Date.now();
  await saved(page);
  await page.keyboard.press('Home');
  await page.locator('[data-timeline]').getByText('result 0', { exact: true }).click();
  await saved(page);
  const afterwards = await longestTaskSince(page, opened);
  return [
    { name: 'open in the page', value: last, unit: 'ms' },
    { name: 'open, longest task', value: longestTask, unit: 'ms', target: TASK_TARGET_MS },
    {
      name: 'save, and select what was trimmed away: longest task',
      value: afterwards,
      unit: 'ms',
      target: TASK_TARGET_MS,
    },
    { name: 'heap', value: (await heapOf(page)) / 1e6, unit: 'MB', target: 400 },
  ];
}

export default async function* trimmed(): AsyncIterable<Figure> {
  const folder = mkdtempSync(join(tmpdir(), 'loopstep-bench-'));
  const file = join(folder, 'window.jsonl');
  const { origin, stop } = await startLoopstep();
  try {
    await pipeline(slidingWindow(), createWriteStream(file));
    yield* commands(file);
    yield* await withPage((page) => inPage(page, origin, file));
  } finally {
    await stop();
    rmSync(folder, { recursive: true });
  }
}
