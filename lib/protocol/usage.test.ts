import { expect, test } from 'vitest';
import { costOf, usageOf } from './usage';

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
