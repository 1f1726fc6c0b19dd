import { expect, test } from 'vitest';
import { applyUpdate, TreeBuilder } from '.';
import { ExchangeLog } from './log';
import { historyOf } from '../history';
import { messagesTo } from '../tree';

const user = (content) => ({ role: 'user', content });
const say = (text) => ({ role: 'assistant', content: [{ type: 'text', text }] });
const call = (id) => ({ role: 'assistant', content: [{ type: 'tool_use', id, name: 'f', input: {} }] });
const result = (id, more = {}) => user([{ type: 'tool_result', tool_use_id: id, content: 'ok', ...more }]);
const REFUSED = { type: 'invalid_request_error', message: 'No.', status: 400 };

/** Each exchange is its messages and then a reply, a failure or nothing. Updates are taken after each, as when live. */
function conversationsOf(exchanges) {
  const log = new ExchangeLog();
  const built = new Map();
  for (const [messages, answer] of exchanges) {
    const outcome = answer?.role ? { response: { content: answer.content } } : { failure: answer };
    const logged = structuredClone({ request: { model: 'm', messages }, ...outcome });
    const { builder } = log.add(logged, () => new TreeBuilder('log'));
    built.set(builder, applyUpdate(built.get(builder), builder.takeUpdate()));
  }
  return [...built.values()];
}

const Q = user('Go');
const TWO_ROUNDS = [
  [[Q], call('a')],
  [[Q, call('a'), result('a')], call('b')],
];

test('a history that every request repeats is stored once', () => {
  const history = [Q, call('a'), result('a'), call('b'), result('b')];
  const [{ tree, branches }, other] = conversationsOf([...TWO_ROUNDS, [history, say('Done')]]);
  expect(other).toBeUndefined();
  expect([tree.messages.length, tree.nodes.length, tree.setups.length, branches.length]).toEqual([
    6, 6, 1, 1,
  ]);
  expect(tree.exchanges.map(({ previous }) => previous)).toEqual([undefined, 0, 1]);
});

test.each([
  ['different', 'a', 'b'],
  ['the same', 'a', 'a'],
])('two runs of one prompt at once stay apart, with %s replies', (_, first, second) => {
  const conversations = conversationsOf([
    [[Q], call(first)],
    [[Q], call(second)],
    [[Q, call(first), result(first)], say('One')],
    [[Q, call(second), result(second)], say('Two')],
  ]);
  expect(conversations.map((one) => [one.branches.length, historyOf(one).messages.at(-1)])).toEqual([
    [1, say('One')],
    [1, say('Two')],
  ]);
});

test('chats that share only examples, or a stock reply, stay apart', () => {
  const examples = [user('2+2'), say('4')];
  const conversations = conversationsOf([
    [[...examples, user('1+1')], say('OK')],
    [[...examples, user('3+3')], say('OK')],
    [[user('Other'), say('OK'), user('More')], say('Fine')],
  ]);
  expect(conversations).toHaveLength(3);
});

test('a retry follows its failed attempt on the same branch', () => {
  const [{ tree, branches }, other] = conversationsOf([[[Q], REFUSED], ...TWO_ROUNDS]);
  expect([other, branches.length]).toEqual([undefined, 1]);
  expect(tree.exchanges[0]).toMatchObject({ parent: 0, failure: REFUSED });
  expect(tree.exchanges[1].parent).toBe(0);
});

test('a refused request and its mended form are branches of one conversation', () => {
  const [conversation, other] = conversationsOf([
    [[Q, call('a'), result('x')], REFUSED],
    [[Q, call('a'), result('a')], say('Done')],
  ]);
  expect([other, conversation.branches.length, conversation.current]).toEqual([undefined, 2, 1]);
});

test('a moved cache marker makes twins, not a branch, and each request stays exact', () => {
  const marked = (id) => result(id, { cache_control: { type: 'ephemeral' } });
  const requests = [[Q], [Q, call('a'), marked('a')], [Q, call('a'), result('a'), call('b'), marked('b')]];
  const [conversation] = conversationsOf(requests.map((messages, i) => [messages, call('abc'[i])]));
  const { tree, branches } = conversation;
  expect(branches).toHaveLength(1);
  expect(tree.exchanges.map(({ parent }) => messagesTo(tree, parent))).toEqual(requests);
  expect(tree.nodes[historyOf(conversation).path[3]]).toMatchObject({ twinOf: 3, exchange: 1 });
});

test.each([
  ['trimmed', [Q, call('b'), result('b')]],
  ['trimmed past its call', [result('b')]],
  ['shortened', [Q, call('a'), result('a', { content: '[cleared]' }), call('b'), result('b')]],
])('a history that was %s is a branch, linked to the request before it', (_, rewritten) => {
  const [conversation, other] = conversationsOf([...TWO_ROUNDS, [rewritten, say('Done')]]);
  expect(other).toBeUndefined();
  expect(conversation.tree.exchanges[2].previous).toBe(1);
  expect(conversation.branches.map(({ name }) => name)).toEqual(['main', 'rewritten at request 3']);
  expect(historyOf(conversation).messages).toEqual([...rewritten, say('Done')]);
});

test('a history that starts again from its summary is the same conversation', () => {
  const summary =
    'The user asked to go, and the tool f was called once and said that all was well with it, so far.';
  const conversations = conversationsOf([
    TWO_ROUNDS[0],
    [[Q, call('a'), result('a'), user('Sum up')], say(`<summary>${summary}</summary>`)],
    [[user(`Earlier: ${summary}`)], say('Done')],
  ]);
  expect(conversations.map(({ tree }) => tree.exchanges.at(-1).previous)).toEqual([1]);
});

test('requests without responses join by their history', () => {
  const conversations = conversationsOf(TWO_ROUNDS.map(([messages]) => [messages]));
  expect(conversations.map(({ tree, branches }) => [tree.exchanges.length, branches.length])).toEqual([
    [2, 1],
  ]);
});
