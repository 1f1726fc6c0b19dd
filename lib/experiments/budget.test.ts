import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import fc from 'fast-check';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { withSetup } from '@/lib/conversation/conversation';
import { newTool } from '@/lib/conversation/setup';
import { trace, template, webSearch } from '@/lib/lessons/examples/build';
import { Runner } from '@/lib/loop/runner';
import { DEFAULT_MODEL } from '@/lib/protocol/models';
import { givePrices, pricesOf } from '@/lib/protocol/prices';
import { createResultSources } from '@/lib/tools/sources';
import { Budget } from './budget';
import { unboundedPartOf } from './ceiling';

// An upstream that keeps its own books, by its own arithmetic.
let upstream;

const INPUTS = {
  text: { type: 'text', text: 'Look it up.' },
  chinese: { type: 'text', text: '請查一下。'.repeat(4000) },
  image: { type: 'image', source: { type: 'url', url: 'https://example.com/a.png' } },
  pdf: { type: 'document', source: { type: 'base64', media_type: 'application/pdf', data: 'JVBERi0=' } },
};

function tokensOf({ messages, tools }) {
  const text = JSON.stringify([messages, tools]);
  const times = (word) => text.split(word).length - 1;
  return 500 + text.length + times('"image"') * 4800 + times('"document"') * 150_000;
}

function bill(body, output) {
  const prices = pricesOf(body.model);
  const searches = body.tools.some(({ name }) => name === 'web_search') ? 3 : 0;
  const input = tokensOf(body) + searches * 40_000;
  const factor = input > (prices.longPrompt?.above ?? Infinity) ? prices.longPrompt.input : 1;
  const inputPrice = prices.input * (body.cache_control ? 2 : 1);
  upstream.bills.push((factor * (input * inputPrice + output * prices.output)) / 1e6 + searches * 0.01);
  const cache = { cache_creation_input_tokens: input, cache_creation: { ephemeral_1h_input_tokens: input } };
  return {
    ...(body.cache_control ? { input_tokens: 0, ...cache } : { input_tokens: input }),
    output_tokens: output,
    server_tool_use: { web_search_requests: searches },
  };
}

const server = createServer(async (request, response) => {
  const body = await json(request);
  const answer = (status, value) =>
    response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(value));
  if (request.url.includes('count_tokens')) {
    const status = 'max_tokens' in body ? 400 : (upstream.countFailures.shift() ?? upstream.countStatus);
    // A little low, as an estimate may be.
    return answer(status, status === 200 ? { input_tokens: Math.floor(tokensOf(body) * 0.98) } : {});
  }
  const nth = upstream.requests++;
  const fate = upstream.fates[nth % upstream.fates.length];
  if (typeof fate === 'number') return answer(fate, {});
  const usage = bill(body, fate === 'short' ? 20 : body.max_tokens);
  if (fate === 'dropped') return response.destroy();
  const content = [{ type: 'tool_use', id: `toolu_${nth}`, name: 'look_up', input: {} }];
  answer(200, {
    model: body.model,
    content,
    stop_reason: 'tool_use',
    usage: fate === 'no usage' ? null : usage,
  });
});
await once(server.listen(0, '127.0.0.1'), 'listening');
afterAll(() => server.close().closeAllConnections());

async function spend({
  input = 'pdf',
  fates = ['long'],
  countStatus = 200,
  countFailures = [],
  searches = false,
  caches = false,
  models = [],
  runs = 8,
  concurrency = 8,
  ...terms
}) {
  upstream = { fates, countStatus, countFailures, requests: 0, bills: [] };
  const tools = [newTool({ name: 'look_up', input_schema: { type: 'object' } }, template('Found.'))];
  const params = caches ? { cache_control: { type: 'ephemeral', ttl: '1h' } } : {};
  const conversation = trace({ title: '', params, tools: searches ? [...tools, webSearch()] : tools }, [
    { role: 'user', content: [INPUTS[input]] },
  ]);
  const budget = new Budget({ dollarLimit: 1, ...terms });
  const baseUrl = `http://127.0.0.1:${server.address().port}`;
  const sources = {
    modelFor: () => ({ kind: 'api', fetch, baseUrl, apiKey: 'dummy' }),
    resultSources: createResultSources({}),
  };
  const queue = Array.from({ length: runs }, () => (models.length > 0 ? models : [DEFAULT_MODEL]))
    .flat()
    .values();
  const work = async () => {
    for (const model of queue) {
      const start = withSetup(conversation, (setup) => ({ ...setup, params: { ...setup.params, model } }));
      const runner = new Runner(start, sources);
      await runner.run(2, budget.gateFor(runner));
    }
  };
  await Promise.all(Array.from({ length: concurrency }, work));
  const { spending, closedBecause: detail } = budget;
  const ending = { kind: detail ? 'dollar-limit' : 'finished', detail };
  const { bills, requests } = upstream;
  return { ending, spending, bills, requests, billed: bills.reduce((sum, dollars) => sum + dollars, 0) };
}

