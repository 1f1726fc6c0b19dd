import { expect, test } from 'vitest';
import type { Json } from '@/lib/protocol/json';
import { appendExchange, appendMessage } from './append';
import type { BlockFilter } from './block-filter';
import { fork } from './branches';
import { newConversation, type Conversation } from './conversation';
import { BLANK_SETUP } from './setup';
import { search } from './search';

const image = { type: 'image', source: { type: 'base64', data: 'xxPARISxx' } };
const MESSAGES: Json[] = [
  { role: 'user', content: 'Is Paris warm?' },
  {
    role: 'assistant',
    content: [
      { type: 'tool_use', id: 'a', name: 'weather', input: { city: 'Paris', type: 12345678901234567891n } },
    ],
  },
  { role: 'user', content: [{ type: 'tool_result', tool_use_id: 'a', is_error: true, content: [image] }] },
];
const trace = MESSAGES.reduce<Conversation>(
  (last, message) => appendMessage(last, message),
  newConversation(''),
);

const found = (text: string, filter: BlockFilter = {}, conversation = trace) =>
  [...search(conversation, text, filter)].flat().map(({ branch, place }) => `${branch}:${place.message}`);

test('text is found in either case, but not in encoded data', () => {
  expect(found('PARIS')).toEqual(['0:0', '0:1']);
  expect(found('w.rm')).toEqual([]);
});

test("the keys and large integers of a call's input are found", () => {
  expect(found('city')).toEqual(['0:1']);
  expect(found('12345678901234567891')).toEqual(['0:1']);
});

test('fields outside the blocks of an invalid message are found', () => {
  const invalid = appendMessage(trace, { role: 'assistant', content: null, tool_calls: [{ id: 'call_9' }] });
  expect(found('call_9', {}, invalid)).toEqual(['0:3']);
});

test('filters narrow the search', () => {
  expect(found('a', { tool: 'weather' })).toEqual(['0:1', '0:2']);
  expect(found('a', { failed: true })).toEqual(['0:2']);
  expect(found('a', { type: 'image' })).toEqual(['0:2']);
});

test('what branches share is found once, in the current one', () => {
  expect(found('paris', {}, fork(trace, 1))).toEqual(['1:0', '0:1']);
});

test('a failed request is found by its message', () => {
  const failure = { type: 'overloaded_error', message: 'Try later' };
  expect(found('later', {}, appendExchange(trace, 'api', BLANK_SETUP, { failure }))).toEqual(['0:2']);
});

test('a failed result is found by its tool’s name', () => {
  expect(found('weather', { failed: true })).toEqual(['0:2']);
});

const resultOf = (content: string): Json => ({ type: 'tool_result', tool_use_id: 'a', content });

test.each<[string, Json]>([
  ['"region": "eu-west-3"', { type: 'tool_use', input: { to: { region: 'eu-west-3' } } }],
  ['{ "a": 1, "b": [2, 3] }', resultOf('{"a":1,"b":[2,3]}')],
  ['"a":1', resultOf('{\n  "a": 1\n}')],
  ['"city": "京都"', resultOf('{"city": "\\u4eac\\u90fd"}')],
  [
    'is very warm, says the office',
    { type: 'text', text: 'It is **very**\nwarm, says [the office](https://a.b)' },
  ],
])('%s is found as the page shows it', (text, block) => {
  const holding = appendMessage(newConversation(''), { role: 'user', content: [block] });
  expect(found(text, {}, holding)).toEqual(['0:0']);
  expect(found(`${text}0`, {}, holding)).toEqual([]);
});
