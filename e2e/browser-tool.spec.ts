import { expect } from '@playwright/test';
import { TOKEN_HEADER } from '@/lib/local-api/server';
import { BROWSER_PATH } from '@/lib/local-api/remote-tools';
import { checkedMessages } from './support/checked-messages';
import { startStub } from './support/server-stub';
import { test } from './support/server-test';

let loopstep;
test.beforeEach(async ({ start }) => (loopstep = await start()));

const use = (id, name, input, toolset_name) => ({ type: 'tool_use', id, name, input, toolset_name });

async function openAtEnd(bench, tool, ...contents) {
  const turns = ['Go on.', ...contents];
  const messages = turns.map((content, index) => ({ role: index % 2 ? 'assistant' : 'user', content }));
  await bench.openTrace(
    'trace.json',
    JSON.stringify({ model: 'claude-sonnet-4-6', max_tokens: 1024, tools: [tool], messages }),
  );
  await expect(bench.timeline).toContainText('Go on.');
  await bench.press('To end');
}

test('the browser toolset really sends the form', async ({ bench }) => {
  await bench.open(loopstep.url);
  await bench.openExample('The browser toolset');
  await bench.press('Run');
  await expect(bench.blocks('tool_result').last()).toContainText('2 × Orchid for Ada');
  await checkedMessages(bench);
  await bench.press('Back');
  await expect(bench.page.getByText('or MCP server does not rewind')).toBeVisible();
});

test('so does the computer toolset, with its clicks marked', async ({ bench, page }) => {
  await bench.open(loopstep.url);
  await bench.openExample('The computer toolset');
  await bench.press('Run');
  await expect(bench.phase).toContainText('end_turn');
  await expect(bench.timeline.locator('figure circle[cx="400"][cy="182"]').first()).toBeAttached();
  await checkedMessages(bench);

  await bench.saved();
  const conversation = bench.conversationInUrl();
  const shown = await page.request.post(loopstep.origin + BROWSER_PATH, {
    headers: { [TOKEN_HEADER]: loopstep.token },
    data: { conversation, toolset: 'browser', member: 'get_page_text', input: {} },
  });
  expect(await shown.text()).toContain('1 × Fern for Ada');
});

test('an origin is refused, with the calls after it, until the user allows it', async ({ bench, page }) => {
  const site = await startStub((_request, response) => response.end('My own site'));
  const calls = [
    use('a', 'navigate', { url: site.origin }, 'browser'),
    use('b', 'get_page_text', {}, 'browser'),
  ];
  await bench.open(loopstep.url);
  await openAtEnd(bench, { type: 'browser_toolset_20260801' }, calls);
  await bench.press('Step');
  await expect(bench.blocks('tool_result')).toContainText(['not an allowed origin', 'Not executed']);
  await checkedMessages(bench);

  await page.getByRole('tab', { name: 'Result source' }).click();
  await bench.button(`Allow ${site.origin}`).click();
  await bench.button(`Stop allowing ${site.origin}`).click();
  await expect(bench.button(`Stop allowing ${site.origin}`)).toBeHidden();
  await page.getByRole('textbox', { name: 'Origin to allow' }).fill(site.origin);
  await page.keyboard.press('Enter');
  await expect(bench.button(`Stop allowing ${site.origin}`)).toBeVisible();
  await bench.press('Back');
  await bench.press('Continue from here');
  await bench.press('Step');
  await expect(bench.blocks('tool_result').last()).toContainText('My own site');
  site.close();
});

test("an older computer tool's trace is marked, and goes on in Chromium", async ({ bench, page }) => {
  const data = (await page.screenshot({ clip: { x: 0, y: 0, width: 800, height: 600 } })).toString('base64');
  const content = [{ type: 'image', source: { type: 'base64', media_type: 'image/png', data } }];
  const scroll = { action: 'scroll', coordinate: [300, 200], scroll_direction: 'down', scroll_amount: 2 };
  await bench.open(loopstep.url);
  await openAtEnd(
    bench,
    { type: 'computer_20251124', name: 'computer', display_width_px: 800, display_height_px: 600 },
    [use('a', 'computer', { action: 'screenshot' })],
    [{ type: 'tool_result', tool_use_id: 'a', content }],
    [use('b', 'computer', scroll)],
  );
  await expect(bench.timeline.locator('figure')).toContainText('scroll down at (300, 200)');
  await expect(bench.timeline.locator('figure svg')).toHaveAttribute('viewBox', '0 0 800 600');
  await bench.press('Step');
  await expect(bench.blocks('tool_result').last()).toContainText('Scrolled down');
});

test('without the local server, a call says how to get it and can be answered by hand', async ({ bench }) => {
  await bench.openExample('The computer toolset');
  await bench.press('Run');
  await expect(bench.timeline.getByRole('alert')).toContainText('open the URL that it prints');
  await bench.press('Answer by hand');
  await expect(bench.resultField('computer.screenshot')).toBeVisible();
});
