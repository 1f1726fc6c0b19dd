import {
  pendingResultOf,
  branchOf,
  withPendingResult,
  type PendingResult,
} from '@/lib/conversation/conversation';
import { historyOf } from '@/lib/conversation/history';
import { toolFor } from '@/lib/conversation/setup';
import { latestToolState } from '@/lib/conversation/tool-state';
import { messageOf } from '@/lib/protocol/failure';
import { stringifyJson } from '@/lib/protocol/json';
import type { Call } from '@/lib/protocol/pairing';
import { notExecutedText } from '@/lib/protocol/tools';
import { RESULT_SOURCES, resultSourceKindOf } from '@/lib/tools/kinds';
import type { PassedCall, ProducedResult } from '@/lib/tools/source';
import { yieldIfDue } from '@/lib/util/next-task';
import { answerOrHold } from './breakpoints';
import { leaveToUser } from './by-hand';
import type { LoopHost } from './host';
import { fragmentOf } from './next-step';

type Attempt = ProducedResult | PassedCall | undefined;

const { producer } = RESULT_SOURCES.loop;

/** Gets a result for each call that a source can answer, in order. Gives back those left to the user. */
export async function collectResults(
  host: LoopHost,
  calls: readonly Call[],
  signal: AbortSignal,
): Promise<Call[]> {
  const pendingOf = (call: Call): PendingResult | undefined =>
    pendingResultOf(branchOf(host.read()), call.id);
  for (const [index, call] of calls.entries()) {
    if (index > 0) await yieldIfDue();
    signal.throwIfAborted();
    if (pendingOf(call)) continue;
    const { toolset_name: toolset } = call.block;
    // A toolset's calls act on one screen, so each waits for those before it and is skipped after a failure.
    const earlier = toolset
      ? calls.slice(0, index).filter(({ block }) => block.toolset_name === toolset)
      : [];
    if (earlier.some((other) => !pendingOf(other)?.ready)) continue;
    const skipped = earlier.some((other) => pendingOf(other)?.output.isError);
    keep(host, call, skipped ? loopError(notExecutedText(toolset)) : await answer(host, call, signal));
  }
  return calls.filter((call) => !pendingOf(call)?.ready);
}

function keep(host: LoopHost, call: Call, result: Attempt): void {
  if (result?.output)
    host.update((conversation) => withPendingResult(conversation, call.id, answerOrHold(host, call, result)));
  else if (result && Object.keys(result.changes).length > 0)
    host.update((conversation) => leaveToUser(conversation, call, result.changes));
}

async function answer(host: LoopHost, call: Call, signal: AbortSignal): Promise<Attempt> {
  const conversation = host.read();
  const fragment = fragmentOf(conversation, call);
  if (fragment !== undefined) return loopError(stringifyJson({ INVALID_JSON: fragment }));
  const tool = toolFor(branchOf(conversation).setup, call.block);
  if (tool && resultSourceKindOf(tool) === 'loop') return wait(host, signal);
  return ask(host, call, signal);
}

async function ask(host: LoopHost, call: Call, signal: AbortSignal, resumed = false): Promise<Attempt> {
  const conversation = host.read();
  const tool = toolFor(branchOf(conversation).setup, call.block);
  const source = tool && host.resultSources(tool);
  if (!source) return undefined;
  const state = latestToolState(conversation);
  try {
    return await source(
      { id: call.id, name: call.name, input: call.block.input ?? {}, resumed },
      state,
      signal,
      (standIn) =>
        host.update((latest) => withPendingResult(latest, call.id, standIn && { ...standIn, ready: true })),
    );
  } catch (error) {
    return loopError(messageOf(error));
  } finally {
    signal.throwIfAborted();
  }
}

/** The client does the waiting: it asks each running call for its next result. */
async function wait(host: LoopHost, signal: AbortSignal): Promise<ProducedResult | undefined> {
  const running = historyOf(host.read()).pairing.runningCalls();
  const isReady = (call: Call): boolean => pendingResultOf(branchOf(host.read()), call.id)?.ready === true;
  for (const call of running) {
    if (!pendingResultOf(branchOf(host.read()), call.id))
      keep(host, call, await ask(host, call, signal, true));
  }
  if (running.length === 0) return { output: { content: 'No call is running.' }, producer };
  return running.some(isReady) ? { output: { content: 'A result is ready.' }, producer } : undefined;
}

const loopError = (content: string): ProducedResult => ({
  output: { content, isError: true },
  producer,
});
