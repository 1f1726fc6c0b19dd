import { EventEmitter, once } from 'node:events';
import { PassThrough } from 'node:stream';
import { createAnthropic } from '@ai-sdk/anthropic';
import Anthropic from '@anthropic-ai/sdk';
import { betaZodTool } from '@anthropic-ai/sdk/helpers/beta/zod';
import AxeBuilder from '@axe-core/playwright';
import { expect, type Route } from '@playwright/test';
import { stepCountIs, streamText, tool } from 'ai';
import { z } from 'zod';
import { eventsOf, writeEvent } from '@/lib/model/sse';
import type { Loopstep } from './support/server';
import { startStub } from './support/server-stub';
import { test } from './support/server-test';
import { Workbench } from './support/workbench';

const KEY = 'sk-ant-dummy-of-the-program';
const MODEL = 'claude-opus-5';
const WEATHER = { description: 'Get the weather in a city.', inputSchema: z.object({ city: z.string() }) };
const DEFINITION = {
  name: 'get_weather',
  description: WEATHER.description,
  input_schema: z.toJSONSchema(WEATHER.inputSchema),
};

const clientOf = ({ origin }: Loopstep) =>
  new Anthropic({ baseURL: origin, apiKey: KEY, authToken: null, maxRetries: 0 });
const ask = (city: string) => ({ role: 'user' as const, content: `What is the weather in ${city}?` });
const requestFor = (city: string) => ({
  model: MODEL,
  max_tokens: 1000,
  tools: [DEFINITION as any],
  messages: [ask(city)],
});
const barOf = ({ page }: Workbench) => page.getByRole('region', { name: 'Attached program' });

async function runToolRunner(loopstep: Loopstep, city: string) {
  const tools = [betaZodTool({ name: 'get_weather', ...WEATHER, run: (input) => `Hail in ${input.city}` })];
  return JSON.stringify(
    (await clientOf(loopstep).beta.messages.toolRunner({ ...requestFor(city), tools })).content,
  );
}

async function hold(bench: Workbench, loopstep: Loopstep) {
  // The server holds requests only for a page that listens.
  await Promise.all([bench.page.waitForResponse('**/changes'), bench.open(loopstep.url)]);
  await bench.page.getByLabel('Hold requests').click();
  await expect(bench.page.getByLabel('Hold requests')).toBeChecked();
}

test("the SDK's tool runner needs no page, and its concurrent loops are then found apart", async ({
  bench,
  start,
}) => {
  const loopstep = await start(['--attach', 'simulator']);
  const answers = await Promise.all(['Oslo', 'Lima', 'Oslo'].map((city) => runToolRunner(loopstep, city)));
  expect(answers[1]).toMatch(/Simulated, not Claude.*Hail in Lima/);

  await bench.open(loopstep.url);
  await expect(bench.blocks('tool_result')).toContainText('Hail in');
  await bench.button('3 conversations').click();
  await expect(barOf(bench).getByText(/· 2 requests$/)).toHaveCount(3);
  await barOf(bench).getByText('Lima').click();
  await expect(bench.blocks('tool_result')).toContainText('Hail in Lima');
  await bench.reload();
  await expect(bench.blocks('tool_result')).toContainText('Hail in Lima');
  await expect(barOf(bench)).toContainText('Waiting for your program');
  expect(await bench.everythingStored()).not.toContain(KEY);
});

test("switched on from the page, it shows Vercel's streamed loop", async ({ bench, page, start }) => {
  const loopstep = await start();
  await bench.open(loopstep.url);
  await bench.button('Attach your own program').click();
  await page
    .getByRole('dialog')
    .getByRole('button', { name: /^Simulator/ })
    .click();
  await expect(page.getByRole('dialog')).toContainText('your program will really run them');
  await expect(page.getByRole('dialog')).toContainText(`ANTHROPIC_BASE_URL=${loopstep.origin}`);
  expect((await new AxeBuilder({ page }).include('dialog').analyze()).violations).toEqual([]);
  await page.keyboard.press('Escape');

  const { text } = streamText({
    model: createAnthropic({ baseURL: loopstep.origin, apiKey: KEY })(MODEL),
    tools: { get_weather: tool({ ...WEATHER, execute: ({ city }) => `Fog in ${city}` }) },
    messages: [ask('Quito')],
    stopWhen: stepCountIs(5),
  });
  expect(await text).toContain('Fog in Quito');
  await expect(bench.blocks('tool_result')).toContainText('Fog in Quito');
  await expect(bench.button('1 conversation')).toBeVisible();
});

