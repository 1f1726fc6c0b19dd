import { expect, test } from 'vitest';
import { groupFiles, groupRuns, namesOf } from './files';

const filesOf = (texts) =>
  Object.entries(texts).map(([name, text]) => ({ name, start: async (bytes) => text.slice(0, bytes) }));
const id = (digit) => `${digit.repeat(8)}-0000-0000-0000-000000000000`;
const opening = (session, first) => `{"sessionId":"${session}","uuid":"${first}"}\n{"id":"msg_${first}"}`;

test('a session has its sub-agents and the sessions that resumed it, with theirs', async () => {
  const [a, b, c, d] = ['a', 'b', 'c', 'd'].map(id);
  const groups = await groupFiles(
    filesOf({
      [`p/${b}/subagents/agent-1.jsonl`]: '',
      [`p/${a}.jsonl`]: opening(a, 'one'),
      [`p/${b}.jsonl`]: opening(b, 'one'),
      [`p/${c}.jsonl`]: opening(c, 'two'),
      [`p/${d}.jsonl`]: opening(c, 'three'),
      'p/renamed.jsonl': opening('moved', 'five'),
      'p/agent-3.jsonl': opening('moved', 'six'),
      'p/agent-2.jsonl': opening('absent', 'four'),
    }),
  );
  expect(groups.map(namesOf)).toEqual([
    [`p/${a}.jsonl`, `p/${b}/subagents/agent-1.jsonl`, `p/${b}.jsonl`],
    [`p/${c}.jsonl`, `p/${d}.jsonl`],
    ['p/renamed.jsonl', 'p/agent-3.jsonl'],
    ['p/agent-2.jsonl'],
  ]);
});

test('a session that repeats a later part of another belongs to it, however far in that lies', async () => {
  const [a, b, c, d] = ['a', 'b', 'c', 'd'].map(id);
  const compaction = (session, uuid) =>
    `{"logicalParentUuid":"x","sessionId":"${session}","uuid":"${uuid}"}\n`;
  const groups = await groupFiles(
    filesOf({
      [`${a}.jsonl`]: compaction(a, 'late'),
      [`${b}.jsonl`]: compaction(b, 'late'),
      [`${c}.jsonl`]: `${opening(c, 'one')}\n${' '.repeat(1e7)}${compaction(c, 'late')}`,
      [`${d}.jsonl`]: compaction(d, 'elsewhere'),
    }),
  );
  expect(groups.map(namesOf)).toEqual([[`${c}.jsonl`, `${a}.jsonl`, `${b}.jsonl`], [`${d}.jsonl`]]);
});

test('a long first prompt does not hide that a session was resumed', async () => {
  const long = (session) => [
    `${session}.jsonl`,
    `{"message":"${'x'.repeat(1e5)}",${opening(session, 'one').slice(1)}`,
  ];
  expect(await groupFiles(filesOf(Object.fromEntries(['a', 'b'].map(id).map(long))))).toHaveLength(1);
});

test('two sessions that name each other are one group', async () => {
  const [a, b] = ['a', 'b'].map(id);
  const files = filesOf({ [`${a}.jsonl`]: opening(b, 'one'), [`${b}.jsonl`]: opening(a, 'two') });
  expect(await groupFiles(files)).toHaveLength(1);
});

test('the requests of a folder are one log', async () => {
  const names = ['a/1-req.json', 'a/1-res.sse', 'a/2-req.json', 'a/other.json', 'b/1-req.json'];
  const groups = await groupRuns(filesOf(Object.fromEntries(names.map((name) => [name, '']))));
  expect(groups.map(namesOf)).toEqual([names.slice(0, 3), ['a/other.json'], ['b/1-req.json']]);
});
