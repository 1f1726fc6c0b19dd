import { expect } from '@playwright/test';
import { nextRequest } from './support/setup-pane';
import { test, type Workbench } from './support/workbench';

const PIXEL =
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==';

const typesOf = (message) => message.content.map(({ type }) => type);

async function expectEndToSurviveReload(bench: Workbench, answer: string | RegExp) {
  await expect(bench.phase).toContainText('end_turn');
  await bench.reload();
  await expect(bench.phase).toContainText('end_turn');
  await expect(bench.timeline).toContainText(answer);
}

test('a first visitor steps to a tool_use, and on through a mixed turn', async ({ bench }) => {
  await bench.press('Step');
  await expect(bench.blocks('tool_use')).toContainText('A-1042');
  await expect(bench.timeline).toContainText('Simulator (not Claude)');
  await bench.press('Run');
  await expect(bench.timeline).toContainText('Not run yet');
  await expect(bench.timeline).toContainText('input fits the schema');
  await expect(bench.inspector).toContainText('a client tool and a server tool in the same turn');

  await bench.resultField('issue_refund').fill('{"refund_id": "rf_881"}');
  await bench.press('Use result');
  await expect(bench.phase).toContainText('Repeat');
  expect(typesOf((await nextRequest(bench.page)).messages.at(-1))).toEqual(['tool_result']);

  await bench.press('Step');
  const result = bench.timeline.locator('[data-path="messages.5.content.0"]');
  await expect(result).toHaveAttribute('data-block', 'web_search_tool_result');
  await expectEndToSurviveReload(bench, 'rf_881');
  await result.getByRole('button', { name: /Go to the call/ }).click();
  await expect(bench.page).toHaveURL(/at=messages\.3\.content\.5/);
  await expect(bench.timeline.locator('[aria-current=true]')).toContainText('Nordpost resumes');
});

test('a double click on Run does not stop what it began', async ({ bench }) => {
  await bench.button('Run').dblclick();
  await expect(bench.resultField('issue_refund')).toBeVisible();
});

test('parallel calls are answered in one message, by mock and by hand', async ({ bench }) => {
  await bench.openExample('Parallel calls');
  await bench.press('Step');
  await expect(bench.phase).toContainText('3 waiting');
  await bench.button('Answer by hand').first().click();
  await expect(bench.resultField('get_weather')).toBeFocused();
  await bench.resultField('get_weather').fill('Hailstones');
  await bench.button('Answer by hand').first().click();
  await bench.press('Use result');
  await expect(bench.resultField('get_weather')).toBeEmpty();
  await bench.press('Hand back');
  await bench.press('Step');
  await expect(bench.blocks('tool_result')).toHaveCount(3);
  const { messages } = await nextRequest(bench.page);
  expect(messages[2].content.map((block) => block.tool_use_id)).toEqual(
    messages[1].content.filter(({ id }) => id).map(({ id }) => id),
  );
  await bench.press('Run');
  await expect(bench.blocks('text').last()).toContainText('Hailstones');
  await expectEndToSurviveReload(bench, 'Hailstones');
});

test('a server tool gets no tool_result, and its citations can be read', async ({ bench }) => {
  await bench.openExample('A server tool');
  await bench.press('Run');
  await expect(bench.blocks('web_search_tool_result')).toHaveCount(1);
  await expect(bench.blocks('tool_result')).toHaveCount(0);
  await bench.timeline.getByText(/\d citation/).click();
  await expect(bench.blocks('text').getByRole('link').first()).toHaveAttribute('href', /^https:/);
  await expectEndToSurviveReload(bench, 'server_tool_use');
});

test('a paused turn goes back with no user message, and counts towards the limit of a Run', async ({
  bench,
}) => {
  await bench.openExample('A paused turn');
  await bench.button(/^Model source:/).click();
  await bench.page.getByLabel('Run pauses after').fill('1');
  await bench.page.keyboard.press('Escape');
  await bench.press('Run');
  await expect(bench.timeline).toContainText('Paused after 1 request');
  await expect(bench.phase).toContainText('resume pause_turn');
  expect((await nextRequest(bench.page)).messages.map(({ role }) => role)).toEqual(['user', 'assistant']);
  await bench.press('Run on');
  await expectEndToSurviveReload(bench, 'The Puffin is cheapest');
});

test('a programmatic call is answered with its container', async ({ bench }) => {
  await bench.openExample('Programmatic calls');
  await bench.press('Step');
  await expect(bench.timeline).toContainText('called by code');
  await expect(bench.timeline).toContainText('Suspended');
  expect((await nextRequest(bench.page)).container).toMatch(/^container_/);
  await bench.press('Run');
  await expect(bench.timeline).toContainText('Lima is warmest');
});

