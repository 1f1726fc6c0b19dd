import { describe, expect, test } from 'vitest';
import { packLink, unpackLink } from '@/lib/formats/export/link';
import { toCurl } from '@/lib/formats/export/curl';
import { toPython } from '@/lib/formats/export/python';
import { toTypeScript } from '@/lib/formats/export/typescript';
import { toRequestLine } from '@/lib/formats/body';
import { libraryFile } from '@/lib/formats/library-file';
import { toLoopstepFile } from '@/lib/formats/loopstep';
import { open } from '@/lib/formats/test-support';
import { TestRunner } from '@/lib/loop/test-runner';
import { messageResponse, serve } from '@/lib/model/http';
import { allNotes } from './all-notes';
import { appendExchange, appendMessage } from './append';
import { fork, forkWithMessages } from './branches';
import { applyUpdate, TreeBuilder } from './builder';
import { ExchangeLog } from './builder/log';
import { newConversation, withBranch } from './conversation';
import { withDeleted } from './deleted-branches';
import { forkWithEdit } from './edit';
import { historyOf } from './history';
import { merge } from './merge';
import { pinsAt, placedNotes, withNote } from './notes';
import { search } from './search';
import { BLANK_SETUP } from './setup';

const user = (content) => ({ role: 'user', content });
const turn = (...content) => ({ role: 'assistant', content });
const text = (words) => ({ type: 'text', text: words });
const call = (id) => ({ type: 'tool_use', id, name: 'f', input: {} });
const result = (id, content = 'ok') => ({ type: 'tool_result', tool_use_id: id, content });

const holding = (...messages) =>
  messages.reduce((c, message) => appendMessage(c, message), newConversation(''));
const noted = (c, id, place) => withNote(c, id, { text: `About ${id}`, pins: pinsAt(c, place) });
const places = (c) => Object.fromEntries(placedNotes(c).map(({ id, place }) => [id, place]));
const failing = (c) =>
  appendExchange(c, 'api', BLANK_SETUP, { failure: { type: 'api_error', message: 'No.' } });

const AGAIN = user('Again');
const PLAIN = holding(user('Go'), turn(text('A')), AGAIN, turn(text('B')), AGAIN, turn(text('C'), call('a')));
const NOTED = noted(noted(PLAIN, 'again', { message: 4 }), 'request', { message: 5 });
const WHERE = { again: { message: 4, block: 0 }, request: { message: 5 } };

describe('a note stays with its block', () => {
  test('on a fork after it, and not on an equal message of a fork before it', () => {
    expect(places(fork(NOTED, 6))).toEqual(WHERE);
    expect(places(appendMessage(fork(NOTED, 4), AGAIN))).toEqual({});
  });

  test.each([0, 2, 4, 5])('through an edit of messages.%i', (index) => {
    const message = index === 5 ? turn(text('D')) : user('Other');
    expect(places(forkWithEdit(NOTED, { index, message, keepsLater: true }))).toEqual(WHERE);
    const cut = forkWithEdit(NOTED, { index, message, keepsLater: false });
    expect(Object.keys(places(cut))).toEqual(Object.keys(WHERE).slice(0, Math.max(index - 3, 0)));
  });

  test('through a repair that moves it, and stays behind where it is removed', () => {
    const broken = holding(user('Go'), turn(call('a')), user([text('Hm'), result('x')]), user([result('a')]));
    const before = noted(noted(broken, 'orphan', { message: 2, block: 1 }), 'late', { message: 3, block: 0 });
    const kept = historyOf(before).messages.slice(0, 2);
    const repaired = forkWithMessages(before, [...kept, user([result('a'), text('Hm')])]);
    expect(allNotes(repaired)).toMatchObject([
      { id: 'late', branch: 1, place: { message: 2, block: 0 } },
      { id: 'orphan', branch: 0, place: { message: 2, block: 1 } },
    ]);
  });

  test("in every chapter of a trimmed history, and on a fork of one, though the client strips a turn's thinking", () => {
    const thinking = { type: 'thinking', thinking: 'Hm', signature: 's' };
    const round = (id) => [turn(call(id)), user([result(id)])];
    const log = new ExchangeLog();
    const ids = ['a', 'b', 'c', 'd', 'e'];
    let trimmed;
    for (const [index, id] of ids.entries()) {
      const messages = [user('Go'), ...ids.slice(0, index).slice(-2).flatMap(round)];
      const logged = { request: { model: 'm', messages }, response: { content: [thinking, call(id)] } };
      const { builder } = log.add(structuredClone(logged), () => new TreeBuilder('log'));
      trimmed = applyUpdate(trimmed, builder.takeUpdate());
    }
    const chapters = [...trimmed.branches.keys()];
    expect(chapters.length).toBeGreaterThan(2);
    const last = { ...trimmed, current: chapters.at(-1) };
    const [c] = historyOf(last).pairing.callsWithId('c');
    const withIt = noted(last, 'c', { message: c.owner.index, block: c.index });
    const blockOf = (conversation) => {
      const [{ branch, place }] = allNotes(conversation);
      return historyOf({ ...conversation, current: branch }).messages[place.message].content[place.block];
    };
    for (const current of chapters) {
      const chapter = { ...withIt, current };
      expect(placedNotes(chapter)).toHaveLength(1);
      expect(blockOf(chapter)).toEqual(call('c'));
      const { path, pairing } = historyOf(chapter);
      expect(placedNotes(fork(chapter, path.length))).toHaveLength(pairing.callsWithId('c').length);
    }
  });
});

