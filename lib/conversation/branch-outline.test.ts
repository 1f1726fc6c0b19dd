import { expect, test } from 'vitest';
import { failureFrom, STOPPED } from '@/lib/protocol/failure';
import { failuresOf, outlineOf } from './branch-outline';
import { applyUpdate, TreeBuilder } from './builder';
import { storyOf } from './story';

function build(fill) {
  const builder = new TreeBuilder('test');
  const setup = builder.addSetup({});
  fill(builder, (name, parent, head = null) => builder.addBranch({ name, parent, head, setup }), setup);
  return applyUpdate(undefined, builder.takeUpdate());
}

const drawn = (conversation) =>
  outlineOf(conversation).map(({ story, rails, hasChildren }) => {
    const marks = rails.map((goesOn, level) => (level < rails.length - 1 ? ' │' : '└├')[Number(goesOn)]);
    return marks.join('') + (hasChildren ? '┬' : '─') + story.name;
  });

test('a rail runs on to the next branch of the same parent', () => {
  const conversation = build((_, branch) => {
    branch('main');
    branch('a', 0);
    branch('b', 0);
    branch('a1', 1);
    branch('b1', 2);
    branch('other');
  });
  expect(drawn(conversation)).toEqual(['┬main', '├┬a', '│└─a1', '└┬b', ' └─b1', '─other']);
});

test('a compacted history is one line, and what was made from its later part hangs from it', () => {
  const conversation = build((_, branch) => {
    branch('main');
    branch('after compaction 1', 0);
    branch('mine', 1);
  });
  expect(drawn(conversation)).toEqual(['┬main', '└─mine']);
});

test('a branch is marked with its own failures, and with the one that it ends on', () => {
  const failed = (id) => ({
    role: 'user',
    content: [{ type: 'tool_result', tool_use_id: id, is_error: true }],
  });
  const overloaded = failureFrom('Overloaded', 529);
  const conversation = build((builder, branch, setup) => {
    const shared = builder.addHistory([failed('a')]);
    const heads = [builder.addHistory([failed('b')], shared), builder.addHistory([failed('c')], shared)];
    branch('main', undefined, heads[0]);
    branch('fork', 0, heads[1]);
    builder.addExchange({ source: 'api', setup, parent: heads[0], failure: STOPPED });
    builder.addExchange({ source: 'api', setup, parent: heads[1], failure: overloaded });
  });
  expect([0, 1].map((id) => failuresOf(conversation, storyOf(conversation, id)))).toEqual([
    { ending: undefined, requests: 0, calls: 2 },
    { ending: overloaded, requests: 1, calls: 1 },
  ]);
});
