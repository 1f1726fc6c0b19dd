import type { MockReply } from '@/lib/conversation/result-source';
import type { ToolEntry } from '@/lib/conversation/setup';
import type { StateChanges, ToolState } from '@/lib/conversation/tree';
import { messageOf } from '@/lib/protocol/failure';
import { asNumber, sameJson, type Json } from '@/lib/protocol/json';
import { RESULT_SOURCES } from '@/lib/tools/kinds';
import type { PassedCall, ProducedResult, ToolCall } from '../source';
import { MAX_RESULT_CHARACTERS, type MockJobResult, type RunMockJob } from './job';
import { isSequence, matches, positionKey, replyAfter, rulesOf } from './rules';
import { fillTemplate } from './template';

export type MockResult = (ProducedResult | PassedCall) & {
  /** What a function gave to `console.log`. */
  readonly logs?: readonly string[];
};

type MockSource = (call: ToolCall, state: ToolState, signal: AbortSignal) => Promise<MockResult | undefined>;

const SHARED_STATE_KEY = 'mock:shared';
const RUNNING = { content: 'Started. The result will follow.', running: true };
const FILLER = 'This line pads an oversized result, to show what it costs and how the model copes.\n';

const stateKeyOf = (tool: ToolEntry): string => `mock:${tool.key}`;

/** What a tool's functions get as `state` and as `call.shared`. */
export function functionStateOf(tool: ToolEntry, toolState: ToolState): { state: Json; shared: Json } {
  return { state: toolState[stateKeyOf(tool)] ?? {}, shared: toolState[SHARED_STATE_KEY] ?? {} };
}

/** Answers from a tool's rules. All that it remembers goes into `changes`, so Back and branches restore it. */
export function mockSource(tool: ToolEntry, runJob: RunMockJob): MockSource {
  const rules = rulesOf(tool);

  return async (call, toolState, signal) => {
    const before = functionStateOf(tool, toolState);
    let { state, shared } = before;
    const logs: string[] = [];
    const effects = (position?: StateChanges): Omit<PassedCall, 'output'> & Pick<MockResult, 'logs'> => ({
      changes: {
        ...position,
        ...(!sameJson(state, before.state) && { [stateKeyOf(tool)]: state }),
        ...(!sameJson(shared, before.shared) && { [SHARED_STATE_KEY]: shared }),
      },
      ...(logs.length > 0 && { logs }),
    });

    const evaluate = async (reply: MockReply): Promise<MockJobResult> => {
      if (reply.delayMs) await delay(reply.delayMs, signal);
      switch (reply.kind) {
        case 'fixed':
          return { output: reply.output };
        case 'template':
          return { output: { content: fillTemplate(reply.text, call.input), isError: reply.isError } };
        case 'oversized':
          return {
            output: { content: ''.padEnd(Math.min(reply.characters, MAX_RESULT_CHARACTERS), FILLER) },
          };
        case 'fake':
          return runJob({ kind: 'fake', schema: reply.schema, seed: reply.seed, input: call.input }, signal);
        case 'function':
          return runJob({ kind: 'function', code: reply.code, call, state, shared }, signal);
      }
    };

    for (const [index, rule] of rules.entries()) {
      const countKey = positionKey(tool, rule);
      const answered = asNumber(toolState[countKey]);
      const reply = matches(rule, call) && replyAfter(rule, answered);
      if (!reply) continue;
      const producer = RESULT_SOURCES.mock.producer + (rules.length > 1 ? ` · rule ${index + 1}` : '');
      if (reply.async && !call.resumed) return { output: RUNNING, producer };

      const result = await evaluate(reply).catch((error: unknown): MockJobResult => {
        signal.throwIfAborted();
        return { output: { content: `The mock failed. ${messageOf(error)}`, isError: true } };
      });
      state = result.state ?? state;
      shared = result.shared ?? shared;
      logs.push(...(result.logs ?? []));
      if (!result.output) continue;
      return {
        output: result.output,
        producer,
        ...effects(isSequence(rule) ? { [countKey]: answered + 1 } : {}),
      };
    }
    return logs.length > 0 || !sameJson({ state, shared }, before) ? effects() : undefined;
  };
}

function delay(milliseconds: number, signal: AbortSignal): Promise<void> {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const stop = (): void => {
      clearTimeout(timer);
      reject(signal.reason as Error);
    };
    const timer = setTimeout(() => {
      signal.removeEventListener('abort', stop);
      resolve();
    }, milliseconds);
    signal.addEventListener('abort', stop, { once: true });
  });
}
