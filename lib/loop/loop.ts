import { appendExchange } from '@/lib/conversation/append';
import { branchOf, withBranch, type Conversation } from '@/lib/conversation/conversation';
import type { Breakpoint } from '@/lib/conversation/breakpoint';
import { historyOf } from '@/lib/conversation/history';
import { requestBody } from '@/lib/conversation/setup';
import type { Outcome, ModelSourceKind } from '@/lib/conversation/tree';
import { sendRequest } from '@/lib/model/client';
import type { Failure } from '@/lib/protocol/failure';
import type { Call } from '@/lib/protocol/pairing';
import { DEFAULT_REQUEST_LIMIT, type LoopHost } from './host';
import { breakpointAfter, holdingBreakpoint, releaseHeld } from './breakpoints';
import { nextSetup } from './next-request';
import { nextStep } from './next-step';
import { appendResults } from './results';
import { collectResults } from './run-tools';

/** Why the loop cannot go on by itself. */
export type Halt =
  | { readonly kind: 'ended' }
  | { readonly kind: 'waiting'; readonly calls: readonly Call[] }
  | { readonly kind: 'failed'; readonly failure: Failure }
  | { readonly kind: 'stopped' }
  | { readonly kind: 'breakpoint'; readonly breakpoint: Breakpoint }
  | { readonly kind: 'limit'; readonly requests: number };

/** Stands round each request of a run. It may wait before it calls `send`, or halt the run instead. */
export type Gate = (send: () => Promise<Halt | undefined>) => Promise<Halt | undefined>;

const OPEN: Gate = (send) => send();

/** Sends a request and reads its response, or collects and appends the results. */
export async function step(host: LoopHost, signal: AbortSignal, gate = OPEN): Promise<Halt | undefined> {
  const next = nextStep(host.read());
  if (next.kind === 'ask-user') return { kind: 'ended' };
  const halt = await (next.kind === 'send'
    ? gate(() => send(host, signal))
    : runTools(host, next.calls, signal));
  if (!halt) return haltAt(await breakpointAfter(host));
  if (halt.kind === 'waiting') return haltAt(holdingBreakpoint(host)) ?? halt;
  return halt;
}

const haltAt = (breakpoint?: Breakpoint): Halt | undefined =>
  breakpoint && { kind: 'breakpoint', breakpoint };

/** Steps until something halts the loop. Every request counts towards the limit, resumed pauses too. */
export async function run(
  host: LoopHost,
  signal: AbortSignal,
  limit = DEFAULT_REQUEST_LIMIT,
  gate = OPEN,
): Promise<Halt> {
  let requests = 0;
  while (!signal.aborted) {
    if (nextStep(host.read()).kind === 'send' && ++requests > limit)
      return { kind: 'limit', requests: limit };
    const halt = await step(host, signal, gate);
    if (halt) return halt;
  }
  return { kind: 'stopped' };
}

/** Sends the history as it stands, whatever a correct loop would do next. */
export async function send(host: LoopHost, signal: AbortSignal): Promise<Halt | undefined> {
  const conversation = host.read();
  const model = host.modelFor(conversation);
  const { kind: source } = model;
  const setup = nextSetup(conversation, source);
  const { head: parent } = branchOf(conversation);
  const showProgress = (partial: Outcome): void =>
    host.update((latest) => ({ ...latest, inFlight: { ...partial, source, parent, setup } }));

  showProgress({ startedAt: Date.now() });
  const body = requestBody(setup, historyOf(conversation).messages);
  const { betas, version } = setup;
  const outcome = await sendRequest(model, { body, betas, version, signal }, showProgress);
  host.update((latest) => appendExchange(withoutSpentInput(latest, source, outcome), source, setup, outcome));
  return outcome.failure && { kind: 'failed', failure: outcome.failure };
}

/** A scenario and a written turn each serve one request, and are kept for the retry of one that never used them. */
function withoutSpentInput(
  conversation: Conversation,
  source: ModelSourceKind,
  { failure }: Outcome,
): Conversation {
  if (source === 'you' && !failure) return withBranch(conversation, { reply: undefined });
  if (source !== 'simulator' || !conversation.simulation?.next || failure?.status === 400)
    return conversation;
  return { ...conversation, simulation: { ...conversation.simulation, next: undefined } };
}

async function runTools(
  host: LoopHost,
  calls: readonly Call[],
  signal: AbortSignal,
): Promise<Halt | undefined> {
  host.update(releaseHeld);
  try {
    const waiting = await collectResults(host, calls, signal);
    if (waiting.length > 0) return { kind: 'waiting', calls: waiting };
  } catch (error) {
    if (signal.aborted) return { kind: 'stopped' };
    throw error;
  }
  host.update((conversation) => appendResults(conversation, calls));
  return undefined;
}
