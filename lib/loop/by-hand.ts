import {
  branchOf,
  pendingResultOf,
  withPendingResult,
  type Conversation,
  type PendingResult,
} from '@/lib/conversation/conversation';
import { BY_HAND, type ToolResult } from '@/lib/conversation/result-source';
import type { StateChanges } from '@/lib/conversation/tree';
import type { Call } from '@/lib/protocol/pairing';
import { isAnsweredByHand } from '@/lib/tools/kinds';
import { nextStep } from './next-step';

export const resultSoFar = (conversation: Conversation, call: Call): ToolResult =>
  pendingResultOf(branchOf(conversation), call.id)?.output ?? { content: '' };

/** The form is open and empty. A Step waits for it, where it would take a typed result as meant. */
export function isUnwritten({ output, producer, ready }: PendingResult): boolean {
  return !ready && producer === BY_HAND && !output.content && !output.isError && !output.running;
}

/** Keeps a call from its result source until the user has answered it, or has handed it back. */
export function leaveToUser(conversation: Conversation, call: Call, changes?: StateChanges): Conversation {
  const pending = { output: { content: '' }, producer: BY_HAND, ready: false, changes };
  return withPendingResult(conversation, call.id, pending);
}

/** An edit makes the result the user's own. One that leaves nothing takes it back, if no source would then answer. */
export function withEditedResult(conversation: Conversation, call: Call, change: ToolResult): Conversation {
  const branch = branchOf(conversation);
  const before = pendingResultOf(branch, call.id);
  const output = { ...before?.output, ...change };
  const pending = { changes: before?.changes, output, producer: BY_HAND, ready: false };
  const isTakenBack = isUnwritten(pending) && !pending.changes && isAnsweredByHand(branch.setup, call);
  return withPendingResult(conversation, call.id, isTakenBack ? undefined : pending);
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