const ROUNDING = 1e-9;
const situations = fc.record({
  input: fc.constantFrom(...Object.keys(INPUTS)),
  fates: fc.array(fc.constantFrom('short', 'long', 429, 529, 'dropped', 'no usage'), {
    minLength: 1,
    maxLength: 6,
  }),
  countStatus: fc.constantFrom(200, 200, 200, 404),
  searches: fc.constantFrom(false, false, false, false, true),
  caches: fc.boolean(),
  models: fc.subarray(['claude-haiku-5-5', 'claude-sonnet-5-6', 'claude-opus-5', 'claude-fable-5-1'], {
    maxLength: 3,
  }),
  concurrency: fc.integer({ min: 1, max: 8 }),
  dollarLimit: fc.constantFrom(0.1, 0.5, 1, 3),
});

test('whatever is sent and whatever fails, the bill is within the limit and within what is shown', async () => {
  let nearLimit = 0;
  const holds = fc.asyncProperty(situations, async (situation) => {
    const { billed, spending } = await spend(situation);
    expect(billed).toBeLessThanOrEqual(situation.dollarLimit);
    expect(billed).toBeGreaterThanOrEqual(spending.dollars - ROUNDING);
    expect(billed).toBeLessThanOrEqual(spending.dollars + spending.unconfirmed + ROUNDING);
    if (billed > situation.dollarLimit / 2) nearLimit++;
  });
  await fc.assert(holds, { seed: 13, numRuns: 80 });
  // A budget that sent nothing would hold too.
  expect(nearLimit).toBeGreaterThan(10);
}, 60_000);

test.each([529, 429])('a %i on the first request does not let the rest go at once', async (status) => {
  const { bills, ending } = await spend({ fates: [status, 'long', 'long', 'long'] });
  expect(bills).toHaveLength(2);
  expect(ending).toEqual({
    kind: 'dollar-limit',
    detail: expect.stringMatching(/may cost \$0.40, and \$0.31 is left/),
  });
});

test('a count that the API was too busy for is asked for again', async () => {
  expect((await spend({ countFailures: [529], runs: 1 })).ending.kind).toBe('finished');
});

test('a document that cannot be counted is not sent on a guess, but text is', async () => {
  expect(await spend({ countStatus: 404 })).toMatchObject({
    requests: 0,
    ending: { detail: expect.stringContaining('could not be counted: 404') },
  });
  expect((await spend({ countStatus: 404, input: 'chinese', runs: 2 })).ending.kind).toBe('finished');
});

test('a model that only the user has priced is held to the limit, though its window is unknown', async () => {
  givePrices({ 'claude-next': { input: 2, output: 10, cacheRead: 2 } });
  onTestFinished(() => givePrices({}));
  expect((await spend({ models: ['claude-next'] })).bills).toHaveLength(2);
  expect((await spend({ models: ['claude-next'], countStatus: 404 })).ending.detail).toContain('any amount');
});

test.each([
  [{ tools: [{ name: 'look_up', allowed_callers: ['code_execution_20260120'] }] }, 'look_up'],
  [{ fallbacks: 'default' }, 'fallbacks'],
  [{ context_management: { edits: [{ type: 'compact_20260112' }] } }, 'compact_20260112'],
  [{ tools: [{ type: 'bash_20250124', name: 'bash' }] }, undefined],
])('what has no bound in %j is %s', (body, part) => {
  expect(unboundedPartOf(body)).toBe(part);
});

test('a server tool goes only where that is allowed, and then with room for the dearest so far', async () => {
  const searching = { input: 'text', searches: true };
  expect(await spend(searching)).toMatchObject({
    requests: 0,
    ending: { detail: expect.stringContaining('With `web_search`') },
  });
  const { bills, billed } = await spend({
    ...searching,
    allowsUnbounded: true,
    fates: [529, 'long', 'long'],
  });
  expect(bills).toHaveLength(3);
  expect(billed).toBeLessThan(1);
});
