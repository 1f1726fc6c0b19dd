import { expect, test } from 'vitest';
import { apiModelId, modelFacts } from './models';

test.each([
  ['claude-opus-5-6', 'claude-opus-5-6', 'claude-opus-5-6'],
  ['global.anthropic.claude-opus-5-6', 'claude-opus-5-6', 'claude-opus-5-6'],
  ['anthropic.claude-opus-4-6-v1', 'claude-opus-4-6', 'claude-opus-4-6'],
  ['us.anthropic.claude-haiku-4-5-20251001-v1:0', 'claude-haiku-4-5-20251001', 'claude-haiku-4-5'],
  [
    'arn:aws:bedrock:us-east-1:1:inference-profile/eu.anthropic.claude-3-haiku-20240307-v1:0:200k',
    'claude-3-haiku-20240307',
    'claude-3-haiku',
  ],
  ['claude-haiku-4-5@20251001', 'claude-haiku-4-5-20251001', 'claude-haiku-4-5'],
  ['claude-3-5-sonnet-v2@20241022', 'claude-3-5-sonnet-20241022', 'claude-3-5-sonnet'],
  ['publishers/anthropic/models/claude-opus-4-7@default', 'claude-opus-4-7', 'claude-opus-4-7'],
  ['anthropic/claude-sonnet-4.6', 'claude-sonnet-4-6', 'claude-sonnet-4-6'],
  ['claude-opus-4-8[1m]', 'claude-opus-4-8', 'claude-opus-4-8'],
  ['claude-sonnet-4-0', 'claude-sonnet-4-0', 'claude-sonnet-4'],
  ['claude-3-7-sonnet-latest', 'claude-3-7-sonnet-latest', 'claude-3-7-sonnet'],
  ['anthropic.claude-opus-9', 'claude-opus-9', undefined],
  ['gpt-5', undefined, undefined],
  [null, undefined, undefined],
])('%s is %s to the API, and has the facts of %s', (id, spelling, alias) => {
  expect([apiModelId(id), modelFacts(id)?.id]).toEqual([spelling, alias]);
});