test('a loop that forgets its result gets the 400, and the page shows the finding', async ({
  bench,
  start,
}) => {
  const loopstep = await start(['--attach', 'simulator']);
  await bench.open(loopstep.url);
  const { messages } = clientOf(loopstep);
  const request = requestFor('Oslo');
  const { content } = await messages.create(request);
  const history = [
    ask('Oslo'),
    { role: 'assistant' as const, content },
    { role: 'user' as const, content: 'Sunny' },
  ];
  await expect(messages.create({ ...request, messages: history })).rejects.toThrow(
    /^400 .*without `tool_result` blocks/,
  );
  await expect(bench.timeline).toContainText('ids were found without');
  await expect(bench.timeline.locator('[data-finding]').first()).toContainText('no result for');
  await bench.button('1 conversation').click();
  await expect(barOf(bench)).toContainText('2 requests, 1 failed');
});

test('a held request takes an injection or a written reply, and the next one is judged', async ({
  bench,
  page,
  start,
}) => {
  const loopstep = await start(['--attach', 'simulator']);
  await hold(bench, loopstep);
  const answer = runToolRunner(loopstep, 'Oslo');
  await bench.button('Inject').click();
  await page.getByRole('menuitem', { name: /^Parallel calls/ }).click();
  await expect(barOf(bench)).toContainText('Parallel calls: The next request was right.');
  // While the user types, a new conversation would only be offered.
  await expect(bench.timeline).toContainText('weather in Oslo');

  await bench.button('Write turn').click();
  await barOf(bench).getByLabel('Assistant text').fill('Take a coat.');
  expect(
    (await new AxeBuilder({ page }).include('[aria-label="Attached program"]').analyze()).violations,
  ).toEqual([]);
  await bench.button('Use turn').click();
  expect(await answer).toContain('Take a coat.');
  await expect(bench.blocks('tool_result')).toHaveCount(2);
  await expect(bench.timeline).toContainText('Take a coat.');
});

test('a held request is passed through once the page has gone', async ({ bench, page, start }) => {
  const upstream = await startStub((_request, response) =>
    response.setHeader('content-type', 'application/json').end('{"id":"msg_upstream","content":[]}'),
  );
  const loopstep = await start(['--attach', 'api', '--upstream', upstream.origin]);
  await hold(bench, loopstep);
  const answer = clientOf(loopstep).messages.create(requestFor('Oslo'));
  await expect(bench.button('Let it go')).toBeVisible();
  await page.close();
  expect(await answer.finally(() => upstream.close())).toMatchObject({ id: 'msg_upstream' });
});

test('a request that the browser cannot save stays on the server', async ({ bench, page, start }) => {
  const loopstep = await start(['--attach', 'simulator']);
  await bench.open(loopstep.url);
  await expect(barOf(bench)).toContainText('Waiting for your program');
  await page.evaluate(() => {
    IDBObjectStore.prototype.put = () => {
      throw new DOMException('Full', 'QuotaExceededError');
    };
  });
  await clientOf(loopstep).messages.create(requestFor('Bergen'));
  await expect(barOf(bench)).toContainText('could not be saved');
  page.on('dialog', (leaving) => void leaving.accept());
  await page.reload();
  await expect(bench.timeline).toContainText('weather in Bergen');
  await bench.saved();
});

