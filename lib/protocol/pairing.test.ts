import { expect, test } from 'vitest';
import { Pairing } from './pairing';

const user = (...content) => ({ role: 'user', content });
const assistant = (...content) => ({ role: 'assistant', content });
const call = (id, type = 'tool_use') => ({ type, id, name: 't', input: {} });
const result = (id, fields) => ({ type: 'tool_result', tool_use_id: id, ...fields });
const ids = (calls) => calls.map(({ id }) => id);

test('pairs by id, across messages and in any order', () => {
  const pairing = new Pairing([
    assistant(call('a'), call('b'), call('s', 'server_tool_use')),
    user(result('b'), result('a'), result('x')),
    assistant({ type: 'newer_tool_result', tool_use_id: 's' }),
  ]);
  const results = pairing.entries.flatMap((entry) => entry.results);
  expect(results.map(({ side, call }) => [side, call?.index])).toEqual([
    ['client', 1],
    ['client', 0],
    ['client', undefined],
    ['server', 2],
  ]);
});

test('a reused id belongs to the nearest call before it', () => {
  const pairing = new Pairing([assistant(call('a')), user(result('a')), assistant(call('a'))]);
  expect(pairing.callsWithId('a').map((made) => pairing.resultsOf(made).length)).toEqual([1, 0]);
});

test('open calls span a turn of several messages', () => {
  const messages = [
    assistant(call('a')),
    assistant(call('b'), call('c')),
    user(result('a')),
    user(result('c')),
  ];
  expect(ids(new Pairing(messages).openCalls())).toEqual(['b']);
});

test('a call runs until a result that is not running', () => {
  const running = { status: 'running' };
  const messages = [assistant(call('a'), call('b')), user(result('a', running), result('b', running))];
  expect(ids(new Pairing([...messages, assistant(), user(result('a'))]).runningCalls())).toEqual(['b']);
});

test("branches share their prefix and do not see each other's results", () => {
  const shared = [assistant(call('a'))];
  const answered = new Pairing([...shared, user(result('a'))]);
  const interrupted = new Pairing([...shared, user()], answered);
  expect(interrupted.entries[0]).toBe(answered.entries[0]);
  expect([ids(answered.openCalls()), ids(interrupted.openCalls())]).toEqual([[], ['a']]);
});

test('messages of any shape are taken', () => {
  expect(new Pairing([null, 3, { content: [null, { type: 'tool_use', id: 7 }] }]).entries).toHaveLength(3);
});
