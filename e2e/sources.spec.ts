import { LLMock } from '@copilotkit/aimock';
import { expect } from '@playwright/test';
import { startLoopstep } from './support/server';
import { startStub } from './support/server-stub';
import { test, Workbench } from './support/workbench';

const KEY = 'sk-ant-dummy-planted-key';

const event = (data) => `event: ${data.type}\ndata: ${JSON.stringify(data)}\n\n`;
const OPENING = [
  {
    type: 'message_start',
    message: { id: 'msg_1', model: 'claude-sonnet-5-6', content: [], usage: { input_tokens: 1000 } },
  },
  { type: 'content_block_start', index: 0, content_block: { type: 'text', text: '' } },
  { type: 'content_block_delta', index: 0, delta: { type: 'text_delta', text: 'Half an answer' } },
]
  .map(event)
  .join('');
const CLOSING = [
  { type: 'content_block_stop', index: 0 },
  { type: 'message_delta', delta: { stop_reason: 'end_turn' }, usage: { output_tokens: 100 } },
  { type: 'message_stop' },
]
  .map(event)
  .join('');

const stream = (response) => response.writeHead(200, { 'content-type': 'text/event-stream' });
const refuse =
  (status, type, headers = {}) =>
  (response) =>
    response
      .writeHead(status, { 'content-type': 'application/json', ...headers })
      .end(JSON.stringify({ type: 'error', error: { type, message: `Upstream says ${status}` } }));

/** Answers each message request with the next of `answers`, and refuses to count tokens. */
async function startUpstream(answers) {
  const keys: unknown[] = [];
  const stub = await startStub((request, response) => {
    if (request.url?.includes('count_tokens')) return refuse(404, 'not_found_error')(response);
    keys.push(request.headers.authorization ?? request.headers['x-api-key']);
    request.resume().on('end', () => answers.shift()(response));
  });
  return { ...stub, keys };
}

test("the API source completes a loop over HTTP, and the server's key never reaches the page", async ({
  bench,
  page,
}) => {
  const upstream = new LLMock({ port: 0, host: '127.0.0.1' });
  upstream.onToolResult('toolu_1', { content: 'It is with Nordpost.' });
  upstream.onMessage('A-1042', {
    toolCalls: [{ id: 'toolu_1', name: 'find_order', arguments: { order_id: 'A-1042' } }],
  });
  const server = await startLoopstep([], {
    ANTHROPIC_BASE_URL: await upstream.start(),
    ANTHROPIC_API_KEY: KEY,
  });
  try {
    await bench.open(server.url);
    await expect(page).not.toHaveURL(/token/);
    await expect(bench.button('Model source: Simulator (not Claude)')).toBeVisible();
    await bench.chooseSource('Claude API');
    await bench.press('Run');
    await expect(bench.blocks('text').last()).toContainText('It is with Nordpost.');
    await expect(bench.phase).toContainText('end_turn');
    expect(JSON.stringify(upstream.getRequests())).toContain('delayed');
    await bench.saved();
    expect((await bench.everythingStored()) + (await page.content())).not.toContain(KEY);
  } finally {
    await Promise.all([server.stop(), upstream.stop()]);
  }
});

test('every failure says what happened, keeps what had arrived, and can be retried', async ({
  bench,
  page,
}) => {
  let open;
  const upstream = await startUpstream([
    refuse(401, 'authentication_error'),
    refuse(429, 'rate_limit_error', { 'retry-after': '7' }),
    refuse(529, 'overloaded_error'),
    (response) =>
      stream(response).end(
        OPENING + event({ type: 'error', error: { type: 'api_error', message: 'Broke midway' } }),
      ),
    (response) => (open = stream(response)).write(OPENING),
    (response) => stream(response).write(OPENING),
    (response) => stream(response).end(OPENING + CLOSING),
  ]);
  const server = await startLoopstep(['--upstream', upstream.origin]);
  const alert = bench.timeline.getByRole('alert');
  const arriving = bench.timeline.locator('[aria-busy]');
  try {
    await bench.open(server.url);
    await bench.chooseSource('Claude API');
    await bench.press('Step');
    await expect(page.getByText('The Claude API needs a key')).toBeVisible();
    await bench.chooseSource('Claude API', KEY);
    await bench.press('Step');
    for (const message of ['The key was refused', 'Retry in 7 s', 'The API is busy']) {
      await expect(alert).toContainText(message);
      await bench.press('Retry');
    }
    await expect(alert).toContainText('Broke midway');

    await bench.button('Retry').click();
    await expect(arriving).toContainText('Half an answer');
    open.destroy();
    await expect(alert).toContainText('The upstream broke off the stream');

    await bench.button('Retry').click();
    await expect(arriving).toContainText('Half an answer');
    await bench.press('Stop');
    await expect(alert).toContainText('You stopped the request');
    await expect(bench.timeline.getByText('Half an answer')).toHaveCount(3);

    await bench.press('Retry');
    await expect(bench.phase).toContainText('end_turn');
    // The three streams that broke off had each read their input.
    await expect(page.getByRole('contentinfo')).toContainText('1 iteration · 4,100 tokens · $0.009');
    expect(new Set(upstream.keys)).toEqual(new Set([`Bearer ${KEY}`]));
    await bench.saved();
    expect(await bench.everythingStored()).not.toContain(KEY);
  } finally {
    upstream.close();
    await server.stop();
  }
});

