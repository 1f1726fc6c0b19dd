import { expect, test } from 'vitest';
import { compare } from '@/lib/experiments/compare';
import { fork } from '@/lib/conversation/branches';
import { withSetup, type Conversation } from '@/lib/conversation/conversation';
import { forkWithEdit } from '@/lib/conversation/edit';
import { graft } from '@/lib/experiments/graft';
import { historyOf } from '@/lib/conversation/history';
import { toolStateAt } from '@/lib/conversation/tool-state';
import { runOf } from '@/lib/conversation/run';
import { totalsOf } from '@/lib/conversation/totals';
import errors from '@/lib/lessons/examples/errors';
import { simulatorSource } from '@/lib/simulator';
import type { ModelSource } from '@/lib/model/source';
import { sleep } from '@/lib/util/sleep';
import { needsOf } from './needs';
import { repeatSuite } from './repeat';
import { behaviourOf, emptyTable, recordOf, withRecords } from './table';
import { runSuite, type SuiteRun } from './run';
import { TestRunner } from '@/lib/loop/test-runner';

const PLAN = {
  length: 1,
  branches: [0],
  models: [],
  runs: 5,
  maxRequests: 10,
  concurrency: 2,
  dollarLimit: 1,
};
const example = errors('Errors');

async function repeated(change: Partial<typeof PLAN>, conversation = example, respond?) {
  const plan = { ...PLAN, ...change };
  const runs: SuiteRun[] = [];
  const requests = { all: 0, open: 0, mostOpen: 0 };
  const modelFor = ({ simulation }: Conversation): ModelSource => ({
    kind: respond ? 'api' : 'simulator',
    async fetch(input, init) {
      requests.all++;
      requests.mostOpen = Math.max(requests.mostOpen, ++requests.open);
      // As over a network, the other runs get their turn before the response comes.
      await sleep(0);
      return (respond ?? simulatorSource({ simulation }).fetch)(input, init).finally(() => requests.open--);
    },
  });
  const { resultSources } = new TestRunner(conversation);
  const host = { modelFor, resultSources, onSpend() {}, onRun: (run: SuiteRun) => void runs.push(run) };
  const suite = repeatSuite(conversation, plan);
  const { kind: ending } = await runSuite(suite, plan, host, new AbortController().signal);
  const layout = { suite, marksOf: () => ({ sent: '', expected: '' }) };
  const records = runs.map((run, index) => recordOf(run, index, layout));
  return {
    runs,
    requests,
    ending,
    behaviour: behaviourOf(withRecords(emptyTable(suite), layout, records)[0]),
  };
}

test("every run starts from the point's own tool state, and no more go at once than allowed", async () => {
  const { runs, requests, behaviour } = await repeated({});
  expect(behaviour.tools.get('get_balance')).toMatchObject({
    runs: 5,
    first: 5,
    checked: 15,
    fitting: 15,
  });
  expect(requests).toMatchObject({ all: 20, mostOpen: 2 });
  expect(new Set(runs.map(({ conversation }) => conversation.tree.exchanges[0]?.response?.id)).size).toBe(5);
});

test('no more requests are sent than the plan states', async () => {
  const { runs, requests } = await repeated({
    maxRequests: 2,
    models: ['claude-opus-5', 'claude-haiku-4-5'],
  });
  expect(requests.all).toBe(20);
  expect(runs.every(({ halt }) => halt.kind === 'limit')).toBe(true);
});

test('an upstream that bills far more than it was sent is held to the limit too', async () => {
  // 30 cents, far above the estimate.
  const usage = { input_tokens: 150_000, output_tokens: 0 };
  const respond = async () => Response.json({ content: [], stop_reason: 'max_tokens', usage });
  const { runs, requests, ending, behaviour } = await repeated(
    { runs: 20, concurrency: 8 },
    example,
    respond,
  );
  expect({ ending, sent: requests.all }).toEqual({ ending: 'dollar-limit', sent: 3 });
  expect(runs.map(({ measures }) => measures.usd)).toEqual([0.3, 0.3, 0.3]);
  expect([...behaviour.endings]).toEqual([['ended with max_tokens', 3]]);
});

test('a limit that one request could pass is refused', async () => {
  const plan = { ...PLAN, dollarLimit: 0.01 };
  expect((await needsOf(repeatSuite(example, plan), plan)).objection).toMatch(/may cost \$0.05/);
});

test('a refused key is tried once', async () => {
  const { requests, ending } = await repeated({}, example, async () => Response.json({}, { status: 401 }));
  expect({ ending, sent: requests.all }).toEqual({ ending: 'key-refused', sent: 1 });
});

test('a model without a price is refused only where money is spent', async () => {
  const plan = { ...PLAN, models: ['claude-next'] };
  expect((await needsOf(repeatSuite(example, plan), plan)).objection).toMatch(/price of `claude-next`/);
  expect((await needsOf(repeatSuite(example, plan))).objection).toBeUndefined();
});

test('runs join a conversation that has grown since, each as it ran', async () => {
  const { runs } = await repeated({ runs: 2 });
  const host = new TestRunner(
    withSetup(example, (setup) => ({ ...setup, params: { ...setup.params, max_tokens: 999 } })),
  );
  await host.run();
  for (const { conversation: ran } of runs) {
    const current = host.conversation.branches.length;
    host.update((conversation) => ({ ...graft(conversation, example.tree, ran, 'run'), current }));
    const { conversation } = host;
    expect(host.messages).toEqual(historyOf(ran).messages);
    expect(host.response?.id).toBe(ran.tree.exchanges.at(-1)?.response?.id);
    expect(toolStateAt(conversation)).toEqual(toolStateAt(ran));
    expect(totalsOf(runOf(conversation))).toEqual(totalsOf(runOf(ran)));
    expect(compare(conversation, [0, current])).toMatchObject({
      shared: 1,
      setupChanges: [{ name: 'max_tokens', values: [999, 4096] }],
    });
  }
});

test('a run is not grafted where the history has been taken back, as by a lesson', async () => {
  const host = new TestRunner(example);
  await host.run();
  const { runs } = await repeated({ runs: 1 }, host.conversation);
  expect(() => graft(example, host.conversation.tree, runs[0].conversation, 'run')).toThrow(
    'no longer holds',
  );
});

test('a branch that ends before the starting point is refused', async () => {
  const host = new TestRunner(example);
  await host.run();
  const plan = { ...PLAN, length: 3, branches: [0, 1] };
  expect(() => repeatSuite(fork(host.conversation, 1, 'short'), plan)).toThrow('short has no message 2');
});

test("a repeat from an edited result goes on from the mock's place in its sequence", async () => {
  const host = new TestRunner(example);
  await host.run();
  const message = {
    role: 'user',
    content: [{ type: 'tool_result', tool_use_id: host.calls[0]?.id, is_error: true, content: 'Try again.' }],
  };
  const edited = forkWithEdit(host.conversation, { index: 2, message, keepsLater: false });
  const { runs } = await repeated({ length: 3, branches: [1], runs: 1 }, edited);
  expect(runs.map(({ conversation }) => historyOf(conversation).messages[4])).toMatchObject([
    { content: [{ content: expect.stringContaining('no account called') }] },
  ]);
});
