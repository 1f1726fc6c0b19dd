import { branchOf, type Conversation } from '@/lib/conversation/conversation';
import { historyOf, historyTo } from '@/lib/conversation/history';
import { exchangeAt, type NodeId } from '@/lib/conversation/tree';
import { blocksOf } from '@/lib/protocol/blocks';
import { asString } from '@/lib/protocol/json';
import type { Call } from '@/lib/protocol/pairing';
import { continuationAfter, type Continuation } from '@/lib/protocol/stop-reasons';

export type NextStep =
  /** `resuming` is the stop reason of a paused turn that goes back as it is. */
  | { readonly kind: 'send'; readonly resuming?: string }
  /** `deferred` are server calls that the API runs once the client's calls are answered. */
  | { readonly kind: 'run-tools'; readonly calls: readonly Call[]; readonly deferred: readonly Call[] }
  | { readonly kind: 'ask-user'; readonly after?: Ending };

export interface Ending {
  /** Absent where a trace holds the message without its response. */
  readonly stopReason?: string;
  readonly continuation: Continuation;
  /** Calls that must not be run, because the response was cut off or is to be discarded. */
  readonly unrun: readonly Call[];
}

/** Whether a response was cut off or is to be discarded. */
export const isUnusable = (continuation: Continuation): boolean =>
  continuation === 'truncated' || continuation === 'discard';

/** What a correct loop does after `head`, by default the end of the current branch. */
export function nextStep(
  conversation: Conversation,
  head: NodeId | null = branchOf(conversation).head,
): NextStep {
  const { pairing } = historyTo(conversation.tree, head);
  const last = pairing.entries.at(-1);
  if (!last) return { kind: 'ask-user' };

  const open = pairing.openCalls();
  const calls = open.filter((call) => call.side === 'client');
  const deferred = open.filter((call) => call.side === 'server');
  if (last.role !== 'assistant') {
    // A trace may end between two messages of results. After anything else, the user means to send it as it is.
    const answering = last.role === 'user' && last.results.length === blocksOf(last.message).length;
    return answering && calls.length > 0 ? { kind: 'run-tools', calls, deferred } : { kind: 'send' };
  }

  const stopReason = asString(exchangeAt(conversation.tree, head)?.response?.stop_reason) || undefined;
  const continuation = stopReason ? continuationAfter(stopReason) : inferContinuation(open);
  if (continuation === 'run-tools' && calls.length > 0) return { kind: 'run-tools', calls, deferred };
  if (continuation === 'resume' || (continuation === 'run-tools' && deferred.length > 0)) {
    return { kind: 'send', resuming: stopReason ?? 'pause_turn' };
  }
  return { kind: 'ask-user', after: { stopReason, continuation, unrun: open } };
}

function inferContinuation(open: readonly Call[]): Continuation {
  if (open.some((call) => call.side === 'client')) return 'run-tools';
  return open.length > 0 ? 'resume' : 'finished';
}

/** The raw input of a call whose JSON was cut off or broken. */
export function fragmentOf(conversation: Conversation, call: Call): string | undefined {
  const node = historyOf(conversation).path[call.owner.index];
  return exchangeAt(conversation.tree, node)?.fragments?.[call.index];
}

/** The stop reason of a turn that ended unfinished: cut off or refused. */
export function earlyStopOf(conversation: Conversation): string | undefined {
  const next = nextStep(conversation);
  return next.kind === 'ask-user' && next.after?.continuation !== 'finished'
    ? next.after?.stopReason
    : undefined;
}
