import 'fake-indexeddb/auto';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { appendMessage } from '@/lib/conversation/append';
import { fork } from '@/lib/conversation/branches';
import { branchOf, withBranch, withSetup } from '@/lib/conversation/conversation';
import { exchangeAt, messagesTo, pathTo } from '@/lib/conversation/tree';
import { Library } from '@/lib/storage/library';
import { CaptureKeeper } from './keeper';
import { toolTimeBefore, totalToolTime } from './tool-time';

const user = (content) => ({ role: 'user', content });
const historyOn = ({ tree, branches }, branch) => messagesTo(tree, branches[branch].head);

function openLibrary() {
  const library = new Library();
  onTestFinished(() => library.close());
  return library;
}

/** A program whose first turn has been saved, and what the database then holds of its conversation. */
async function attached({ deference = {}, first = undefined as object | undefined } = {}) {
  const library = openLibrary();
  const onDiverted = vi.fn();
  const keeper = new CaptureKeeper(library, { deference: () => deference, onDiverted, onChange: () => {} });
  const history: any[] = [];
  let lastId = 0;
  const send = (messages, outcome) => {
    const id = ++lastId;
    const capture = {
      id,
      request: { model: 'm', messages },
      betas: [],
      startedAt: id,
      source: 'api' as const,
      outcome: { ...outcome, startedAt: id },
    };
    keeper.add(capture);
    return capture;
  };
  const turn = () => {
    history.push(user(`Question ${lastId}`));
    const reply = { role: 'assistant', content: [{ type: 'text', text: `Answer ${lastId}` }] };
    const capture = send([...history], { response: { ...reply, id: `msg_${lastId + 1}` } });
    history.push(reply);
    return capture;
  };
  if (first) send([user('Hello')], first);
  else turn();
  const { id } = (await keeper.save()).begun!;
  const stored = async () => (await openLibrary().load(id))!;
  return { library, keeper, history, send, turn, id, stored, onDiverted };
}

test('what the user has set on the conversation outlasts the next request', async () => {
  const { library, keeper, history, turn, id, stored } = await attached();
  const set = { title: 'Mine', breakpoints: [{ id: 'b' }] as any };
  await library.update(id, (saved) => {
    const edited = withSetup(saved, (setup) => ({ ...setup, params: { model: 'mine' } }));
    return { ...withBranch(edited, { name: 'renamed', prompt: 'Half a' }), ...set };
  });
  turn();
  expect(await keeper.save()).toEqual({ isSaved: true });
  const saved = await stored();
  expect(saved).toMatchObject({
    ...set,
    branches: [{ name: 'renamed', prompt: 'Half a', setup: { params: { model: 'mine' } } }],
  });
  expect(historyOn(saved, 0)).toEqual(history);
});

test("the program's rows go after the user's, whose branch stays open", async () => {
  const { library, keeper, history, turn, id, stored } = await attached();
  await library.update(id, (saved) => appendMessage(fork(saved, 0), user('Mine')));
  turn();
  turn();
  await keeper.save();
  const saved = await stored();
  expect([historyOn(saved, 0), historyOn(saved, 1), saved.current]).toEqual([history, [user('Mine')], 1]);
  const { head } = saved.branches[0]!;
  expect(exchangeAt(saved.tree, head)).toMatchObject({ reply: head, previous: 1, response: { id: 'msg_3' } });
});

test.each([
  ['has gone on from its last message', (saved) => appendMessage(saved, user('Mine')), {}],
  ['is running it', (saved) => saved, { isRunning: true }],
])('where the user %s, the program gets one new branch', async (_, change, deference) => {
  const { library, keeper, history, turn, id, stored, onDiverted } = await attached({ deference });
  await library.update(id, change);
  const theirs = branchOf(await stored());
  for (let requests = 0; requests < 2; requests++) {
    turn();
    await keeper.save();
  }
  const saved = await stored();
  expect([branchOf(saved), historyOn(saved, 1), saved.branches.length]).toEqual([theirs, history, 2]);
  expect(onDiverted).toHaveBeenCalledOnce();
});

