import { expect, test } from 'vitest';
import { fork, forkToRerun } from '@/lib/conversation/branches';
import { branchOf, withSetup } from '@/lib/conversation/conversation';
import { forkWithEdit } from '@/lib/conversation/edit';
import { newTool, setupOfBody } from '@/lib/conversation/setup';
import { trace } from '@/lib/lessons/examples/build';
import errors from '@/lib/lessons/examples/errors';
import { TestRunner } from '@/lib/loop/test-runner';
import { compare } from './compare';

const example = errors('Errors');
const turn = (content) => ({ role: 'assistant', content });
const prompt = { role: 'user', content: 'Hello' };

async function ran(conversation = example) {
  const runner = new TestRunner(conversation);
  await runner.run();
  return runner.conversation;
}

test('two runs that gave the same answer were both paid for', async () => {
  const conversation = await ran(fork(await ran(), 1));
  const { shared, histories, work } = compare(conversation, [0, 1]);
  expect(shared).toBe(histories[0].messages.length);
  expect(work[0]).toMatchObject({ totals: { iterations: 4 }, uses: [{ calls: 3 }] });
  expect(work[0].totals.dollars).toBeGreaterThan(0);
  expect(work[1]).toEqual(work[0]);
});

test('what the loop supplied to a bare trace is no difference between two runs of it', async () => {
  const bare = withSetup(trace({ title: '', tools: [] }, [prompt]), () => setupOfBody({}));
  const conversation = await ran(forkToRerun(await ran(bare), 1));
  expect(compare(conversation, [0, 1])).toMatchObject({ shared: 2, setupChanges: [] });
});

test('turns that were kept or edited are no iterations of the new branch', async () => {
  const original = await ran();
  const kept = forkWithEdit(original, { index: 0, message: prompt, keepsLater: true });
  expect(compare(kept, [0, 1]).work).toMatchObject([
    { totals: { iterations: 4 }, borrowedTurns: 0 },
    { totals: { iterations: 0, inputTokens: 0, dollars: 0 }, uses: [], borrowedTurns: 4 },
  ]);
  const edited = forkWithEdit(original, { index: 7, message: turn('No.'), keepsLater: false });
  expect(compare(edited, [0, 1]).work).toMatchObject([
    { totals: { iterations: 1 } },
    { totals: { iterations: 0, dollars: 0 }, borrowedTurns: 1 },
  ]);
});

test("a bare trace's turns are iterations whose cost is unknown", () => {
  const bare = trace({ title: '', tools: [] }, [prompt, turn('Hi')]);
  const edited = forkWithEdit(bare, { index: 0, message: { ...prompt, content: 'Hey' }, keepsLater: true });
  expect(compare(edited, [0, 1]).work).toMatchObject([
    { totals: { iterations: 1, dollars: undefined } },
    { totals: { iterations: 0 }, borrowedTurns: 1 },
  ]);
});

test('tools that were only reordered show as a change', () => {
  const tools = ['a', 'b'].map((name) => newTool({ name }));
  const branch = branchOf(example);
  const branches = [tools, tools.toReversed()].map((tools) => ({
    ...branch,
    setup: { ...branch.setup, tools },
  }));
  expect(compare({ ...example, branches }, [0, 1]).setupChanges).toMatchObject([{ name: 'tools' }]);
});
