// What a lesson does to a conversation. Unlike the loop, it can make an invalid one.
import { appendMessage } from '@/lib/conversation/append';
import { fork, forkWithMessages } from '@/lib/conversation/branches';
import { branchOf, withBranch, withPendingResult, withSetup } from '@/lib/conversation/conversation';
import type { Conversation } from '@/lib/conversation/conversation';
import { historyOf } from '@/lib/conversation/history';
import { BY_HAND } from '@/lib/conversation/result-source';
import type { ToolEntry } from '@/lib/conversation/setup';
import { resultBlock } from '@/lib/loop/results';
import { textBlock } from '@/lib/protocol/blocks';
import { textOrJson, type Json, type JsonObject } from '@/lib/protocol/json';
import type { Call } from '@/lib/protocol/pairing';
import type { SuiteFile } from '@/lib/suites/file';
import { promptOf, replaced, suiteOf, type LoadedTools } from '@/lib/suites/suite';
import { cannotRewind } from '@/lib/tools/kinds';
import type { Change, LessonFile, WrittenResult, WrittenStep } from './file';

/** A step's own keys take the place of the lesson's, as a case's do of its suite's. */
export function openingOf(lesson: LessonFile, step: WrittenStep): Conversation {
  const { title, request, betas, tools, mocks } = lesson;
  const { prompt, messages, script } = (step.prompt ?? step.messages) ? step : { ...lesson, ...step };
  const own = { name: title, request: step.request, tools: step.tools, mocks: step.mocks };
  const start = startOf({ request, betas, tools, mocks, cases: [{ ...own, prompt, messages, script }] });
  return withBranch(start, { name: step.name });
}

function startOf(file: SuiteFile, loaded?: LoadedTools): Conversation {
  const { start } = suiteOf(file, loaded).trialOf({ case: 0, variant: 0 });
  return withSetup(start, (setup) => ({ ...setup, tools: setup.tools.map(contained) }));
}

/** A lesson carries no authority, so the learner answers a tool that would act outside the sandbox. */
const contained = (tool: ToolEntry): ToolEntry =>
  cannotRewind(tool) ? { ...tool, source: { kind: 'manual' } } : tool;

/** `branch` names the branch, where the change makes one. Throws where it refers to what is not there. */
export function withChange(
  conversation: Conversation,
  change: Change,
  { mocks, branch }: Pick<LessonFile, 'mocks'> & { branch?: string } = {},
): Conversation {
  const { messages, pairing } = historyOf(conversation);
  const calls = pairing.entries.findLast(({ role }) => role === 'assistant')?.calls ?? [];
  if ('user' in change) {
    const content = typeof change.user === 'string' ? change.user : blocksFor(change.user, calls);
    return appendMessage(conversation, { role: 'user', content });
  }
  if ('result' in change) {
    const output = { content: textOrJson(change.result), isError: change.is_error };
    const waiting = pairing.openCalls().filter(({ side }) => side === 'client');
    if (waiting.length === 0) throw new Error('No call is waiting for this result.');
    return (change.call ? [callAt(calls, change.call)] : waiting).reduce(
      (next, { id }) => withPendingResult(next, id, { output, producer: BY_HAND, ready: true }),
      conversation,
    );
  }
  if ('back_to' in change) {
    if (change.back_to <= messages.length) return fork(conversation, change.back_to, branch);
    throw new Error(`The history cannot go back to ${change.back_to} messages. It has ${messages.length}.`);
  }
  if ('messages' in change) return forkWithMessages(conversation, change.messages, branch);
  if ('request' in change)
    return withSetup(conversation, (setup) => ({ ...setup, params: replaced(setup.params, change.request) }));
  if ('tools' in change) {
    // The change is a variant of a suite whose tools are the present ones.
    const present = branchOf(conversation).setup.tools.map(({ draft, ...tool }) => tool);
    const variant = { tools: change.tools, mocks: Array.isArray(change.tools) ? mocks : undefined };
    const file = { tools: 'present', variants: { variant }, cases: [{}] };
    const { tools } = branchOf(startOf(file, new Map([['present', present]]))).setup;
    return withSetup(conversation, (setup) => ({ ...setup, tools }));
  }
  const simulation =
    'script' in change
      ? { script: { prompt: promptOf({ messages }), moves: change.script } }
      : { next: change.scenario };
  return { ...conversation, simulation: { ...conversation.simulation, ...simulation } };
}

/** A result that names no call answers the next in turn. An error stays empty, for the API to refuse. */
function blocksFor(parts: readonly (string | WrittenResult | JsonObject)[], calls: readonly Call[]): Json[] {
  let results = 0;
  return parts.map((part) => {
    if (typeof part === 'string') return textBlock(part);
    if ('type' in part) return part;
    const { result, is_error, call = results + 1 } = part as WrittenResult;
    results++;
    return {
      ...resultBlock(callAt(calls, call), { content: textOrJson(result) }),
      ...(is_error && { is_error }),
    };
  });
}

function callAt(calls: readonly Call[], position: number): Call {
  const call = calls[position - 1];
  if (!call) throw new Error(`This result is for call ${position}, but the last turn made ${calls.length}.`);
  return call;
}
