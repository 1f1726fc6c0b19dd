import { expect, test } from 'vitest';
import { changesBetween } from './history-diff';
import { rewritesIn } from './rewrites';
import { EMPTY_TREE, type Tree } from './tree';

const say = (role: string, content: string) => ({ role, content });
const prompt = say('user', 'Go');
const round = (id: string, content = 'Done') => [
  { role: 'assistant', content: [{ type: 'tool_use', id, name: 'read', input: {} }] },
  { role: 'user', content: [{ type: 'tool_result', tool_use_id: id, content }] },
];

/** Two requests. The second sends the first message again as `resent`, on nodes of its own. */
function logResending(resent: Tree['messages'][number]): Tree {
  return {
    ...EMPTY_TREE,
    messages: [prompt, say('assistant', 'Yes'), resent],
    nodes: [
      { parent: null, message: 0 },
      { parent: 0, message: 1 },
      { parent: null, message: 2 },
      { parent: 2, message: 1 },
    ],
    exchanges: [
      { source: 'recording', setup: 0, parent: 0, reply: 1 },
      { source: 'recording', setup: 0, parent: 3, previous: 0 },
    ],
  };
}

test('other words are a rewrite, and another spelling is not', () => {
  expect(rewritesIn(logResending(say('user', 'Stop')))).toEqual([{ exchange: 1, before: 1, after: 3 }]);
  const respelt = {
    role: 'user',
    content: [{ type: 'text', text: 'Go', cache_control: { type: 'ephemeral' } }],
  };
  expect(rewritesIn(logResending(respelt))).toEqual([]);
});

test('trimmed and cleared messages are changes, and new ones at the end are not', () => {
  const before = [prompt, ...round('a'), ...round('b')];
  expect(changesBetween(before, [prompt, ...round('b', 'Cleared'), ...round('c')])).toEqual([
    { before: 1 },
    { before: 2 },
    { before: 4, after: 2 },
  ]);
});

test('a message put in the place of another is one change', () => {
  expect(changesBetween([prompt, ...round('a')], [say('user', 'Stop'), ...round('a')])).toEqual([
    { before: 0, after: 0 },
  ]);
});

test('a long history compacted to a summary is all removed', () => {
  const before = Array.from({ length: 5000 }, (_, n) => round(`call_${n}`)).flat();
  const changes = changesBetween(before, [say('user', 'Summary')]);
  expect(changes).toHaveLength(10_001);
  expect(changes.at(-1)).toEqual({ after: 0 });
});
