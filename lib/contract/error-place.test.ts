import { expect, test } from 'vitest';
import { TreeBuilder, applyUpdate } from '@/lib/conversation/builder';
import { ExchangeLog, type LoggedExchange } from '@/lib/conversation/builder/log';
import type { Conversation } from '@/lib/conversation/conversation';
import { blocksOf } from '@/lib/protocol/blocks';
import type { Json } from '@/lib/protocol/json';
import { readApiError } from './api-error';
import { checkBranch } from './conversation';
import { placeOfError, placeOfRefusal } from './error-place';
import { repair } from './repair';

const ERROR =
  'messages.1: `tool_use` ids were found without `tool_result` blocks immediately after: toolu_02.';
const calling = (to: string): Json => ({
  role: 'assistant',
  content: ['toolu_01', 'toolu_02'].map((id) => ({ type: 'tool_use', id, name: 'ship', input: { to } })),
});
const results = (...ids: string[]): Json => ({
  role: 'user',
  content: ids.map((id) => ({ type: 'tool_result', tool_use_id: id, content: `Shipped ${id}` })),
});
const request = (...messages: Json[]) => ({
  request: { model: 'claude-x', max_tokens: 9, messages: [{ role: 'user', content: 'Go' }, ...messages] },
});
const WHOLE = request(calling('Paris'), results('toolu_01', 'toolu_02'));
const TRIMMED = request(calling('Paris'), results('toolu_01'));

function logOf(...exchanges: LoggedExchange[]): Conversation {
  const builder = new TreeBuilder('log');
  const log = new ExchangeLog();
  for (const exchange of exchanges) log.add(exchange, () => builder);
  return applyUpdate(undefined, builder.takeUpdate());
}

test('an error is found in the branch that has the fault, though the open one has its id', () => {
  const conversation = { ...logOf(WHOLE, TRIMMED), current: 0 };
  expect(placeOfError(readApiError(ERROR), conversation)).toMatchObject({
    branch: 1,
    path: ['messages', 1, 'content', 1],
    finding: { rule: 'missing-result' },
  });
});

test('a recorded 400 decides between branches that have the same fault', () => {
  const failure = { type: 'invalid_request_error', status: 400, message: ERROR };
  const conversation = logOf({ ...TRIMMED, failure }, request(calling('Rome'), results('toolu_01')));
  expect(conversation.current).toBe(1);
  expect(placeOfRefusal(conversation)?.branch).toBe(0);
  expect(placeOfRefusal(logOf(TRIMMED))).toBeUndefined();
});

const repairedResult = (conversation: Conversation) =>
  blocksOf(repair(checkBranch(conversation)).report.request.pairing.messages[2])[1];

test('a missing result is put back from an earlier request', () => {
  expect(repairedResult(logOf(WHOLE, TRIMMED))).toEqual(blocksOf(results('toolu_02'))[0]);
});

test('the result of another call with the same id is not taken', () => {
  const conversation = logOf(WHOLE, request(calling('Rome'), results('toolu_01')));
  expect(repairedResult(conversation)).toMatchObject({ content: expect.stringContaining('Placeholder') });
});

test('messages that were printed above a 400 are judged as they end', () => {
  const failure = { type: 'invalid_request_error', status: 400, message: ERROR };
  const conversation = logOf({ request: { messages: TRIMMED.request.messages }, inferred: true, failure });
  expect(checkBranch(conversation).findings.filter(({ recorded }) => recorded)).toMatchObject([
    { rule: 'missing-result', recorded: ERROR, fix: expect.any(Function) },
  ]);
});