test('a failed save is reported, and the capture that then comes again is kept once', async () => {
  const { keeper, history, turn, stored } = await attached();
  const full = vi.spyOn(IDBObjectStore.prototype, 'put').mockImplementation(() => {
    throw new DOMException('Full', 'QuotaExceededError');
  });
  const capture = turn();
  const { isSaved } = await keeper.save();
  full.mockRestore();
  expect([isSaved, keeper.add(capture), await keeper.save()]).toEqual([false, false, { isSaved: true }]);
  const saved = await stored();
  expect([historyOn(saved, 0), saved.tree.exchanges.length]).toEqual([history, 2]);
});

test('a deleted conversation stays deleted, and catches up if it is restored', async () => {
  const { library, keeper, history, turn, id, stored } = await attached();
  await library.remove(id);
  turn();
  expect(await keeper.save()).toEqual({ isSaved: true });
  expect([library.statusOf(id), keeper.conversations, keeper.withheld]).toEqual(['binned', [], 1]);
  await library.restore(id);
  await expect.poll(async () => historyOn(await stored(), 0)).toEqual(history);
});

test.each([
  ['stays deleted', false],
  ['does not swallow a loop that is like it', true],
])('after a reload, a deleted conversation %s', async (title, hasTwin) => {
  const first = { response: { role: 'assistant', content: [{ type: 'text', text: title }] } };
  const { library, id, stored } = await attached({ first });
  if (hasTwin) await attached({ first });
  await library.remove(id);

  const reloaded = openLibrary();
  const keeper = new CaptureKeeper(reloaded, { deference: () => ({}), onDiverted() {}, onChange() {} });
  const messages = [user('Hello'), { role: 'assistant', content: title }, user('Go on')];
  keeper.add({ id: 2, startedAt: 2, request: { messages }, betas: [], source: 'api', outcome: first });
  const { begun } = await keeper.save();
  expect([begun, keeper.conversations.length, keeper.withheld]).toEqual([
    undefined,
    hasTwin ? 1 : 0,
    hasTwin ? 0 : 1,
  ]);
  await reloaded.restore(id);
  await expect.poll(async () => (await stored()).tree.exchanges.length).toBe(hasTwin ? 1 : 2);
});

test('a new run does not vanish into the deleted attempt that it resembles', async () => {
  const refused = { failure: { type: 'invalid_request_error', message: 'No.' } };
  const { library, keeper, send, id } = await attached({ first: refused });
  await library.remove(id);
  send([user('Hello')], refused);
  send([user('Hello')], { response: { content: [] } });
  expect((await keeper.save()).begun?.tree.exchanges).toHaveLength(2);
});

