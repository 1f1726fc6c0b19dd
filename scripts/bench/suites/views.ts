// What is done in the page with many traces, cases, faults, branches or requests: at a usual size, and at ten times that.
import { join } from 'node:path';
import { dump } from 'js-yaml';
import type { Locator, Page } from 'playwright-core';
import { startLoopstep } from '@/e2e/support/server';
import { withPage } from '@/e2e/support/server-page';
import { assistant, call, request, result, user } from '@/e2e/support/traces';
import { fork } from '@/lib/conversation/branches';
import { rowAt } from '@/lib/conversation/tree';
import { toLoopstepFile } from '@/lib/formats/loopstep';
import { readConversations } from '@/lib/formats/read';
import { DEFAULT_MODEL } from '@/lib/protocol/models';
import { formatCount } from '@/lib/util/count';
import { button, figuresOf, gestureOf, inFolder, timeAnswer } from '../answer';
import { saved } from '../open-trace';
import type { Figure } from '../suite';
import { transcriptLines } from '../transcript';

/** Times a key, a click or any other act, until an element that `selector` finds has `text`. */
type Time = (
  name: string,
  act: string | Locator | (() => Promise<unknown>),
  selector: string,
  text?: string,
) => Promise<void>;
type Job = (page: Page, size: number, time: Time) => Promise<void>;

const TRACES = 'main[aria-label=Traces]';
const SUITE = 'main[aria-label=Suite]';
const PANEL = '[popover=auto]:popover-open';
const SESSION_ITERATIONS = [3, 8, 15, 30];
const PARCEL = {
  name: 'track_parcel',
  description: 'Say where a parcel is.',
  input_schema: { type: 'object', properties: { code: { type: 'string' } }, required: ['code'] },
};

const times = <Item>(length: number, make: (index: number) => Item): Item[] =>
  Array.from({ length }, (_, index) => make(index));

async function picker(page: Page, of: 'files' | 'folder' = 'files'): Promise<Locator> {
  await page.keyboard.press('o');
  await page.getByLabel('Trace files').waitFor({ state: 'attached' });
  return of === 'files' ? page.getByLabel('Trace files') : page.locator('input[webkitdirectory]');
}

/** The folder is there until `next` has ended. */
async function withSessions(page: Page, size: number, time: Time, next: () => Promise<void>): Promise<void> {
  const sessions = times(size, (index) => {
    const lines = transcriptLines(
      rowAt(SESSION_ITERATIONS, index % SESSION_ITERATIONS.length),
      'claude-code',
      100 + index,
    );
    return [`session-${index}.jsonl`, [...lines].join('')] as const;
  });
  await inFolder(Object.fromEntries(sessions), async (folder) => {
    const input = await picker(page, 'folder');
    await time(
      'list the folder',
      () => input.setInputFiles(folder),
      `${TRACES}:not(:has(progress)) [aria-rowcount="${size + 1}"]`,
    );
    await next();
  });
}

const traces: Job = async (page, size, time) => {
  await withSessions(page, size, time, async () => {
    await time('sort', page.getByRole('columnheader').getByRole('button').last(), `${TRACES} [aria-sort]`);
    const search = page.getByLabel('Search the conversations');
    await time('search', () => search.fill('session-17.'), `${TRACES} [aria-rowcount="2"]`);
    await time('open one', page.getByRole('row').last(), `body:not(:has(${TRACES})) [data-path]`);
  });
};

const library: Job = async (page, size, time) => {
  await withSessions(page, size, time, () =>
    time('save all', button(page, 'Save all'), 'body', `Added ${size} to`),
  );
  await page.reload();
  await button(page, 'Loop').click();
  await time('list in the top bar', button(page, /^Conversations:/), `${PANEL} li`);
  await time(
    'delete one',
    page
      .locator(PANEL)
      .getByRole('button', { name: /^Delete/ })
      .last(),
    `${PANEL} details`,
  );
  await page.keyboard.press('Escape');
  await button(page, 'Traces').click();
  await button(page, 'Saved in this browser').click();
  await time('list in Traces', async () => {}, `${TRACES}:not(:has(progress)) [aria-rowcount]`);
};

