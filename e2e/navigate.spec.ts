import AxeBuilder from '@axe-core/playwright';
import { expect } from '@playwright/test';
import { assistant, call, jsonLines, request, result, user } from './support/traces';
import { test, type Workbench } from './support/workbench';

const FAILING = [40, 250];

/** 300 iterations that alternate between two tools. Iteration n's call is `messages.(2n-1)`. */
async function openLongTrace(bench: Workbench) {
  const rounds = Array.from({ length: 300 }, (_, index) => {
    const n = index + 1;
    const fields = FAILING.includes(n) ? { is_error: true } : {};
    return [
      assistant([call(`toolu_${n}`, n % 2 ? 'read' : 'grep', { page: n })]),
      user([result(`toolu_${n}`, n === 7 ? 'long '.repeat(2000) : `Page ${n} (a+b)`, fields)]),
    ];
  });
  const messages = [user('Read the book'), ...rounds.flat(), assistant('The end'), user('Thanks')];
  await bench.openTrace('long.json', JSON.stringify(request(messages)));
  await expect(bench.page.getByRole('contentinfo')).toContainText('301 iterations');
}

const selected = (bench: Workbench) => bench.timeline.locator('[data-timeline] [aria-current=true]');

async function expectAt(bench: Workbench, path: string) {
  await expect(selected(bench)).toHaveAttribute('data-path', path);
  await expect(selected(bench)).toBeInViewport();
}

test('a short conversation shows no tools for getting around', async ({ bench }) => {
  await bench.press('Step');
  await expect(bench.blocks('tool_use')).toBeVisible();
  await expect(bench.button('Compact view')).toHaveCount(0);
});

test('keys move to the ends, between blocks and between problems', async ({ bench, page }) => {
  await openLongTrace(bench);
  await page.keyboard.press('Home');
  await expectAt(bench, 'messages.0.content.0');
  await page.keyboard.press('j');
  await page.keyboard.press('j');
  await expectAt(bench, 'messages.2.content.0');
  await selected(bench).click({ position: { x: 8, y: 8 } });
  await page.keyboard.press('ArrowUp');
  await expectAt(bench, 'messages.1.content.0');

  for (const [key, message] of [
    ['n', 80],
    ['n', 500],
    ['n', 80],
    ['p', 500],
  ] as const) {
    await page.keyboard.press(key);
    await expectAt(bench, `messages.${message}.content.0`);
  }
  await expect(bench.timeline).toContainText('2 of 2 failed or flagged');
  await page.keyboard.press('End');
  await expect(bench.timeline.getByText('Thanks')).toBeInViewport();
});

test("the checker's findings are problems too", async ({ bench, page }) => {
  const messages = [user('Go'), assistant('No call'), user([result('toolu_1', 'Orphan')])];
  await bench.openTrace('broken.json', JSON.stringify(request(messages)));
  await expectAt(bench, 'messages.2.content.0');
  await page.keyboard.press('Home');
  await expectAt(bench, 'messages.0.content.0');
  await page.keyboard.press('n');
  await expectAt(bench, 'messages.2.content.0');
});

test('a match deep in a long result is shown', async ({ bench, page }) => {
  const rows = Array.from({ length: 2000 }, (_, id) => ({ id, owner: { name: `user ${id}` } }));
  const messages = [user('List'), assistant([call('a', 'list')]), user([result('a', JSON.stringify(rows))])];
  await bench.openTrace('deep.json', JSON.stringify(request(messages)));
  await expect(bench.blocks('tool_result')).toBeVisible();
  await page.keyboard.press('/');
  await page.getByLabel('Search the trace').fill('user 1500');
  await page.getByRole('button', { name: /user 1500/ }).click();
  await expect(selected(bench).getByText('user 1500')).toBeInViewport();
});

test('search finds what is not on the page, and filters narrow the timeline', async ({ bench, page }) => {
  await openLongTrace(bench);
  await page.keyboard.press('/');
  await page.getByLabel('Search the trace').fill('page 123 (A+b');
  await expect(bench.timeline).toContainText('1 match.');
  await page.keyboard.press('Enter');
  await expectAt(bench, 'messages.246.content.0');
  expect((await new AxeBuilder({ page }).include('[aria-label=Timeline]').analyze()).violations).toEqual([]);

  await page.getByLabel('Search the trace').fill('');
  await page.getByLabel('Errors', { exact: true }).check();
  await expect(bench.timeline.locator('[data-path]')).toHaveText([/Page 40/, /Page 250/]);
  await page.getByLabel('Filter by tool').selectOption('read');
  await expect(bench.timeline).toContainText('Nothing in this branch passes');
  await page.getByLabel('Errors', { exact: true }).uncheck();
  await page.getByLabel('Filter by block type').selectOption('tool_use');
  await expect(bench.blocks('tool_use').first()).toContainText('read');
  await expect(bench.blocks('tool_result')).toHaveCount(0);

  await bench.button('Close the search').click();
  await expectAt(bench, 'messages.246.content.0');
});

