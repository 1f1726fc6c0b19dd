import {
  branchOf,
  pendingResultOf,
  withPendingResult,
  type Conversation,
} from '@/lib/conversation/conversation';
import { BY_HAND, type ToolResult } from '@/lib/conversation/result-source';
import type { Call } from '@/lib/protocol/pairing';
import { isAnsweredByHand } from '@/lib/tools/kinds';
import { nextStep } from './next-step';

export const resultSoFar = (conversation: Conversation, call: Call): ToolResult =>
  pendingResultOf(branchOf(conversation), call.id)?.output ?? { content: '' };

/** An edit makes the result the user's own. One that leaves nothing takes it back. */
export function withEditedResult(conversation: Conversation, call: Call, change: ToolResult): Conversation {
  const before = pendingResultOf(branchOf(conversation), call.id);
  const output = { ...before?.output, ...change };
  const isBlank = !output.content && !output.isError && !output.running && !before?.changes;
  const pending = { changes: before?.changes, output, producer: BY_HAND, ready: false };
  return withPendingResult(conversation, call.id, isBlank ? undefined : pending);
}

export function withResultReady(conversation: Conversation, call: Call, ready: boolean): Conversation {
  const before = pendingResultOf(branchOf(conversation), call.id);
  const output = resultSoFar(conversation, call);
  return withPendingResult(conversation, call.id, { producer: BY_HAND, ...before, output, ready });
}

/** Whether calls are waiting, and none of them for the user. */
export function canCollectResults(conversation: Conversation): boolean {
  const branch = branchOf(conversation);
  const next = nextStep(conversation);
  const isLeftToUser = (call: Call): boolean => {
    const pending = pendingResultOf(branch, call.id);
    return pending ? !pending.ready : isAnsweredByHand(branch.setup, call);
  };
  return next.kind === 'run-tools' && !next.calls.some(isLeftToUser);
}
