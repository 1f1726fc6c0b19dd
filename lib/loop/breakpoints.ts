import type { Finding, Severity } from '@/lib/contract/rule';
import type { Breakpoint } from '@/lib/conversation/breakpoint';
import { branchOf, withBranch, type PendingResult, type Conversation } from '@/lib/conversation/conversation';
import { historyOf } from '@/lib/conversation/history';
import { toolFor } from '@/lib/conversation/setup';
import { exchangeAt } from '@/lib/conversation/tree';
import { isFailedResult } from '@/lib/protocol/blocks';
import type { Call, PairedMessage, Result } from '@/lib/protocol/pairing';
import { meetsAll } from '@/lib/tools/conditions';
import { cannotRewind } from '@/lib/tools/kinds';
import type { ProducedResult } from '@/lib/tools/source';
import type { LoopHost } from './host';

const GRAVITY: Record<Severity, number> = { advice: 0, warning: 1, error: 2 };

const enabledIn = ({ breakpoints = [] }: Conversation): Breakpoint[] =>
  breakpoints.filter(({ enabled }) => enabled);
const armed = (host: LoopHost): Breakpoint[] => (host.stopsAtBreakpoints ? enabledIn(host.read()) : []);

function catchesCall(breakpoint: Breakpoint, conversation: Conversation, { block }: Call): boolean {
  if (breakpoint.kind !== 'call') return false;
  const isTool = !breakpoint.tool || breakpoint.tool === toolFor(branchOf(conversation).setup, block)?.key;
  return isTool && meetsAll(block.input ?? {}, breakpoint.when);
}

/** A result source's result, pending: ready to send, or held by a breakpoint for the user to look at. */
export function answerOrHold(
  host: LoopHost,
  call: Call,
  { output, producer, changes }: ProducedResult,
): PendingResult {
  const hit = armed(host).find((breakpoint) =>
    breakpoint.kind === 'error' ? output.isError : catchesCall(breakpoint, host.read(), call),
  );
  return { output, producer, changes, ready: !hit, ...(hit && { heldBy: hit.id }) };
}

const isHeld = (pending: PendingResult): boolean => pending.heldBy !== undefined && !pending.ready;

export function holdingBreakpoint(host: LoopHost): Breakpoint | undefined {
  const held = Object.values(branchOf(host.read()).answers ?? {}).filter(isHeld);
  return armed(host).find(({ id }) => held.some(({ heldBy }) => heldBy === id));
}

/** Going on from a breakpoint accepts what it held, edited or not. */
export function releaseHeld(conversation: Conversation): Conversation {
  const answers = Object.entries(branchOf(conversation).answers ?? {});
  if (!answers.some(([, pending]) => isHeld(pending))) return conversation;
  const released = answers.map(
    ([id, pending]) => [id, isHeld(pending) ? { ...pending, ready: true } : pending] as const,
  );
  return withBranch(conversation, { answers: Object.fromEntries(released) });
}

/**
 * The breakpoint that a step's new message sets off. It fires after the step, so the next one cannot hit it
 * again. Server tools have run by then: their calls and errors can be looked at, but not changed. A call to a
 * tool that cannot rewind stops here too, before it runs.
 */
export async function breakpointAfter(host: LoopHost): Promise<Breakpoint | undefined> {
  const conversation = host.read();
  const { index = 0, calls = [], results = [] } = historyOf(conversation).pairing.entries.at(-1) ?? {};
  const breakpoints = armed(host);
  const onServer = ({ side }: Call | Result): boolean => side === 'server';
  const cannotBeTakenBack = (call: Call): boolean => {
    const tool = toolFor(branchOf(conversation).setup, call.block);
    return onServer(call) || (tool !== undefined && cannotRewind(tool));
  };
  const news = { index, calls: calls.filter(cannotBeTakenBack), results: results.filter(onServer) };
  const findings = watchesFindings(breakpoints) ? await newFindings(conversation) : [];
  return breakpoints.find((breakpoint) => setsOff(breakpoint, conversation, news, findings));
}

/** In recorded history, the first message from `start` on that sets off a breakpoint. */
export async function firstBreakFrom(conversation: Conversation, start: number): Promise<number | undefined> {
  const breakpoints = enabledIn(conversation);
  const findings = watchesFindings(breakpoints) ? await findingsIn(conversation) : [];
  const byMessage = new Map<unknown, Finding[]>();
  for (const finding of findings) {
    const [field, index] = finding.path;
    if (field === 'messages') byMessage.set(index, [...(byMessage.get(index) ?? []), finding]);
  }
  const breaks = (entry: PairedMessage): boolean =>
    breakpoints.some((breakpoint) => setsOff(breakpoint, conversation, entry, byMessage.get(entry.index)));
  return historyOf(conversation).pairing.entries.slice(start).find(breaks)?.index;
}

function setsOff(
  breakpoint: Breakpoint,
  conversation: Conversation,
  { index, calls, results }: Pick<PairedMessage, 'index' | 'calls' | 'results'>,
  findings: readonly Finding[] = [],
): boolean {
  switch (breakpoint.kind) {
    case 'call':
      return calls.some((call) => catchesCall(breakpoint, conversation, call));
    case 'error':
      return results.some(({ block }) => isFailedResult(block));
    case 'stop-reason': {
      const exchange = exchangeAt(conversation.tree, historyOf(conversation).path[index]);
      return exchange?.response?.stop_reason === breakpoint.reason;
    }
    case 'finding':
      return findings.some(({ severity }) => GRAVITY[severity] >= GRAVITY[breakpoint.severity]);
  }
}

const watchesFindings = (breakpoints: readonly Breakpoint[]): boolean =>
  breakpoints.some(({ kind }) => kind === 'finding');

/** The findings that the last message brought. */
async function newFindings(conversation: Conversation): Promise<Finding[]> {
  const placeOf = ({ rule, path }: Finding): string => [rule, ...path].join();
  const known = new Set((await findingsIn(conversation, -1)).map(placeOf));
  return (await findingsIn(conversation)).filter((finding) => !known.has(placeOf(finding)));
}

/** The rules are loaded only for a breakpoint that needs them. */
async function findingsIn(conversation: Conversation, end?: number): Promise<readonly Finding[]> {
  const [{ checkRequest }, { withOutcomes }] = await Promise.all([
    import('@/lib/contract/check'),
    import('@/lib/contract/outcomes'),
  ]);
  const { setup, head } = branchOf(conversation);
  const messages = historyOf(conversation).messages.slice(0, end);
  return withOutcomes(checkRequest(setup, messages, 'record'), conversation.tree, head).findings;
}
