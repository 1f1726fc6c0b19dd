import type { MockReply } from '@/lib/conversation/result-source';
import type { ToolEntry } from '@/lib/conversation/setup';
import type { ToolState } from '@/lib/conversation/tree';
import { messageOf } from '@/lib/protocol/failure';
import { asNumber, sameJson } from '@/lib/protocol/json';
import { RESULT_SOURCES } from '@/lib/tools/kinds';
import type { ToolCall, ProducedResult } from '../source';
import { MAX_RESULT_CHARACTERS, type MockJobResult, type RunMockJob } from './job';
import { isSequence, matches, positionKey, replyAfter, rulesOf } from './rules';
import { fillTemplate } from './template';

export interface MockResult extends ProducedResult {
  /** What a function gave to `console.log`. */
  readonly logs?: readonly string[];
}

type MockSource = (call: ToolCall, state: ToolState, signal: AbortSignal) => Promise<MockResult | undefined>;

const SHARED_STATE_KEY = 'mock:shared';
const RUNNING = { content: 'Started. The result will follow.', running: true };
const FILLER = 'This line pads an oversized result, to show what it costs and how the model copes.\n';

/** Answers from a tool's rules. All that it remembers goes into `changes`, so Back and branches restore it. */
export function mockSource(tool: ToolEntry, runJob: RunMockJob): MockSource {
  const stateKey = `mock:${tool.key}`;
  const rules = rulesOf(tool);

  return async (call, toolState, signal) => {
    let state = toolState[stateKey] ?? {};
    let shared = toolState[SHARED_STATE_KEY] ?? {};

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
      if (!result.output) continue;
      const changes = {
        ...(isSequence(rule) && { [countKey]: answered + 1 }),
        ...(!sameJson(state, toolState[stateKey] ?? {}) && { [stateKey]: state }),
        ...(!sameJson(shared, toolState[SHARED_STATE_KEY] ?? {}) && { [SHARED_STATE_KEY]: shared }),
      };
      return { output: result.output, producer, changes, ...(result.logs?.length && { logs: result.logs }) };
    }
    return undefined;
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
