import { spawnSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { mkdtempSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Page } from 'playwright-core';
import { startLoopstep } from '@/e2e/support/server';
import { withPage } from '@/e2e/support/server-page';
import { assistant, call, request, result, user } from '@/e2e/support/traces';
import { appendMessage } from '@/lib/conversation/append';
import { fork } from '@/lib/conversation/branches';
import { newConversation } from '@/lib/conversation/conversation';
import { toLoopstepFile } from '@/lib/formats/loopstep';
import { longestTaskSince, saved, timeImport } from '../open-trace';
import type { Figure } from '../suite';
import { FIRST_MARKER, LAST_MARKER } from '../transcript';

const TASK_TARGET_MS = 100;
const COMMANDS = [['check'], ['fix'], ['convert', '--to', 'typescript'], ['run']];

const times = <Item>(count: number, make: (n: number) => Item): Item[] =>
  Array.from({ length: count }, (_, n) => make(n));

const between = (messages: object[], fields: object = {}): string =>
  JSON.stringify({ ...request([user(FIRST_MARKER), ...messages, user(LAST_MARKER)]), ...fields });

const rounds = (count: number, content: () => unknown): object[] =>
  times(count, (n) => [
    assistant([call(`toolu_${n}`, 'look', { n })]),
    user([result(`toolu_${n}`, content())]),
  ]).flat();

const tool = (n: number): object => ({
  name: `report_${n}`,
  description: `Fetch the figures of department ${n}, by ${randomBytes(4).toString('hex')}. Returns one row a month.`,
  input_schema: {
    type: 'object',
    properties: Object.fromEntries(times(8, (field) => [`field_${field}`, { type: 'string' }])),
  },
});

/** The size of a screenshot. The `interaction` suite times the decoding of real ones. */
const screenshot = (): object[] => [
  {
    type: 'image',
    source: { type: 'base64', media_type: 'image/png', data: randomBytes(90_000).toString('base64') },
  },
];

/** Each branch grows from the one before it. */
function branchTree(depth: number): string {
  let conversation = appendMessage(newConversation('Tree'), {
    role: 'user',
    content: `${FIRST_MARKER} ${LAST_MARKER}`,
  });
  for (let length = 1; length <= depth; length++) {
    conversation = appendMessage(fork(conversation, length), {
      role: length % 2 ? 'assistant' : 'user',
      content: `Turn ${length}`,
    });
  }
  return toLoopstepFile({ ...conversation, current: 0 });
}

const withInput = (input: object): string =>
  between([assistant([call('toolu_0', 'look', input)]), user([result('toolu_0', 'ok')])]);

const SHAPES: readonly [unit: string, usual: number, write: (size: number) => string][] = [
  ['tiny messages', 5000, (size) => between(rounds(size / 2, () => 'ok'))],
  [
    'blocks in one message',
    2000,
    (size) => between([assistant(times(size, (n) => ({ type: 'text', text: `Part **${n}**` })))]),
  ],
  ['MB in one result', 5, (size) => between(rounds(1, () => 'A line of a log.\n'.repeat(size * 55_000)))],
  ['MB in one line of text', 1, (size) => between([assistant('word'.repeat(size * 250_000))])],
  [
    'keys in one input',
    100_000,
    (size) => withInput(Object.fromEntries(times(size, (n) => [`key_${n}`, n]))),
  ],
  ['items in one input', 100_000, (size) => withInput({ items: times(size, (n) => n) })],
  [
    'parallel calls',
    200,
    (size) =>
      between([
        assistant(times(size, (n) => call(`toolu_${n}`, 'look', { n }))),
        user(times(size, (n) => result(`toolu_${n}`, 'ok'))),
      ]),
  ],
  ['tools', 500, (size) => between([assistant('Yes?')], { tools: times(size, tool) })],
  ['screenshots', 100, (size) => between(rounds(size, screenshot))],
  ['branches, each on the last', 300, branchTree],
];

function* commandLine(file: string): Iterable<Figure> {
  for (const [command = '', ...flags] of COMMANDS) {
    const start = performance.now();
    const { status, stderr } = spawnSync(process.execPath, ['bin/loopstep.js', command, file, ...flags], {
      stdio: ['ignore', 'ignore', 'pipe'],
    });
    // A request over the API's size limit has errors, so status 1 is an answer too.
    if (status !== 0 && status !== 1) throw new Error(`loopstep ${command} failed: ${String(stderr)}`);
    yield { name: `loopstep ${command}`, value: performance.now() - start, unit: 'ms' };
  }
}

async function inPage(page: Page, url: string, file: string): Promise<Figure[]> {
  const opening = await timeImport(page, url, file);
  await saved(page);
  const figures: Figure[] = [
    { name: 'open', value: opening.last, unit: 'ms' },
    { name: 'open, longest task', value: opening.longestTask, unit: 'ms', target: TASK_TARGET_MS },
  ];
  const button = (name: string | RegExp): ReturnType<Page['getByRole']> =>
    page.getByRole('button', { name, exact: true });
  const download = (): Promise<unknown> =>
    Promise.all([page.waitForEvent('download'), button(/^(Download|Back up all)/).click()]);
  const actions = {
    async step(): Promise<void> {
      await page.keyboard.press('End');
      await button('Step').click();
      await button('Run').waitFor();
      await saved(page);
    },
    async 'export the file'(): Promise<void> {
      await button('Export').click();
      await download();
    },
    async 'export TypeScript'(): Promise<void> {
      await page.getByRole('tab', { name: 'TypeScript' }).click();
      await download();
    },
  };
  for (const [name, act] of Object.entries(actions)) {
    const start = Date.now();
    await act();
    figures.push(
      { name, value: Date.now() - start, unit: 'ms' },
      {
        name: `${name}, longest task`,
        value: await longestTaskSince(page, start),
        unit: 'ms',
        target: TASK_TARGET_MS,
      },
    );
  }
  return figures;
}

/** Lopsided inputs, at a usual size and at ten times that. Each figure is from one run. */
export default async function* shapes(): AsyncIterable<Figure> {
  const folder = mkdtempSync(join(tmpdir(), 'loopstep-bench-'));
  const file = join(folder, 'trace.json');
  const { origin, stop } = await startLoopstep();
  try {
    for (const [unit, usual, write] of SHAPES) {
      for (const size of [usual, usual * 10]) {
        writeFileSync(file, write(size));
        const label = `${size} ${unit} (${(statSync(file).size / 1e6).toFixed(1)} MB)`;
        const figures = [...commandLine(file), ...(await withPage((page) => inPage(page, origin, file)))];
        yield* figures.map((figure) => ({ ...figure, name: `${label}: ${figure.name}` }));
      }
    }
  } finally {
    await stop();
    rmSync(folder, { recursive: true });
  }
}
