import { expect, type Page } from '@playwright/test';
import { assistant, call, jsonLines, request, result, user } from './support/traces';
import { test, type Workbench } from './support/workbench';

const UNANSWERED =
  'messages.1: `tool_use` ids were found without `tool_result` blocks immediately after: toolu_02.';
const CALLS = [user('Deploy'), assistant([call('toolu_01', 'build'), call('toolu_02', 'ship')])];
const BUILT = result('toolu_01', 'Built');
const WHOLE = [...CALLS, user([BUILT, result('toolu_02', 'Shipped to Paris')])];
const TRIMMED = [...CALLS, user([BUILT]), assistant('Done'), user('Again')];

const answered = (messages, turn = assistant([{ type: 'text', text: 'Done' }])) => ({
  request: request(messages),
  response: { type: 'message', ...turn, stop_reason: null },
});
const problems = (page: Page) => page.getByRole('region', { name: 'Problems' });
const selected = (bench: Workbench) => bench.timeline.locator('[data-timeline] [aria-current=true]');

async function paste(page: Page, text: string) {
  await page.evaluate((text) => navigator.clipboard.writeText(text), text);
  await page.keyboard.press('ControlOrMeta+v');
}

test.use({ permissions: ['clipboard-write', 'clipboard-read'] });

test('a pasted error is found in its own branch, repaired with the recorded result, and then forgotten', async ({
  bench,
  page,
}) => {
  await paste(page, UNANSWERED);
  await expect(page.getByRole('dialog').getByRole('textbox')).toBeFocused();
  await paste(page, UNANSWERED);
  await expect(page.getByRole('dialog').getByRole('textbox')).toHaveValue(UNANSWERED);
  await page.keyboard.press('Escape');
  // Now that its code is loaded, the dialog opens during the paste.
  await paste(page, UNANSWERED);
  await expect(page.getByRole('dialog').getByRole('textbox')).toHaveValue(UNANSWERED);
  await page.keyboard.press('Escape');

  const log = [
    answered(CALLS.slice(0, 1), CALLS[1]),
    answered(WHOLE),
    { request: request(TRIMMED) },
    answered([...WHOLE, assistant('Done'), user('Bye')]),
  ];
  await bench.openTrace('log.jsonl', jsonLines(log));
  await expect(selected(bench)).toContainText('There is no result');
  await page.evaluate(() => (location.hash = location.hash.replace(/&.*/, '')));
  await expect(bench.timeline).toContainText('Shipped to Paris');

  await paste(page, UNANSWERED);
  await expect(problems(page)).toContainText('That error is about messages.1.content.1');
  await expect(selected(bench)).toContainText('There is no result for toolu_02');
  await problems(page).getByRole('button', { name: 'Repair all…' }).click();
  await expect(page.getByRole('dialog')).toContainText('Shipped to Paris');
  await page.keyboard.press('Enter');
  await expect(bench.timeline).toContainText('Shipped to Paris');
  await expect(problems(page)).not.toContainText('That error is about');
  await bench.button('Explain an API error').click();
  await expect(page.getByRole('dialog').getByRole('textbox')).toBeEmpty();
});

test('a log opens on the error that its 400 names, not on its first', async ({ bench }) => {
  const response = { type: 'error', error: { type: 'invalid_request_error', message: UNANSWERED } };
  const refused = { request: { ...request(TRIMMED), max_tokens: undefined }, status: 400, response };
  await bench.openTrace('log.jsonl', jsonLines([refused]));
  await expect(selected(bench)).toHaveAttribute('data-path', 'messages.1.content.1');
});

test('search finds what is displayed, and a lead to a hidden block shows it', async ({ bench, page }) => {
  const filler = Object.fromEntries(Array.from({ length: 40 }, (_, n) => [`key${n}`, n]));
  const target = { name: 'x'.repeat(80), region: 'eu-west-3' };
  const messages = [
    user('Deploy'),
    assistant([call('toolu_01', 'ship', { ...filler, target })]),
    user([result('toolu_01', 'No room', { is_error: true })]),
    assistant([call('toolu_02', 'build')]),
    user('Never mind'),
  ];
  await bench.openTrace('request.json', JSON.stringify(request(messages)));
  await expect(selected(bench)).toHaveAttribute('data-path', 'messages.3.content.0');
  await page.keyboard.press('/');
  const box = page.getByLabel('Search the trace');
  await box.fill('"region": "eu-west-3"');
  await expect(bench.timeline).toContainText('1 match.');
  await box.press('Enter');
  await expect(selected(bench).getByText('"eu-west-3"')).toBeInViewport();

  await box.fill('ship');
  await page.getByLabel('Errors', { exact: true }).check();
  await expect(bench.timeline).toContainText('1 match.');
  await bench.button(/^Go to the call of toolu_01/).click();
  await expect(selected(bench)).toHaveAttribute('data-path', 'messages.1.content.0');

  await page.getByLabel('Errors', { exact: true }).check();
  await bench.button('Compact view').click();
  await problems(page).getByRole('button', { name: 'Show', exact: true }).click();
  await expect(selected(bench)).toHaveAttribute('data-path', 'messages.3.content.0');

  await bench.button('Compact view').click();
  await bench.saved();
  await page.evaluate(() => (location.hash = location.hash.replace('messages.3', 'messages.1')));
  await expect(selected(bench)).toHaveAttribute('data-path', 'messages.1.content.0');
});
