import 'fake-indexeddb/auto';
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { appendMessage } from '@/lib/conversation/append';
import { newConversation, withBranch } from '@/lib/conversation/conversation';
import { BLANK_SETUP } from '@/lib/conversation/setup';
import { addMissing, everyConversation } from './backup';
import { openDatabase } from './database';
import { DAYS_IN_BIN, Library } from './library';

function grown(conversation, count) {
  let result = conversation;
  for (let n = 0; n < count; n++)
    result = appendMessage(result, { role: 'user', content: [2n ** 64n + BigInt(n)] });
  return result;
}

/** Node 20 has no Web Locks. A shared lock is granted at once, and an exclusive one after those before it. */
const held = new Set<any>();
const locks: any = {
  query: async () => ({ held: [...held] }),
  async request(name, options, work = options) {
    if (!options.mode) {
      await Promise.all([...held].filter((lock) => lock.name === name).map((lock) => lock.done));
      return work();
    }
    const lock = { name, mode: options.mode, done: work() };
    held.add(lock);
    await lock.done;
    held.delete(lock);
  },
};

/** A tab that does not watch hears nothing from the others until it has written something. */
function tab({ watching = false } = {}) {
  const library = new Library(locks);
  if (watching) library.watch(() => undefined);
  onTestFinished(() => library.close());
  return library;
}

async function twoTabs({ watching = false, messages = 1 } = {}) {
  const [a, b] = [tab(), tab({ watching })];
  const ofA = grown(newConversation('Shared'), messages);
  await a.save(ofA);
  return { a, b, id: ofA.id, ofA, ofB: await b.load(ofA.id) };
}

const listed = async (id) => (await tab().list()).find((summary) => summary.id === id);
const asking = (conversation, sse = '') => ({
  ...conversation,
  inFlight: { source: 'api', parent: 0, setup: BLANK_SETUP, sse },
});

function failWrites(error) {
  const { value: add } = Object.getOwnPropertyDescriptor(IDBObjectStore.prototype, 'add');
  return vi.spyOn(IDBObjectStore.prototype, 'put').mockImplementation(function (...row) {
    if (this.name !== 'heads') return add.apply(this, row);
    this.transaction.abort();
    throw error;
  });
}

afterEach(async () => {
  vi.restoreAllMocks();
  const database = await openDatabase();
  for (const store of database.objectStoreNames) await database.clear(store);
});

test('a save adds pages for just the new rows, and a load gives everything back', async () => {
  const { a, b, id, ofA } = await twoTabs({ messages: 450 });
  expect((await listed(id)).pages).toBe(3);
  const longer = grown(ofA, 1);
  await a.save(longer);
  a.release('');
  const renamed = { ...longer, title: 'Renamed' };
  expect(await a.save(renamed)).toEqual({ kind: 'saved', id });
  expect((await listed(id)).pages).toBe(4);
  expect(await b.load(id)).toEqual(renamed);
  expect(await tab().load(id)).toEqual(renamed);
});

test('a failed save says why, leaves the one before it whole, and is tried again', async () => {
  const { a, id, ofA } = await twoTabs();
  const put = failWrites(new DOMException('', 'QuotaExceededError'));
  const longer = grown(ofA, 300);
  expect(await a.save(longer)).toEqual({ kind: 'failed', reason: "This browser's storage is full." });
  expect([a.statusOf(id), await a.flush(), await a.load(id)]).toEqual(['failed', false, longer]);
  put.mockRestore();
  expect(await tab().load(id)).toEqual(ofA);
  expect([await a.flush(), a.statusOf(id), a.failure]).toEqual([true, 'saved', undefined]);
  expect(await tab().load(id)).toEqual(longer);
});

test('updates that overlap all apply', async () => {
  const { b, id } = await twoTabs();
  await Promise.all([1, 2, 3].map((count) => b.update(id, (latest) => grown(latest, count))));
  expect((await listed(id)).messages).toBe(7);
});

test('changes to different parts are joined', async () => {
  const { a, b, id, ofA, ofB } = await twoTabs();
  await a.save(grown(ofA, 2));
  expect(await b.save({ ...withBranch(ofB, { prompt: 'draft' }), title: 'Renamed' })).toEqual({
    kind: 'saved',
    id,
  });
  expect(await tab().load(id)).toEqual({
    ...withBranch(grown(ofA, 2), { prompt: 'draft' }),
    title: 'Renamed',
  });
});

