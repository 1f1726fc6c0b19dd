import { expect, test } from 'vitest';
import { appendExchange, appendMessage } from './append';
import { fork } from './branches';
import { applyUpdate, TreeBuilder } from './builder';
import { ExchangeLog } from './builder/log';
import { branchOf } from './conversation';
import { historyOf, historyTo } from './history';
import { runOf } from './run';
import { storiesIn } from './story';
import { storyHistoryOf } from './story-history';
import { totalsOf } from './totals';

const GO = { role: 'user', content: 'Go' };
const call = (n) => ({
  role: 'assistant',
  content: [{ type: 'tool_use', id: `t${n}`, name: 'f', input: {} }],
});
const result = (n, content = 'ok') => ({
  role: 'user',
  content: [{ type: 'tool_result', tool_use_id: `t${n}`, content }],
});
const rounds = (...numbers) => numbers.flatMap((n) => [call(n), result(n)]);
/** $3 in and $15 out. */
const response = (n) => ({
  ...call(n),
  model: 'claude-sonnet-4-6',
  usage: { input_tokens: 1_000_000, output_tokens: 1_000_000 },
});
const REFUSED = { type: 'invalid_request_error', message: 'No.', status: 400 };

function logOf(exchanges) {
  const [log, builder] = [new ExchangeLog(), new TreeBuilder('log')];
  for (const [messages, answer] of exchanges) {
    const outcome = answer === REFUSED ? { failure: answer } : { response: response(answer) };
    log.add(structuredClone({ request: { messages }, ...outcome }), () => builder);
  }
  return applyUpdate(undefined, builder.takeUpdate());
}

const OPENING = [
  [[GO], 1],
  [[GO, ...rounds(1)], 2],
  [[GO, ...rounds(1, 2)], 3],
];
const TRIMMED = [
  ...OPENING,
  [[GO, ...rounds(2, 3)], 4],
  [[GO, result(3), ...rounds(4)], REFUSED],
  [[GO, ...rounds(4)], 5],
  [[GO, ...rounds(4, 5)], 6],
];

test('a trimmed log is one run and one story, from whichever branch', () => {
  const conversation = logOf(TRIMMED);
  expect(storiesIn(conversation)).toMatchObject([{ name: 'main', chapters: [0, 1, 2, 3], end: 3 }]);
  const run = runOf(conversation);
  expect(runOf(conversation, 0)).toBe(run);
  expect(run.requests.filter(({ rewrite }) => rewrite).map(({ id }) => id)).toEqual([3, 4, 5]);
  expect(totalsOf(run)).toMatchObject({ requests: 7, failedRequests: 1, iterations: 6, dollars: 108 });
});

test.each([0, 1, 2, 3])(
  'from chapter %i, the story has each message once and in a place that holds it',
  (current) => {
    const conversation = { ...logOf(TRIMMED), current };
    const { messages, events, placeOf, indexOf } = storyHistoryOf(conversation);
    expect(messages).toEqual([GO, ...rounds(1, 2, 3, 4, 5), call(6)]);
    expect(events.map(({ kind, exchange, after }) => [kind, exchange, after])).toEqual([
      ['rewrite', 3, 6],
      ['rewrite', 4, 8],
      ['attempt', 4, 8],
      ['rewrite', 5, 8],
    ]);
    messages.forEach((shown, index) => {
      const { branch, message } = placeOf(index);
      expect(historyTo(conversation.tree, conversation.branches[branch].head).messages[message]).toBe(shown);
    });
    historyOf(conversation).messages.forEach((_, message) => {
      expect(placeOf(indexOf(message))).toMatchObject({ branch: current, message });
    });
  },
);

test('a summary and a cleared result show as the current chapter has them', () => {
  const summary = { role: 'user', content: 'So far, so good' };
  const conversation = logOf([...OPENING, [[summary, call(2), result(2, 'Cleared'), ...rounds(3)], 4]]);
  const ending = [...rounds(3), call(4)];
  expect(storyHistoryOf(conversation).messages).toEqual([
    GO,
    ...rounds(1),
    summary,
    call(2),
    result(2, 'Cleared'),
    ...ending,
  ]);
  expect(storyHistoryOf({ ...conversation, current: 0 }).messages).toEqual([GO, ...rounds(1, 2), ...ending]);
});

test('a trim that was refused and given up is a mark in the story, and not its end', () => {
  const conversation = logOf([
    ...OPENING,
    [[GO, result(2), ...rounds(3)], REFUSED],
    [[GO, ...rounds(1, 2, 3)], 4],
  ]);
  expect(storiesIn(conversation)).toMatchObject([{ chapters: [0, 1], end: 0 }]);
  const { messages, events } = storyHistoryOf({ ...conversation, current: 1 });
  expect(messages).toEqual([GO, ...rounds(1, 2, 3), call(4)]);
  expect(events).toMatchObject([
    { kind: 'rewrite', exchange: 3, after: 6 },
    { kind: 'attempt', exchange: 3, after: 6, place: { branch: 1, message: 3 } },
  ]);
});

test('a rewind is a branch of its own, in the same run', () => {
  const conversation = logOf([...OPENING, [[GO, call(1), result(1, 'other')], 9]]);
  expect(storiesIn(conversation)).toHaveLength(2);
  expect(runOf(conversation).requests.map(({ isRewind }) => isRewind)).toEqual([false, false, false, true]);
});

test("the user's branch is another run, which shares what came before it", () => {
  const forked = appendMessage(fork({ ...logOf(TRIMMED), current: 1 }, 6), result(4, 'mine'));
  const ran = appendExchange(forked, 'api', branchOf(forked).setup, { response: response(9) });
  expect(runOf(ran).requests.map(({ id }) => id)).toEqual([0, 1, 2, 3, 7]);
  expect(totalsOf(runOf(ran, 0)).requests).toBe(7);
  expect(storiesIn(ran).map(({ end }) => end)).toEqual([3, 4]);
});

test.each([
  ['after its call, without times', [], [0, 2, 3, 1]],
  ['by time', [10, 25, 20, 30], [0, 2, 1, 3]],
])("a sub-agent's requests are in the run, %s", (_, times, order) => {
  const builder = new TreeBuilder('transcript');
  const setup = builder.addSetup({});
  for (const [first, startedBy] of [[0], [2, 't0']]) {
    let head = builder.addHistory([GO]);
    for (const n of [first, first + 1]) {
      const exchange = {
        source: 'recording',
        parent: head,
        setup,
        response: response(n),
        startedAt: times[n],
      };
      head = builder.addHistory(
        [result(n)],
        builder.addExchange(exchange, { message: builder.addMessage(call(n)) }).end,
      );
    }
    builder.addBranch({ name: startedBy ? 'Helper' : 'main', head, setup, startedBy });
  }
  const run = runOf(applyUpdate(undefined, builder.takeUpdate()));
  expect(run.requests.map(({ id }) => id)).toEqual(order);
  expect(run.subAgents).toEqual([{ branch: 1, name: 'Helper', startedBy: 't0', startedIn: 0 }]);
  expect(totalsOf(run).dollars).toBe(72);
});