test("the user's changes to a running conversation are kept, and one tab receives", async ({
  bench,
  context,
  start,
}) => {
  const loopstep = await start(['--attach', 'simulator']);
  await bench.open(loopstep.url);
  const { messages } = clientOf(loopstep);
  const request = { model: MODEL, max_tokens: 1000, messages: [ask('Oslo')] };
  const { content } = await messages.create(request);
  await expect(bench.timeline).toContainText('weather in Oslo');
  const draft = bench.page.getByRole('textbox', { name: 'User message' });
  await draft.fill('Half a thought');
  await messages.create({ ...request, messages: [ask('Oslo'), { role: 'assistant', content }, ask('Lima')] });
  await expect(bench.timeline).toContainText('weather in Lima');
  await expect(draft).toHaveValue('Half a thought');
  await expect(bench.button('1 conversation')).toBeVisible();

  await (await context.newPage()).goto(loopstep.url);
  await expect(barOf(bench)).toContainText('Another tab took over');
});

test('a batch that is being saved as another tab takes over is saved once', async ({
  bench,
  page,
  context,
  start,
}) => {
  const loopstep = await start(['--attach', 'simulator']);
  await bench.open(loopstep.url);
  let keepBack!: (route: Route) => void;
  const acknowledging = new Promise<Route>((resolve) => (keepBack = resolve));
  await page.route('**/news', (route) =>
    route.request().postData() === '[]' ? route.continue() : keepBack(route),
  );
  await clientOf(loopstep).messages.create(requestFor('Oslo'));
  const acknowledgement = await acknowledging;

  const other = new Workbench(await context.newPage());
  await other.open(loopstep.url);
  await expect(barOf(bench)).toContainText('Another tab took over');
  await clientOf(loopstep).messages.create(requestFor('Lima'));
  await acknowledgement.continue();
  await expect(other.timeline).toContainText('weather in Lima');
  await other.button(/^Conversations:/).click();
  await expect(other.page.getByRole('list', { name: 'Conversations' }).getByRole('listitem')).toHaveCount(2);
});

test('a response shows as it streams, and a reload in mid-loop carries on in its conversation', async ({
  bench,
  start,
}) => {
  const responses = new PassThrough({ objectMode: true });
  const upstream = await startStub((_, response) => responses.write(response));
  const loopstep = await start(['--attach', 'api', '--upstream', upstream.origin]);
  await bench.open(loopstep.url);
  const running = new EventEmitter();
  const run = async () => String((await once(running, 'done'))[0]);
  const tools = [betaZodTool({ name: 'get_weather', ...WEATHER, run })];
  const loop = clientOf(loopstep)
    .beta.messages.toolRunner({ ...requestFor('Oslo'), tools, stream: true })
    .runUntilDone();
  const asked = responses[Symbol.asyncIterator]();
  const nextResponse = async () =>
    (await asked.next()).value.writeHead(200, { 'content-type': 'text/event-stream' });
  const eventsFor = (id, stop_reason, ...content) =>
    eventsOf({
      id,
      type: 'message',
      role: 'assistant',
      content,
      stop_reason,
      usage: { input_tokens: 9, output_tokens: 9 },
    }).map(writeEvent);

  const call = { type: 'tool_use', id: 'toolu_1', name: 'get_weather', input: { city: 'Oslo' } };
  const events = eventsFor('msg_1', 'tool_use', { type: 'text', text: 'Let me look that up for you.' }, call);
  const response = await nextResponse();
  response.write(events.slice(0, 3).join(''));
  await expect(barOf(bench)).toContainText(/1 request under way.*Let me look that$/);
  await bench.button('Live').click();
  response.write(events.slice(3, -3).join(''));
  await expect(barOf(bench).locator('[data-block=tool_use]')).toContainText('Oslo');
  response.end(events.slice(-3).join(''));
  await expect(barOf(bench)).toContainText('Waiting for the results of get_weather');
  await expect(bench.timeline).toContainText('Let me look that up');

  await bench.reload();
  running.emit('done', 'Hail');
  (await nextResponse()).end(eventsFor('msg_2', 'end_turn', { type: 'text', text: 'It hails.' }).join(''));
  await loop;
  await expect(bench.timeline).toContainText('It hails.');
  await expect(bench.timeline).toContainText(/after [\d.]+ m?s in tools/);
  await bench.button(/^Conversations:/).click();
  await expect(bench.page.getByRole('list', { name: 'Conversations' }).getByRole('listitem')).toHaveCount(1);
  upstream.close();
});
