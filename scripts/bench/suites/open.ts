import { statSync } from 'node:fs';
import { startLoopstep, type Loopstep } from '@/e2e/support/server';
import { withPage } from '@/e2e/support/server-page';
import { claudeReplay } from '../claude-replay';
import { heapOf, saved, timeImport, timeOpening, withTranscript, type Opening } from '../open-trace';
import { median, type Figure } from '../suite';

const RUNS = 3;

/** How many times sooner than claude-replay each should show. `cold` is the last message, from the command's start. */
const SIZES = [
  { iterations: 100, first: 2, last: 2, cold: 1 },
  { iterations: 1000, first: 2, last: 2, cold: 2 },
  { iterations: 10_000, first: 30, last: 10, cold: 2 },
];

function loopstep(
  url: string,
  file: string,
): Promise<Opening & { elements: number; heap: number; reopening: Opening }> {
  return withPage(async (page) => {
    const opening = await timeImport(page, url, file);
    await saved(page);
    const elements = await page.evaluate(() => document.querySelectorAll('*').length);
    const heap = await heapOf(page);
    const address = page.url().replace(/&at=.*/, '');
    await page.getByRole('button', { name: /^Conversations:/ }).click();
    await page.getByRole('button', { name: 'Blank conversation' }).first().click();
    await page.getByRole('button', { name: 'Conversations: Untitled' }).waitFor();
    const reopening = await timeOpening(page, () => page.goto(`${address}&at=messages.0`));
    return { ...opening, elements, heap, reopening };
  });
}

/** The browser is already running, as it is when the command opens a tab in it. */
function fromTheCommand(file: string): Promise<Opening> {
  let server: Loopstep | undefined;
  return withPage((page) =>
    timeOpening(page, async () => {
      server = await startLoopstep([file]);
      await page.goto(server.url, { waitUntil: 'commit' });
    }),
  ).finally(() => server?.stop());
}

async function compare(url: string, file: string, size: (typeof SIZES)[number]): Promise<Figure[]> {
  const runs: { theirs: Opening; ours: Awaited<ReturnType<typeof loopstep>>; cold: Opening }[] = [];
  while (runs.length < RUNS) {
    runs.push({
      theirs: await claudeReplay(file, size.iterations),
      ours: await loopstep(url, file),
      cold: await fromTheCommand(file),
    });
  }
  const figure = (
    name: string,
    of: (run: (typeof runs)[number]) => number,
    target?: number,
    unit = 'ms',
  ): Figure => ({
    name: `${size.iterations} iterations: ${name}`,
    value: median(runs.map(of)),
    unit,
    target,
  });
  const theirFirst = figure('claude-replay, first message', ({ theirs }) => theirs.first);
  const theirLast = figure('claude-replay, last message', ({ theirs }) => theirs.last);
  const last = figure('last message', ({ ours }) => ours.last, theirLast.value / size.last);
  const megabytes = statSync(file).size / 1e6;
  const isLargest = size === SIZES.at(-1);
  return [
    figure('file', () => megabytes, undefined, 'MB'),
    theirFirst,
    theirLast,
    figure('claude-replay, longest task', ({ theirs }) => theirs.longestTask),
    figure('first message', ({ ours }) => ours.first, theirFirst.value / size.first),
    last,
    figure('longest task', ({ ours }) => ours.longestTask, 100),
    figure('elements', ({ ours }) => ours.elements, 5000, ''),
    figure(
      'heap, workers included',
      ({ ours }) => ours.heap / 1e6,
      isLargest ? 3 * megabytes : undefined,
      'MB',
    ),
    figure('reopened, last message', ({ ours }) => ours.reopening.last, last.value),
    figure('reopened, longest task', ({ ours }) => ours.reopening.longestTask, 100),
    figure("from the command's start, first message", ({ cold }) => cold.first),
    figure("from the command's start, last message", ({ cold }) => cold.last, theirLast.value / size.cold),
    figure("from the command's start, longest task", ({ cold }) => cold.longestTask, 100),
  ];
}

/** Opens the same Claude Code transcripts in Loopstep and in claude-replay, in turn. Each figure is a median. */
export default async function* open(): AsyncIterable<Figure> {
  const { origin, stop } = await startLoopstep();
  try {
    for (const size of SIZES) {
      yield* await withTranscript(size.iterations, 'claude-code', (file) => compare(origin, file, size));
    }
  } finally {
    await stop();
  }
}
