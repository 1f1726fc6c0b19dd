import { expect, test } from 'vitest';
import { cacheMissOf } from '@/lib/conversation/cache-miss';
import { cyclesIn } from '@/lib/conversation/cycles';
import { historyTo } from '@/lib/conversation/history';
import { rewritesIn } from '@/lib/conversation/rewrites';
import longRun from './long-run';

const { tree, branches, imported } = longRun('A long run');
const { pairing } = historyTo(tree, branches[0].head);

test('it says that it is made up', () => {
  expect(imported.notes.join()).toContain('made up');
});

test('it holds an expired cache, a circle, a retry and a compaction', () => {
  expect(tree.exchanges.flatMap((exchange) => cacheMissOf(tree, exchange)?.reason ?? [])).toEqual([
    'expired',
    'changed',
  ]);
  expect(cyclesIn(pairing).map(({ lap }) => lap.map(({ name }) => name))).toEqual([
    ['run_tests', 'edit_file'],
  ]);
  expect(tree.exchanges.flatMap(({ failure }) => failure?.status ?? [])).toEqual([529]);
  expect(rewritesIn(tree)).toHaveLength(1);
});

test('its three sub-agents are started by calls of one turn', () => {
  const calls = branches.flatMap(({ startedBy }) => (startedBy ? pairing.callsWithId(startedBy) : []));
  expect(calls.map(({ owner }) => owner.index)).toEqual([9, 9, 9]);
});