test('files, links and the library keep notes, but for those of a deleted branch', async () => {
  const other = noted(failing(appendMessage(fork(PLAIN, 2), user('Other'))), 'failed', {
    message: 2,
    attempt: 0,
  });
  const both = noted(noted(other, 'kept', { message: 2 }), 'shared', { message: 1, block: 0 });
  const all = noted({ ...both, current: 0 }, 'gone', { message: 4 });
  const cut = withDeleted(all, 0, true);
  expect(allNotes(withDeleted(cut, 0, false))).toHaveLength(4);
  const link = await unpackLink(await packLink(cut));
  for (const file of [toLoopstepFile(cut), await link.text(), await (await libraryFile([cut])).text()]) {
    expect(file).not.toContain('About gone');
    expect(places((await open(file)).conversations[0])).toEqual(places(both));
  }
  const stray = withNote(PLAIN, 'stray', { text: '', pins: [{ node: 99 }] });
  await expect(open(toLoopstepFile(stray))).rejects.toThrow('conversation.notes.stray');
});

test('no request holds a note', async () => {
  const bodies = [];
  const fetch = serve((body) => {
    bodies.push(body);
    return messageResponse(body, { stop_reason: 'end_turn', content: [text('Done')] });
  });
  const silent = appendMessage(PLAIN, user([result('a')]));
  const withNotes = noted({ ...silent, notes: NOTED.notes }, 'result', { message: 6, block: 0 });
  for (const conversation of [silent, withNotes])
    await new TestRunner(conversation, () => ({ kind: 'api', fetch })).run();
  expect(bodies).toHaveLength(2);
  expect(bodies[1]).toEqual(bodies[0]);
  for (const write of [toRequestLine, toCurl, toPython, toTypeScript])
    expect(write(withNotes)).toBe(write(silent));
});

test("search finds a note as it is shown, in a sub-agent's branch too", () => {
  const agent = appendMessage(withBranch(fork(PLAIN, 0), { startedBy: 'a' }), user('Look'));
  const withIt = withNote(agent, 'n', { text: 'A **wrong** turn', pins: pinsAt(agent, { message: 0 }) });
  expect([...search({ ...withIt, current: 0 }, 'wrong turn', {})].flat()).toMatchObject([
    { label: 'note', branch: 1, place: { message: 0, block: 0 } },
  ]);
});

test("two tabs' notes are joined, unless both changed the same one", () => {
  const ours = withNote(noted(NOTED, 'ours', { message: 0 }), 'request');
  const theirs = appendMessage(noted(NOTED, 'theirs', { message: 0 }), user('More'));
  expect(Object.keys(merge(NOTED, ours, theirs).notes).sort()).toEqual(['again', 'ours', 'theirs']);
  const reworded = (words) => withNote(NOTED, 'again', { ...NOTED.notes.again, text: words });
  expect(merge(NOTED, reworded('One'), reworded('Two'))).toBeUndefined();
  expect(merge(NOTED, reworded('One'), withNote(NOTED, 'again'))).toBeUndefined();
});
