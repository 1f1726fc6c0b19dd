import AxeBuilder from '@axe-core/playwright';
import { expect, type Page } from '@playwright/test';
import {
  assistant,
  call,
  exampleBody,
  exchange,
  QUESTION,
  result,
  THINKING,
  tool,
  user,
} from '../lib/contract/examples';
import { test } from './support/workbench';

const UNANSWERED =
  'messages.1: tool_use ids were found without tool_res\n  ult blocks immediately after: toolu_01.';
const request = (example) => JSON.stringify(exampleBody(example));
const problems = (page: Page) => page.getByRole('region', { name: 'Problems' });
const counts = (page: Page) => page.getByRole('button', { name: /contract error/ });

async function paste(page: Page, text: string) {
  await page.evaluate((text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData('text/plain', text);
    document.body.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true }));
  }, text);
}

async function expectAccessible(page: Page) {
  expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);
}

test('a trace opens on its first error, which is refused, repaired on a branch and then accepted', async ({
  bench,
  page,
}) => {
  await bench.openTrace('broken.json', request(exchange(['Looking.', call()], ['Never mind.'])));
  await expect(bench.blocks('tool_use')).toHaveAttribute('aria-current', 'true');
  await expect(bench.blocks('tool_use')).toContainText('There is no result for toolu_01');
  await expect(problems(page)).toContainText(
    /Likely cause.*The API would answer: messages.1: `tool_use` ids/,
  );
  await expect(counts(page)).toContainText('1 contract error');
  await expectAccessible(page);

  await problems(page).getByRole('button', { name: 'Repair all…' }).click();
  await expect(page.getByRole('dialog')).toContainText(/\+ +"is_error": true/);
  await expectAccessible(page);
  await page.keyboard.press('Enter');
  await expect(counts(page)).toContainText('0 contract errors');
  await expect(bench.blocks('tool_result')).toContainText('Placeholder');
  await expect(page).toHaveURL(/branch=1/);
  await bench.press('Step');
  await expect(bench.timeline).toContainText('stop_reason');
});

test('the simulator refuses an error in the API’s words, and the refusal leads to its cause', async ({
  bench,
  page,
}) => {
  await bench.openTrace('broken.json', request(exchange([call()], ['Note.', result()])));
  await expect(counts(page)).toContainText('1 contract error');
  await bench.press('Step');
  await expect(bench.timeline.getByRole('alert')).toContainText(
    /400 invalid_request_error.*ids were found without/,
  );
  await bench.button('Show the cause').click();
  await expect(problems(page)).toContainText('That error is about messages.2.content.0');
});

test('an error pasted alone is explained, with an example that opens', async ({ bench, page }) => {
  await paste(page, UNANSWERED);
  await expect(page.getByRole('dialog')).toContainText('Every tool_use is answered by a tool_result');
  await expectAccessible(page);
  await bench.button('results-first').click();
  await bench.button('Open this example').click();
  await expect(bench.timeline.locator('[data-finding=results-first]')).toBeVisible();
});

test('with a trace open, a pasted error selects the block or the tool that it means', async ({
  bench,
  page,
}) => {
  const tools = [tool({ name: 'a.b' }), tool(), tool({ name: 'c.d' })];
  await bench.openTrace('broken.json', request({ tools, ...exchange([call()], ['Never mind.']) }));
  await expect(counts(page)).toContainText('3 contract errors');

  await bench.page.keyboard.press('o');
  await page.getByLabel('Or paste a trace').fill(UNANSWERED);
  await bench.button('Open').click();
  await expect(bench.blocks('tool_use')).toHaveAttribute('aria-current', 'true');

  await paste(page, "tools.2.custom.name: String should match pattern '^[a-zA-Z0-9_-]{1,128}$'");
  await expect(problems(page).getByRole('button', { expanded: true })).toContainText('tools.2.name');
  await problems(page).getByRole('button', { name: 'Fix…' }).click();
  await bench.button('Apply on a new branch').click();
  await expect(counts(page)).toContainText('2 contract errors');
});

test('before a live request, simulated thinking is pointed out, with the way out', async ({
  bench,
  page,
}) => {
  const thinking = { ...THINKING, signature: 'simulated_1' };
  await bench.openTrace(
    'thinking.json',
    request({ messages: [QUESTION, assistant(thinking, 'Rain.'), user('Thanks.')] }),
  );
  await expect(bench.blocks('thinking')).toBeVisible();
  const notice = page.getByText('The real API cannot take this request as it is');
  await expect(notice).toBeHidden();
  await bench.chooseSource('Claude API');
  await bench.button('Mend it on a new branch…').click();
  await bench.button('Apply on a new branch').click();
  await expect(bench.blocks('thinking')).toHaveCount(0);
  await expect(notice).toBeHidden();
});
