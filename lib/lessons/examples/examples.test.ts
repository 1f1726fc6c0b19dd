import { expect, test } from 'vitest';
import { checkBody } from '@/lib/contract/check';
import { TestRunner } from '@/lib/loop/test-runner';
import { EXAMPLES } from '.';

test.each(EXAMPLES)(
  '$id opens under its title, with nothing for the checker to say',
  async ({ title, load }) => {
    const host = new TestRunner(await load());
    expect(host.conversation.title).toBe(title);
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
