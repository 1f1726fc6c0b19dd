import { describe, expect, test } from 'vitest';
import { appendExchange, appendMessage, settleInFlight } from './append';
import { fork, forkToRerun, forkWithMessages } from './branches';
import { branchOf, newConversation, withSetup } from './conversation';
import { forkWithEdit } from './edit';
import { historyOf } from './history';
import { BLANK_SETUP, requestBody, setupOfBody } from './setup';
import { editToolState, toolStateAt } from './tool-state';
import { exchangeAt, responseOf } from './tree';

const user = (content) => ({ role: 'user', content });
const response = { content: [{ type: 'text', text: 'Hello' }], stop_reason: 'end_turn' };

function threeMessages() {
  const asked = appendMessage(newConversation('Test'), user('Hi'), { changes: { a: 1 } });
  const answered = appendExchange(asked, 'api', BLANK_SETUP, { response });
  return appendMessage(answered, user('Bye'), { changes: { a: null, b: 2 } });
}

test('a fork leaves the first branch whole and shares its messages', () => {
  const original = threeMessages();
  const forked = appendMessage(fork(original, 2), user('Wait'));
  expect(historyOf(forked).messages.at(-1)).toEqual(user('Wait'));
  expect(historyOf({ ...forked, current: 0 }).messages).toEqual(historyOf(original).messages);
  expect(forked.tree.messages).toHaveLength(4);
});

test('an edit keeps the response and tool state of the messages after it', () => {
  const original = threeMessages();
  const edited = forkWithMessages(original, historyOf(original).messages.with(0, user('Hey')));
  const { messages, path } = historyOf(edited);
  expect(messages[0]).toEqual(user('Hey'));
  expect(responseOf(edited.tree, exchangeAt(edited.tree, path[1]))).toEqual(response);
  expect([toolStateAt(edited, 1), toolStateAt(edited)]).toEqual([{ a: 1 }, { b: 2 }]);
});

test("going back restores the tool state, without the user's later edits", () => {
  const edited = editToolState(threeMessages(), { c: 3 });
  expect(toolStateAt(edited)).toEqual({ b: 2, c: 3 });
  expect(toolStateAt(fork(edited, 2))).toEqual({ a: 1 });
});

const withSystem = (conversation, system) =>
  withSetup(conversation, (setup) => ({ ...setup, params: { ...setup.params, system } }));
const systems = ({ branches }) => branches.map(({ setup }) => setup.params.system);
const editAt = (index, keepsLater) => (conversation) =>
  forkWithEdit(conversation, { index, message: user('Hey'), keepsLater });

describe.each([
  ['a fork', (conversation) => forkToRerun(conversation, 2)],
  ['an edit', editAt(2, false)],
  ['an edit that keeps later messages', editAt(0, true)],
])('%s', (_, branch) => {
  test('takes the edited set-up, and leaves a branch that has run with the one that it ran with', () => {
    expect(systems(branch(withSystem(threeMessages(), 'A')))).toEqual([undefined, 'A']);
  });

  test('leaves a branch that has not run with its edits', () => {
    const first = withSystem(branch(threeMessages()), 'A');
    expect(systems(withSystem(forkToRerun(first, 2), 'B'))).toEqual([undefined, 'A', 'B']);
  });
});

test('a request that failed counts as having run', () => {
  const edited = withSystem(threeMessages(), 'A');
  const failed = appendExchange(edited, 'api', branchOf(edited).setup, { failure: { type: 'x' } });
  expect(systems(forkToRerun(withSystem(failed, 'B'), 1))).toEqual(['A', 'B']);
});

test('a failed attempt is recorded without a message, and shares its set-up', () => {
  const failed = appendExchange(threeMessages(), 'api', BLANK_SETUP, { response, failure: { type: 'x' } });
  expect(historyOf(failed).messages).toHaveLength(3);
  expect(failed.tree.exchanges[1]).toMatchObject({ response, previous: 0, setup: 0 });
});

test('a request that a closed tab left under way becomes a failed attempt', () => {
  const conversation = threeMessages();
  const inFlight = { source: 'api', parent: branchOf(conversation).head, setup: BLANK_SETUP, response };
  const settled = settleInFlight({ ...conversation, inFlight }, 'closed');
  expect(settled.inFlight).toBeUndefined();
  expect(settled.tree.exchanges[1]).toMatchObject({ response, failure: { type: 'stream_cut' } });
});

test.each([
  { tools: [{ name: 'a' }, null], stray: 1, messages: [user('Hi')], model: 'm' },
  { tools: null, messages: [] },
])('a body comes back exactly from its set-up, case %#', (body) => {
  expect(JSON.stringify(requestBody(setupOfBody(body), body.messages))).toBe(JSON.stringify(body));
});