test('the compact view, the overview and the table each lead into the timeline', async ({ bench, page }) => {
  await openLongTrace(bench);
  const overview = page.getByRole('slider', { name: 'Context size by iteration' });
  await overview.click({ position: { x: 1, y: 12 } });
  await overview.press('ArrowRight');
  await expect(overview).toHaveAttribute('aria-valuetext', /^Iteration 2: ≈\d+ tokens/);
  await expectAt(bench, 'messages.3.content.0');

  await bench.button('Compact view').click();
  await expect(selected(bench)).toHaveText(/2read Page 1.*→grep \{"page":2\}/);
  await page.keyboard.press('j');
  await bench.button('Open iteration 3').click();
  await expectAt(bench, 'messages.5.content.0');

  await bench.button('Table by tool').click();
  await expect(page.getByRole('row', { name: /^grep/ }).getByRole('cell')).toHaveText([
    '150',
    '2',
    /\d/,
    /\d/,
  ]);
  await page.getByTitle('Go to the largest result of read').click();
  await expectAt(bench, 'messages.14.content.0');
});

test('a log shows where its history was rewritten', async ({ bench }) => {
  const round = (n: number, text = `Result ${n}`) => [
    assistant([call(`toolu_${n}`, 'read')]),
    user([result(`toolu_${n}`, text)]),
  ];
  const exchange = (messages: object[], n: number) => ({
    request: request([user('Go'), ...messages]),
    response: { id: `msg_${n}`, type: 'message', ...round(n)[0], stop_reason: 'tool_use' },
  });
  const log = [
    exchange([], 1),
    exchange(round(1), 2),
    exchange([...round(1), ...round(2)], 3),
    exchange([...round(2, 'Cleared'), ...round(3)], 4),
  ];
  await bench.openTrace('log.jsonl', jsonLines(log));
  await expect(bench.timeline).toContainText('2 messages removed, 1 message changed.');
  await bench.button('What changed').click();
  await expect(bench.timeline.locator('ins')).toHaveText(['Cleared']);
  await expect(bench.timeline).toContainText('Request 4 rewrote the history');
  // What was trimmed away is in the same timeline, and is selected where it was last sent.
  await bench.timeline.getByText('Result 1', { exact: true }).click();
  await expect(selected(bench)).toContainText('Result 1');
  await expect(bench.timeline).toContainText('Result 2');
  await expect(bench.timeline).toContainText('Result 3');
});

test('a sub-agent is reached from its call and by search, and leads back', async ({ bench, page }) => {
  const thread = (name: string, isSidechain: boolean, messages: object[]) =>
    messages.map((message, index) => ({
      type: index % 2 ? 'assistant' : 'user',
      sessionId: 'one',
      uuid: `${name}${index}`,
      parentUuid: index > 0 ? `${name}${index - 1}` : null,
      isSidechain,
      message,
    }));
  const task = call('toolu_task', 'Task', { description: 'Explorer', prompt: 'Count the files' });
  const main = thread('m', false, [user('Begin'), assistant([task]), user([result('toolu_task', 'Done')])]);
  const agent = thread('s', true, [
    user('Count the files'),
    assistant([{ type: 'text', text: 'Seventeen' }]),
  ]);
  await bench.openTrace('session.jsonl', jsonLines([...main.slice(0, 2), ...agent, ...main.slice(2)]));

  await bench.button(/^Open the sub-agent/).click();
  await expect(bench.blocks('text').last()).toContainText('Seventeen');
  await bench.button('Back to the call').click();
  await expectAt(bench, 'messages.1.content.0');

  await page.keyboard.press('/');
  await page.getByLabel('Search the trace').fill('seventeen');
  await page.getByRole('list', { name: 'Matches' }).getByRole('button').click();
  await expect(selected(bench)).toContainText('Seventeen');
});
