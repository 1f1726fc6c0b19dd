import type { Finding, Severity } from '@/lib/contract/rule';
import type { Breakpoint } from '@/lib/conversation/breakpoint';
import { branchOf, withBranch, type Answer, type Conversation } from '@/lib/conversation/conversation';
import { historyOf } from '@/lib/conversation/history';
import { toolFor } from '@/lib/conversation/setup';
import { exchangeAt } from '@/lib/conversation/tree';
import { isFailedResult } from '@/lib/protocol/blocks';
import type { Call } from '@/lib/protocol/pairing';
import { meetsAll } from '@/lib/tools/conditions';
import type { ToolResult } from '@/lib/tools/source';
import type { LoopHost } from './host';

const GRAVITY: Record<Severity, number> = { advice: 0, warning: 1, error: 2 };

function armed(host: LoopHost): Breakpoint[] {
  const { breakpoints = [] } = host.read();
  return host.stopsAtBreakpoints ? breakpoints.filter(({ enabled }) => enabled) : [];
}

function catchesCall(breakpoint: Breakpoint, conversation: Conversation, { block }: Call): boolean {
  if (breakpoint.kind !== 'call') return false;
  const isTool = !breakpoint.tool || breakpoint.tool === toolFor(branchOf(conversation).setup, block)?.key;
  return isTool && meetsAll(block.input ?? {}, breakpoint.when);
}

/** A source's result as an answer: ready to send, or held by a breakpoint for the user to look at. */
export function answerOrHold(host: LoopHost, call: Call, { output, producer, changes }: ToolResult): Answer {
  const hit = armed(host).find((breakpoint) =>
    breakpoint.kind === 'error' ? output.isError : catchesCall(breakpoint, host.read(), call),
  );
  return { output, producer, changes, ready: !hit, ...(hit && { heldBy: hit.id }) };
}

const isHeld = (answer: Answer): boolean => answer.heldBy !== undefined && !answer.ready;

export function holdingBreakpoint(host: LoopHost): Breakpoint | undefined {
  const held = Object.values(branchOf(host.read()).answers ?? {}).filter(isHeld);
  return armed(host).find(({ id }) => held.some(({ heldBy }) => heldBy === id));
}

/** Going on from a breakpoint accepts what it held, edited or not. */
export function releaseHeld(conversation: Conversation): Conversation {
  const answers = Object.entries(branchOf(conversation).answers ?? {});
  if (!answers.some(([, answer]) => isHeld(answer))) return conversation;
  const released = answers.map(
    ([id, answer]) => [id, isHeld(answer) ? { ...answer, ready: true } : answer] as const,
  );
  return withBranch(conversation, { answers: Object.fromEntries(released) });
}

/**
 * The breakpoint that a step's new message sets off. It fires after the step, so the next one cannot hit it
 * again. Server tools have run by then: their calls and errors can be looked at, but not changed.
 */
export async function breakpointAfter(host: LoopHost): Promise<Breakpoint | undefined> {
  const conversation = host.read();
  const { calls = [], results = [] } = historyOf(conversation).pairing.entries.at(-1) ?? {};
  const breakpoints = armed(host);
  const severities = breakpoints.some(({ kind }) => kind === 'finding')
    ? await newSeverities(conversation)
    : [];
  return breakpoints.find((breakpoint) => {
    switch (breakpoint.kind) {
      case 'call':
        return calls.some((call) => call.side === 'server' && catchesCall(breakpoint, conversation, call));
      case 'error':
        return results.some(({ side, block }) => side === 'server' && isFailedResult(block));
      case 'stop-reason':
        return (
          exchangeAt(conversation.tree, branchOf(conversation).head)?.response?.stop_reason ===
          breakpoint.reason
        );
      case 'finding':
        return severities.some((severity) => GRAVITY[severity] >= GRAVITY[breakpoint.severity]);
    }
  });
}

/** Of the findings that the last message brought. The rules are loaded only for a breakpoint that needs them. */
async function newSeverities(conversation: Conversation): Promise<Severity[]> {
  const { checkRequest } = await import('@/lib/contract/check');
  const { messages } = historyOf(conversation);
  const findingsIn = (length: number): readonly Finding[] =>
    checkRequest(branchOf(conversation).setup, messages.slice(0, length), 'record').findings;
  const placeOf = ({ rule, path }: Finding): string => [rule, ...path].join();
  const known = new Set(findingsIn(messages.length - 1).map(placeOf));
  return findingsIn(messages.length).flatMap((finding) =>
    known.has(placeOf(finding)) ? [] : finding.severity,
  );
}
