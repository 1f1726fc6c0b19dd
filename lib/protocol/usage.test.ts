import { expect, onTestFinished, test } from 'vitest';
import { givePrices, parsePrices } from './prices';
import { billedUsageOf, costByPart, costOf, usageOf } from './usage';

const usage = {
  input_tokens: 1e6,
  output_tokens: 1e6,
  cache_read_input_tokens: 1e6,
  cache_creation_input_tokens: 2e6,
  cache_creation: { ephemeral_1h_input_tokens: 1e6 },
  server_tool_use: { web_search_requests: 100 },
};

test('input includes what the cache read and wrote', () => {
  expect(usageOf({ usage }).input).toBe(4e6);
});

test('each kind of token has its price, for a dated snapshot too', () => {
  expect(costOf({ model: 'claude-haiku-4-5-20251001', usage })).toBeCloseTo(1 + 5 + 0.1 + 1.25 + 2 + 1);
});

test('a long prompt raises the price where the model has such a tier', () => {
  const costAt = (input_tokens) => costOf({ model: 'claude-haiku-5-5', usage: { input_tokens } });
  expect(costAt(200_000)).toBeCloseTo(costAt(100_000) * 10);
});

test('an unknown model has no cost', () => {
  expect(costOf({ model: 'claude-next', usage })).toBeUndefined();
});

test('a cost comes by part', () => {
  expect(costByPart({ model: 'claude-opus-5', usage })).toEqual({
    input: 5,
    cacheWrite: expect.closeTo(6.25 + 10),
    cacheRead: 0.5,
    output: 25,
    serverTools: 1,
  });
});

const run = (type, model?) => ({ type, model, input_tokens: 100_000, output_tokens: 10_000 });
const own = run(undefined);

test.each([
  ['a compaction alone', 'claude-opus-5', { input_tokens: 0, iterations: [run('compaction')] }, 0.75],
  [
    'a compaction and an answer',
    'claude-opus-5',
    { ...own, iterations: [run('compaction'), run('message')] },
    1.5,
  ],
  [
    'an advisor at its own price',
    'claude-haiku-4-5',
    { ...own, iterations: [run('message'), run('advisor_message', 'claude-opus-5')] },
    0.9,
  ],
  [
    'a declined attempt',
    'claude-opus-5',
    { ...own, iterations: [run('message', 'claude-fable-5'), run('fallback_message', 'claude-opus-5')] },
    2.25,
  ],
  [
    'two short prompts, which make no long one',
    'claude-haiku-5-5',
    { iterations: [run('message'), run('message')] },
    0.03,
  ],
  ['an empty list of iterations', 'claude-opus-5', { ...own, iterations: [] }, 0.75],
  [
    'iterations that fall short of the total',
    'claude-opus-5',
    { input_tokens: 1e6, iterations: [run('message')] },
    5,
  ],
  ['fast mode', 'claude-opus-5', { ...own, speed: 'fast' }, 1.5],
  ['the first fast mode', 'claude-opus-4-6', { ...own, speed: 'fast' }, 4.5],
  ['a batch', 'claude-opus-5', { ...own, service_tier: 'batch' }, 0.375],
  ['inference kept in the US', 'claude-opus-5', { ...own, inference_geo: 'us' }, 0.825],
  ['a retired model on a cloud', 'us.anthropic.claude-sonnet-4-5-20250929-v1:0', own, 0.45],
  ['its long prompt', 'claude-sonnet-4-5', { ...own, input_tokens: 300_000 }, 2.025],
])('the cost of %s', (_name, model, usage, dollars) => {
  expect(costOf({ model, usage })).toBeCloseTo(dollars, 6);
});

test('an advisor without a price makes the cost unknown, though its tokens count', () => {
  const usage = { ...own, iterations: [run('message'), run('advisor_message', 'claude-next')] };
  expect(costOf({ model: 'claude-opus-5', usage })).toBeUndefined();
  expect(billedUsageOf({ usage })).toMatchObject({ input: 200_000, output: 20_000 });
});

test("the user's price serves a model's snapshots, and comes before the list's", () => {
  givePrices({ 'claude-next': parsePrices('$1 / 10'), 'claude-opus-5': parsePrices('2/20/.1') });
  onTestFinished(() => givePrices({}));
  expect(costOf({ model: 'claude-next-20270101', usage: own })).toBeCloseTo(0.2);
  expect(costOf({ model: 'claude-opus-5', usage: own })).toBeCloseTo(0.4);
  expect(costOf({ model: 'constructor', usage: own })).toBeUndefined();
});

test.each(['', '3', '3/', '-1/2', '1/2/3/4', '1,5/2', 'a/b'])('%j is no price', (text) => {
  expect(parsePrices(text)).toBeUndefined();
});