test('changes that collide are both kept, and the watcher is given the copy', async () => {
  const { a, b, id, ofA, ofB } = await twoTabs();
  await a.save(grown(ofA, 1));
  const saving = b.save(grown(ofB, 5));
  const watcher = vi.fn();
  b.watch(watcher);
  const copy = await tab().load((await saving)['id']);
  expect(copy.tree).toEqual(grown(ofB, 5).tree);
  expect(watcher).toHaveBeenCalledWith({ id, latest: copy });
  expect(await tab().load(id)).toEqual(grown(ofA, 1));
});

test('a tree that has lost rows is never written over the one that has them', async () => {
  const { a, id, ofA } = await twoTabs();
  await a.save(grown(ofA, 3));
  expect((await a.save(appendMessage(ofA, 'another')))['id']).not.toBe(id);
  expect(await tab().load(id)).toEqual(grown(ofA, 3));
});

test('another tab learns of a deletion, and its changes stay in the bin until it is restored', async () => {
  const { a, b, id, ofB } = await twoTabs({ watching: true });
  await a.remove(id);
  await expect.poll(() => b.statusOf(id)).toBe('binned');
  expect(await b.save(withBranch(ofB, { prompt: 'draft' }))).toEqual({ kind: 'deleted' });
  expect(await b.update(id, () => expect.unreachable())).toEqual({ kind: 'deleted' });
  expect((await listed(id)).deletedAt).toBeDefined();
  b.release('');
  await a.restore(id);
  await expect.poll(() => b.statusOf(id)).toBe('saved');
  expect((await tab().load(id)).branches[0].prompt).toBe('draft');
});

test('the bin keeps a conversation for its days, and after that no tab brings it back', async () => {
  const { a, b, id, ofB } = await twoTabs();
  await a.remove(id);
  const deletedAt = Date.now();
  const now = vi.spyOn(Date, 'now').mockReturnValue(deletedAt + (DAYS_IN_BIN - 1) * 86_400_000);
  await a.emptyBin(DAYS_IN_BIN);
  expect(await listed(id)).toBeDefined();
  now.mockReturnValue(deletedAt + DAYS_IN_BIN * 86_400_000);
  await a.emptyBin(DAYS_IN_BIN);
  expect(await b.save(grown(ofB, 1))).toEqual({ kind: 'deleted' });
  expect([b.statusOf(id), b.unsaved, await b.load(id)]).toEqual(['erased', [], undefined]);
  await expect(a.restore(id)).rejects.toThrow('deleted for good');
  expect(await (await openDatabase()).count('pages')).toBe(0);
});

test("another tab's request stays in flight through a rename, and fails only once that tab has gone", async () => {
  const { a, b, id, ofA } = await twoTabs();
  await a.save(asking(ofA));
  await b.update(id, (latest) => ({ ...latest, title: 'Renamed' }));
  expect([a.isStreamingElsewhere(id), b.isStreamingElsewhere(id)]).toEqual([false, true]);
  await a.update(id, (latest) => asking(latest, 'more'));
  expect(await b.load(id)).toEqual({ ...asking(ofA, 'more'), title: 'Renamed' });

  a.close();
  await expect.poll(() => b.isStreamingElsewhere(id)).toBe(false);
  await b.flush();
  expect((await tab().load(id)).tree.exchanges).toMatchObject([
    { sse: 'more', failure: { type: 'stream_cut' } },
  ]);
});

test('a request whose tab has gone loads as a failed attempt, once', async () => {
  const { a, id, ofA } = await twoTabs();
  await a.save(asking(ofA));
  a.close();
  await expect.poll(() => held.size).toBe(0);
  const later = [tab(), tab()];
  for (const loaded of await Promise.all(later.map((library) => library.load(id))))
    expect(loaded.tree.exchanges).toHaveLength(1);
  await Promise.all(later.map((library) => library.flush()));
  expect(await tab().list()).toHaveLength(1);
});

test('a backup passes over the bin, names what is damaged, and adds only what is missing', async () => {
  const { a, ofA } = await twoTabs();
  const [binned, damaged] = ['Binned', 'Damaged'].map((title) => grown(newConversation(title), 1));
  await Promise.all([a.save(binned), a.save(damaged)]);
  await a.remove(binned.id);
  await (await openDatabase()).delete('pages', [damaged.id, 0]);
  const [all, report] = [[], vi.fn()];
  for await (const conversation of everyConversation(tab(), report)) all.push(conversation);
  expect(all).toEqual([ofA]);
  expect(report.mock.calls).toEqual([['"Damaged" was left out. Some of its records are missing.']]);

  const fromFile = [ofA, grown(ofA, 1), binned].map((conversation, n) => ({
    ...conversation,
    id: `read-${n}`,
  }));
  expect(await addMissing(a, fromFile)).toBe(2);
  expect(await listed('read-0')).toBeUndefined();
});