describe('a reload in mid-loop', () => {
  const call = (id) => ({ role: 'assistant', content: [{ type: 'tool_use', id, name: 'look', input: {} }] });
  const result = (id) => user([{ type: 'tool_result', tool_use_id: id, content: 'Seen' }]);
  const overloaded = { failure: { type: 'overloaded_error', message: 'Busy.' } };
  let clock = 0;
  /** Each takes 100 ms, and begins 900 ms after the one before it. */
  const capture = (messages, outcome, retries?) => {
    const startedAt = (clock += 1000);
    return {
      id: startedAt,
      startedAt,
      retries,
      request: { model: 'm', messages },
      betas: [],
      source: 'api',
      outcome: { ...outcome, startedAt, durationMs: 100 },
    };
  };
  /** A page that is loaded afresh, and receives these one at a time. */
  async function visit(...captures) {
    const keeper = new CaptureKeeper(openLibrary(), {
      deference: () => ({}),
      onDiverted() {},
      onChange() {},
    });
    await keeper.recall(captures);
    for (const one of captures) if (keeper.add(one)) await keeper.save();
    return keeper.conversations.map(({ id }) => id);
  }
  const load = async (id) => (await openLibrary().load(id))!;

  test('carries on in the same conversation and branch, though renamed and respelt', async () => {
    const [id] = await visit(capture([user('Look')], { response: call('a1') }));
    await openLibrary().update(id!, (saved) => ({ ...saved, title: 'Mine' }));
    const respelt = { role: 'assistant', content: [{ ...call('a1').content[0], cache_control: null }] };
    const second = [user('Look'), respelt, result('a1')];
    const third = [user('Look'), call('a1'), result('a1'), call('a2'), result('a2')];
    const later = [
      capture(second, overloaded),
      capture(second, { response: call('a2') }, 1),
      capture(third, { response: call('a3') }),
    ];
    expect(await visit(later[0])).toEqual([id]);
    expect(await visit(later[1], later[2])).toEqual([id]);

    const saved = await load(id);
    const { tree } = saved;
    expect([saved.branches.length, historyOn(saved, 0)]).toEqual([1, [...third, call('a3')]]);
    expect(tree.exchanges.map(({ previous }) => previous)).toEqual([undefined, 0, 0, 2]);
    expect(messagesTo(tree, tree.exchanges[2]!.parent)).toEqual(second);
    const path = pathTo(tree, saved.branches[0]!.head);
    expect(path.map((node) => tree.nodes[node]!.exchange).filter((one) => one !== undefined)).toEqual([
      0, 2, 3,
    ]);
    expect(tree.exchanges.map((one) => toolTimeBefore(tree, one))).toEqual([undefined, 900, 900, 900]);
    expect(totalToolTime(tree)).toBe(1800);
  });

  test('keeps like loops apart, and a new run apart from both', async () => {
    const begin = () => capture([user('Twice')], { response: call('b1') });
    const goOn = () => capture([user('Twice'), call('b1'), result('b1')], { response: call('b2') });
    const ids = await visit(begin(), begin());
    const [one, other] = [await visit(goOn()), await visit(goOn())];
    expect(new Set([...one, ...other])).toEqual(new Set(ids));
    expect(ids).not.toContain((await visit(begin()))[0]);
  });

  test('joins a retry of the first request, and a history that has been trimmed', async () => {
    const ids = await visit(capture([user('Retry')], overloaded));
    expect(await visit(capture([user('Retry')], { response: call('c1') }, 1))).toEqual(ids);
    expect(
      await visit(capture([user('In short'), call('c1'), result('c1')], { response: call('c2') })),
    ).toEqual(ids);
    expect((await load(ids[0])).tree.exchanges.map(({ previous }) => previous)).toEqual([
      undefined,
      undefined,
      1,
    ]);
  });

  test('leaves the user the branch on which they went on', async () => {
    const [id] = await visit(capture([user('Divert')], { response: call('d1') }));
    await openLibrary().update(id!, (saved) => appendMessage(saved, user('Mine')));
    await visit(capture([user('Divert'), call('d1'), result('d1')], { response: call('d2') }));
    const saved = await load(id);
    expect([saved.current, historyOn(saved, 0).at(-1), historyOn(saved, 1).at(-1)]).toEqual([
      0,
      user('Mine'),
      call('d2'),
    ]);
  });

  test('saves once a capture that was saved but not yet acknowledged', async () => {
    const first = capture([user('Again')], { response: call('e1') });
    const [id] = await visit(first);
    expect(
      await visit(first, capture([user('Again'), call('e1'), result('e1')], { response: call('e2') })),
    ).toEqual([id]);
    expect((await load(id)).tree.exchanges).toHaveLength(2);
  });

  test('and so does a tab that takes over for a second time', async () => {
    const [own, other] = ['Own', 'Other'].map((text) => capture([user(text)], { response: call(text) }));
    const keeper = new CaptureKeeper(openLibrary(), {
      deference: () => ({}),
      onDiverted() {},
      onChange() {},
    });
    await keeper.recall([own]);
    expect(keeper.add(own)).toBe(true);
    await visit(other);
    await keeper.recall([other]);
    expect(keeper.add(other)).toBe(false);
  });
});
