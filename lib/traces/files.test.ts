import { expect, test } from 'vitest';
import { groupFiles, groupRuns, namesOf } from './files';

const filesOf = (texts) => Object.entries(texts).map(([name, text]) => ({ name, start: async () => text }));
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
