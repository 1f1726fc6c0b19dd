import { expect, test } from 'vitest';
import { checkBody } from '@/lib/contract/check';
import { historyOf } from '@/lib/conversation/history';
import { editToolState, toolStateAt } from '@/lib/conversation/tool-state';
import { Runner } from '@/lib/loop/runner';
import { TestRunner } from '@/lib/loop/test-runner';
import { textOf } from '@/lib/protocol/blocks';
import { simulatorSource } from '@/lib/simulator';
import { textFiles } from '@/lib/tools/sandbox/file-system';
import { shellWorker } from '@/lib/tools/sandbox/shell';
import { sandboxSources } from '@/lib/tools/sandbox/sources';
import { EXAMPLES, exampleTitle, RUNNABLE_EXAMPLES } from '.';

test.each(RUNNABLE_EXAMPLES)(
  '$id opens under its title, with nothing for the checker to say',
  async (example) => {
    const host = new TestRunner(await example.load());
    expect(host.conversation.title).toBe(exampleTitle(example));
    expect(checkBody(host.request, 'request').findings).toEqual([]);
  },
);

test.each([
  ['refund', ['tool_use', 'tool_use', 'end_turn'], 'rf_881'],
  ['parallel', ['tool_use', 'end_turn'], 'overcast'],
  ['server-tool', ['end_turn'], 'opens on 3 May'],
  ['pause-turn', ['pause_turn', 'end_turn'], 'The Puffin is cheapest'],
  ['mixed-turn', ['tool_use', 'end_turn'], 'stay indoors'],
  ['errors', ['tool_use', 'tool_use', 'tool_use', 'end_turn'], '€1,250'],
  ['programmatic', ['tool_use', 'end_turn'], 'Lima is warmest'],
  ['async', ['tool_use', 'tool_use', 'end_turn'], '4,210 rows'],
  ['cut-off', ['max_tokens'], ''],
  ['thinking', ['tool_use', 'tool_use', 'end_turn'], 'Leave it at home'],
])('%s plays as it promises', async (id, stopReasons, ending) => {
  const host = new TestRunner(await EXAMPLES.find((example) => example.id === id).load());
  await host.runAnswering(() => ({ content: 'rf_881' }));
  expect(host.conversation.tree.exchanges.map(({ response }) => response?.stop_reason)).toEqual(stopReasons);
  expect(host.text).toContain(ending);
});

test.each(EXAMPLES.filter(({ id }) => id !== 'computer'))(
  "$id's scripted answer states what it needs of the last results",
  async ({ load }) => {
    const moves = (await load()).simulation?.script?.moves ?? [];
    const last = moves.at(-1)?.calls ? undefined : moves.at(-2)?.calls?.at(-1);
    expect(last && (last.returns ?? last.includes ?? null)).not.toBeNull();
  },
);

test.each([
  ['fern,12\nivy,7\nfern,24\norchid,24\nivy,14', true],
  ['fern,360', false],
  ['fern,36.5', false],
])('the bash example states its total only for its own sales: %j', async (rows, isStated) => {
  const sales = textFiles({ 'shop/sales.csv': `plant,euros\n${rows}\n` });
  const start = editToolState(await EXAMPLES.find(({ id }) => id === 'bash').load(), sales);
  const resultSources = sandboxSources(shellWorker.run);
  const runner = new Runner(start, { modelFor: simulatorSource, resultSources });
  await runner.run();
  const answer = textOf(historyOf(runner.conversation).messages.at(-1).content);
  expect(answer.includes('brought in 36 euros')).toBe(isStated);
  expect(toolStateAt(runner.conversation)).toMatchObject(sales);
});

test.each(['16340', '21634', '1634.5', '-1634'])(
  'a script that needs 1634 does not take %s for it',
  async (sum) => {
    const host = new TestRunner(await EXAMPLES.find(({ id }) => id === 'mcp').load());
    await host.runAnswering(() => ({ content: `The sum is ${sum}.` }));
    expect(host.text).toContain(sum);
  },
);
