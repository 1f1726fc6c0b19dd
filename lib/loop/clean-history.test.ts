import fc from 'fast-check';
import { expect, test } from 'vitest';
import { checkBody, isError } from '@/lib/contract/check';
import { newTool } from '@/lib/conversation/setup';
import { definition, example } from '@/lib/lessons/examples/build';
import { SCENARIOS } from '@/lib/simulator/scenarios';
import { callerIdOf } from '@/lib/protocol/blocks';
import { familyOf } from '@/lib/protocol/tools';
import { nextStep } from './next-step';
import { appendPrompt } from './prompt';
import { TestRunner } from './test-runner';

const CODE = 'code_execution_20260120';
const stock = definition('get_stock_price', 'A share price', { ticker: '' });
const TOOLS = [
  definition('get_weather', 'The weather', { city: '' }),
  { ...stock, strict: true, input_schema: { ...stock.input_schema, additionalProperties: false } },
  { ...definition('list_orders', 'Orders', { customer_id: { type: 'integer' } }), allowed_callers: [CODE] },
  { ...definition('send_email', 'Email', { to: '', body: '' }), defer_loading: true },
  { type: 'bash_20250124', name: 'bash' },
  { type: 'computer_toolset_20260801' },
  { type: 'wait_20261101', name: 'wait' },
  { type: 'web_search_20250305', name: 'web_search', max_uses: 1 },
  { type: 'web_fetch_20250910', name: 'web_fetch' },
  { type: CODE, name: 'code_execution' },
  { type: 'tool_search_tool_regex_20251119', name: 'tool_search_tool_regex' },
];

const prompt = fc.oneof(
  fc.constantFrom(
    'Weather in Paris and Tokyo, then the price of AAPL',
    'List the orders of customers 7 and 8, and email sam@example.com',
    'Search the web for news, then read https://example.com/a',
    'Run `ls`, take a screenshot and plot the result',
    '台北的天氣如何？',
  ),
  fc.string({ unit: 'grapheme', minLength: 1 }).filter((text) => text.trim()),
);

const params = fc.record(
  {
    max_tokens: fc.integer({ min: 1, max: 60 }),
    stop_sequences: fc.constantFrom(['call'], [' '], ['I'], ['END']),
    thinking: fc.constant({ type: 'adaptive' }),
    cache_control: fc.constant({ type: 'ephemeral' }),
    stream: fc.constant(false),
  },
  { requiredKeys: [] },
);

/** What the user and the tools do at one step, whichever of them it turns out to need. */
const turn = fc.record({
  next: fc.option(fc.constantFrom(...Object.keys(SCENARIOS)), { nil: undefined, freq: 2 }),
  prompt,
  content: fc.oneof(
    fc.constantFrom(undefined, '', ' ', '{"id": 9007199254740993}', 'Timed out'),
    fc.string(),
  ),
  isError: fc.boolean(),
  running: fc.boolean(),
  deliversLateResults: fc.boolean(),
});

test('whatever the loop builds checks clean', async () => {
  const property = fc.asyncProperty(
    fc.subarray(TOOLS),
    params,
    prompt,
    fc.array(turn, { minLength: 6, maxLength: 14 }),
    async (tools, params, prompt, turns) => {
      fc.pre(tools.length === 0 || tools.some((tool) => !tool.defer_loading));
      const host = new TestRunner(
        example({ title: '', prompt, params, tools: tools.map((tool) => newTool(tool)) }),
      );
      const canWait = tools.some((tool) => familyOf(tool) === 'wait');
      const isCustom = ({ name }) => tools.some((tool) => tool.name === name && !tool.type);

      for (const { next, prompt, content, isError: fails, running, deliversLateResults } of turns) {
        const step = nextStep(host.conversation);
        for (const { id } of deliversLateResults ? host.runningCalls : [])
          host.answer(id, { content, isError: fails });
        if (step.kind === 'ask-user') host.update((conversation) => appendPrompt(conversation, prompt));
        for (const call of step.calls ?? []) {
          // The result form offers `running` on the same terms.
          const mayRun = canWait && isCustom(call) && !callerIdOf(call.block);
          host.answer(call.id, { content, isError: fails, running: running && mayRun });
        }
        if (step.calls) await host.step();

        const errors = checkBody(host.request, 'request').findings.filter(isError);
        expect(errors.map(({ rule, message }) => `${rule}: ${message}`)).toEqual([]);
        host.update((conversation) => ({ ...conversation, simulation: { next } }));
        await host.step();
        expect(host.exchange.failure?.type).not.toBe('connection_error');
      }
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 120 });
}, 60_000);