test('an async call stays open until wait brings its result', async ({ bench }) => {
  await bench.openExample('An async tool and wait');
  await bench.press('Run');
  await expect(bench.phase).toContainText('end_turn');
  const results = (await nextRequest(bench.page)).messages
    .flatMap(({ content }) => content)
    .filter(({ type }) => type === 'tool_result');
  expect(results[0].status).toBe('running');
  expect(results.filter((result) => result.tool_use_id === results[0].tool_use_id)).toHaveLength(2);
});

test('a call cut off by max_tokens shows its fragment and is never run', async ({ bench }) => {
  await bench.openExample('A call cut off by max_tokens');
  await bench.press('Run');
  await expect(bench.blocks('tool_use')).toContainText('unfinished JSON');
  await expect(bench.blocks('tool_use')).toContainText('Never run');
  await expect(bench.blocks('tool_result')).toHaveCount(0);
  await bench.press('Retry with a larger max_tokens');
  await expect(bench.phase).toContainText('1 waiting');
});

test('Back and Step move through history without sending, until the user continues from there', async ({
  bench,
  page,
}) => {
  await bench.press('Run');
  await expect(bench.resultField('issue_refund')).toBeFocused();
  await page.keyboard.press('Escape');
  await page.keyboard.press('b');
  await page.keyboard.press('b');
  await expect(bench.timeline).toContainText('At messages.1');
  await expect(bench.inspector.getByRole('tab', { selected: true })).toHaveText('Response');
  await page.keyboard.press('Control+Enter');
  await bench.reload();
  await expect(bench.timeline).toContainText('At messages.2');
  await expect(page.getByRole('contentinfo')).toContainText('2 iterations');
  await bench.press('Continue from here');
  await expect(page.getByRole('contentinfo')).toContainText('1 iteration');
  await expect(page).toHaveURL(/branch=1/);
});

test('a result can be an error or carry files, and a follow-up continues the conversation', async ({
  bench,
  page,
}) => {
  await bench.press('Run');
  const form = page.getByRole('region', { name: 'Answer issue_refund' });
  await form
    .locator('input[type=file]')
    .setInputFiles({ name: 'receipt.png', mimeType: 'image/png', buffer: Buffer.from(PIXEL, 'base64') });
  await expect(form.getByRole('img')).toBeVisible();
  await bench.drop('terms.txt', '退款條款', form);
  await expect(bench.button('Remove attachment')).toHaveCount(2);
  const [attached] = (await nextRequest(bench.page)).messages.at(-1).content;
  expect(attached.content.map(({ source }) => source.data)).toEqual([PIXEL, '退款條款']);

  await bench.press('Remove attachment');
  await bench.press('Remove attachment');
  await bench.resultField('issue_refund').fill('The bank declined.');
  await form.getByLabel('is_error').check();
  await bench.press('Save as mock');
  await expect(bench.blocks('tool_result').last()).toContainText('is_error');
  await bench.press('Run');
  await expect(bench.blocks('text').last()).toContainText('The bank declined');
  await bench.say('Look up order B-77.');
  await expect(bench.blocks('tool_use').last()).toContainText('B-77');
});

test("an IME's Enter sends nothing", async ({ bench, page }) => {
  await bench.press('Blank conversation');
  const field = page.getByRole('textbox', { name: 'User message' });
  await field.fill('你好');
  await field.dispatchEvent('keydown', { key: 'Enter', isComposing: true });
  await expect(field).toHaveValue('你好');
  await field.press('Enter');
  await expect(bench.blocks('text').first()).toContainText('你好');
  await expect(bench.phase).toContainText('end_turn');
  await expect(field).toBeFocused();
  await expect(bench.button('Conversations: 你好')).toBeVisible();
});

test('the inspector shows what is new, the usage and the stream', async ({ bench }) => {
  await bench.openExample('Thinking with prompt caching');
  await bench.press('Step');
  await bench.press('Step');
  await expect(bench.inspector.locator('[data-new]').last()).toContainText('tool_result');
  await expect(bench.inspector).toContainText('1 unchanged');
  await bench.press('Step');
  await bench.inspector.getByRole('tab', { name: 'Response' }).click();
  await expect(bench.inspector).toContainText(/Cache read[1-9][\d,]* tokens \(estimated\)/);
  await bench.inspector.getByRole('tab', { name: 'Stream' }).click();
  await expect(bench.inspector).toContainText('signature_delta');
});

test('the timeline follows a follow-up, and a finished Run leaves the keys as shortcuts', async ({
  bench,
  page,
}) => {
  await page.setViewportSize({ width: 1280, height: 720 });
  await bench.openExample('Parallel calls');
  await bench.press('Run');
  await page.keyboard.press('b');
  await expect(bench.timeline).toContainText('At messages.2');
  await bench.press('To end');
  await page.getByRole('textbox', { name: 'User message' }).fill('And in Oslo?');
  await page.keyboard.press('Enter');
  await expect(bench.button('Answer by hand')).toBeInViewport();
});