test('a tab killed in mid-stream, or a server stopped there, leaves a failed attempt', async ({
  bench,
  context,
}) => {
  const hang = (response) => stream(response).write(OPENING);
  const upstream = await startUpstream([hang, hang]);
  const server = await startLoopstep(['--upstream', upstream.origin], { ANTHROPIC_API_KEY: KEY });
  try {
    const doomed = new Workbench(await context.newPage());
    await doomed.open(server.url);
    await doomed.chooseSource('Claude API');
    await doomed.button('Run').click();
    await expect(doomed.timeline).toContainText('Half an answer');
    await doomed.saved();
    const kill = await doomed.killer();
    await kill();

    await bench.open(server.url);
    await expect(bench.timeline.getByRole('alert')).toContainText('The page was closed');
    await expect(bench.timeline).toContainText('Half an answer');
    await bench.chooseSource('Claude API');
    await bench.button('Run').click();
    await expect(bench.timeline.locator('[aria-busy]')).toContainText('Half an answer');
    await server.stop('SIGKILL');
    await expect(bench.timeline.getByRole('alert')).toContainText('the local server is still running');
  } finally {
    upstream.close();
    await server.stop();
  }
});

test('on a static host a typed key goes straight to the API', async ({ bench, page }) => {
  await page.route('**/api/session', (route) => route.fulfill({ status: 404 }));
  const headers: Record<string, string>[] = [];
  await page.route('https://api.anthropic.com/**', (route) => {
    headers.push(route.request().headers());
    return route.fulfill({ contentType: 'text/event-stream', body: OPENING + CLOSING });
  });
  await bench.chooseSource('Claude API', KEY);
  await bench.press('Step');
  await expect(bench.phase).toContainText('end_turn');
  expect(headers[0]).toMatchObject({
    authorization: `Bearer ${KEY}`,
    'anthropic-dangerous-direct-browser-access': 'true',
  });
});

test('without the launch token the API source says how to get it', async ({ bench, page }) => {
  await bench.chooseSource('Claude API', KEY);
  await bench.press('Step');
  await expect(page.getByRole('alert').filter({ hasText: 'open the URL that it prints' })).toBeVisible();
});

test("the user writes the assistant's turn, and its input is checked", async ({ bench, page }) => {
  await bench.chooseSource('You');
  await page.getByLabel('Assistant text').fill('Refunding.');
  await bench.button('Add a call').click();
  await page.locator(':popover-open').getByText('issue_refund').click();
  await page.getByLabel('Input of call 1').fill('{"order_id": 12345678901234567890, "cents": 1}');
  await bench.press('Use turn');
  await expect(bench.blocks('tool_use')).toContainText('12345678901234567890');
  await expect(bench.timeline).toContainText('Written by you');
  await expect(bench.timeline).toContainText('The input breaks the schema');
});

test('a replay follows the recording, and says when a request has left it', async ({ bench }) => {
  await bench.openExample('A mixed turn');
  await bench.press('Run');
  await bench.chooseSource('Replay');
  await bench.press('Fork before iteration 1');
  await bench.press('Step');
  await expect(bench.blocks('tool_use')).toContainText('Paris');
  await bench.press('Answer by hand');
  await bench.resultField('get_weather').fill('Snow');
  await bench.press('Run');
  await expect(bench.timeline.getByRole('alert')).toContainText('left the recorded path');
});