const suite: Job = async (page, size, time) => {
  const cases = times(size, (index) => ({
    name: `Parcel ${index}`,
    prompt: `My parcel P-${index} was due on Monday. Where has it got to?`,
    expect: { calls: [{ tool: PARCEL.name, input: { code: `P-${index}` } }], answer: { contains: 'depot' } },
  }));
  const mocks = { [PARCEL.name]: { result: 'At the depot' } };
  const text = dump({ request: { model: DEFAULT_MODEL, max_tokens: 512 }, tools: [PARCEL], mocks, cases });
  await button(page, 'Suite').click();
  await button(page, 'Open a file').waitFor();
  const input = page.locator(`${SUITE} input[type=file]`);
  await inFolder({ 'parcels.yaml': `# Parcels\n${text}` }, (folder) =>
    time('open', () => input.setInputFiles(join(folder, 'parcels.yaml')), SUITE, 'Parcel 3'),
  );
  await time('select a case', page.getByRole('gridcell').nth(2), '[aria-label="Edit the case"]');
  await time('open its form', button(page, 'Edit the case'), 'dialog h2');
  await page.locator('dialog').getByLabel('Name', { exact: true }).fill('Renamed');
  await time('save the edit', button(page, 'Save case'), `${SUITE} [role=grid]`, 'Renamed');
  await time('ask about a run', button(page, 'Runs and limits'), 'dialog h2');
  await page.keyboard.press('Escape');
  await time(
    'run the first 20',
    button(page, 'Run suite'),
    `${SUITE} [role=row][aria-rowindex="20"]`,
    'passed',
  );
  await page.reload();
  await page.getByRole('grid').waitFor();
  await time(
    'find a case',
    () => page.getByLabel('Find a case').fill(`Parcel ${size - 1}`),
    `${SUITE} [aria-rowcount="2"]`,
  );
  await time('show its text', button(page, 'Edit as YAML'), `${SUITE} .view-lines`, 'Parcels');
  await page.locator(`${SUITE} .view-line`).first().click();
  await page.keyboard.press('Home');
  await time('type a mistake', 'Delete', `${SUITE} [role=alert]`, 'Line');
};

/** Every `faultEvery`th call has lost its result. */
function tracking(iterations: number, faultEvery = Infinity): string {
  const rounds = times(iterations, (index) => [
    assistant([call(`toolu_${index}`, PARCEL.name, { code: `P-${index}` })]),
    user(
      (index + 1) % faultEvery === 0
        ? 'Go on.'
        : [result(`toolu_${index}`, `At depot ${index}. `.repeat(30))],
    ),
  ]);
  return JSON.stringify({ ...request([user('Track them all.'), ...rounds.flat()]), tools: [PARCEL] });
}

async function open(page: Page, text: string): Promise<void> {
  await inFolder({ 'trace.json': text }, async (folder) => {
    await (await picker(page)).setInputFiles(join(folder, 'trace.json'));
    await page.locator('[data-timeline]', { hasText: PARCEL.name }).waitFor();
    await saved(page);
  });
}

const repair: Job = async (page, size, time) => {
  await open(page, tracking(size, 20));
  await time('propose', button(page, 'Repair all…'), 'dialog', 'Apply on a new branch');
  await time('apply', button(page, 'Apply on a new branch'), 'footer', '✓');
};

const branches: Job = async (page, size, time) => {
  const { conversations } = await readConversations([
    { name: 'a.json', blob: new Blob([tracking(2 * size)]) },
  ]);
  const forks = times(size - 1, (index) => 4 * (size - 1 - index));
  await open(
    page,
    toLoopstepFile(forks.reduce((last, length) => fork(last, length), rowAt(conversations, 0))),
  );
  await time('open the tree', 'g', `${PANEL} [aria-current]`);
  await page.getByLabel('Find a branch').fill('main');
  await time('switch', 'Enter', 'button[aria-label="Branches: main"]');
  await time('compare', 'd', 'dialog section[aria-label=Messages]');
};

const attach: Job = async (page, size, time) => {
  const send = async (): Promise<void> => {
    const messages = [user('Track them all.')];
    for (let index = 0; index < size; index++) {
      const response = await fetch(new URL('/v1/messages', page.url()), {
        method: 'POST',
        headers: {
          'content-type': 'application/json',
          'x-api-key': 'dummy',
          'anthropic-version': '2023-06-01',
        },
        body: JSON.stringify(request(messages)),
      });
      const { content } = (await response.json()) as { content: unknown };
      messages.push(assistant(content), user(`And parcel P-${index}?`));
    }
  };
  await time('follow them all', send, '[data-timeline]', `P-${size - 2}?`);
};

const JOBS: readonly (readonly [name: string, job: Job, unit: string, sizes: readonly number[]])[] = [
  ['Traces', traces, 'traces', [300, 3000]],
  ['library', library, 'conversations', [100, 1000]],
  ['Suite', suite, 'cases', [100, 1000, 10_000]],
  ['repair', repair, 'iterations', [1000, 10_000]],
  ['branches', branches, 'branches', [100, 1000]],
  ['attach', attach, 'requests', [50, 500]],
];

export default async function* views(): AsyncIterable<Figure> {
  for (const [title, job, unit, sizes] of JOBS) {
    for (const size of sizes) {
      const { url, stop } = await startLoopstep(job === attach ? ['--attach', 'simulator'] : []);
      const figures: Figure[] = [];
      await withPage(async (page) => {
        await page.goto(url);
        await page.locator('.monaco-editor').first().waitFor();
        await job(page, size, async (name, act, selector, text) => {
          const answer = await timeAnswer(
            page,
            typeof act === 'function' ? act : await gestureOf(page, act),
            selector,
            text,
          );
          figures.push(...figuresOf(`${title}, ${formatCount(size)} ${unit}: ${name}`, answer));
        });
      }).finally(stop);
      yield* figures;
    }
  }
}
