import { totalsOf, totalsOfRequests, type Totals } from '@/lib/conversation/totals';
import { asString } from '@/lib/protocol/json';
import type { ProfiledCall } from './activity';
import { wholeOf, type Profile } from './profile';
import type { ProfiledRequest, Range } from './requests';
import { cutTo, lengthOf, type Span } from './spans';

export interface ToolSummary {
  readonly name: string;
  calls: number;
  errors: number;
}

/** What is not known is undefined. */
export interface Summary {
  /** With the sub-agents. */
  readonly totals: Totals;
  readonly subAgents: { readonly count: number; readonly totals: Totals };
  /** From the first request to the last response or result. */
  readonly durationMs?: number;
  /** How much of that a model or a tool was at work. */
  readonly workingMs?: number;
  readonly calls: number;
  readonly failedCalls: number;
  /** The most called comes first. */
  readonly tools: readonly ToolSummary[];
  readonly cacheMisses: number;
  /** The main agent's last stop reason, or the type of its last failure. */
  readonly outcome?: string;
  /** The request that `outcome` is of. */
  readonly last?: ProfiledRequest;
}

export function summaryOf(profile: Profile, { from, to }: Range = wholeOf(profile)): Summary {
  const requests = profile.requests.slice(from, to);
  const recorded = requests.filter((request): request is Required<ProfiledRequest> => !!request.exchange);
  const delegated = recorded.filter(({ subAgent }) => subAgent);
  const calls = profile.calls.filter(({ request }) => request.index >= from && request.index < to);
  const busy = cutTo(profile.busy, periodOf(profile, { from, to }));
  const last = requests.findLast(({ subAgent }) => !subAgent) ?? requests.at(-1);
  const [first, final] = [busy[0], busy.at(-1)];
  return {
    totals:
      requests.length === profile.requests.length
        ? totalsOf(profile.run)
        : totalsOfRequests(recorded, requests.length - recorded.length),
    subAgents: {
      count: new Set(delegated.map(({ subAgent }) => subAgent)).size,
      totals: totalsOfRequests(delegated),
    },
    durationMs: (first && final && final.end - first.start) || undefined,
    workingMs: lengthOf(busy) || undefined,
    calls: calls.length,
    failedCalls: calls.filter(({ isFailed }) => isFailed).length,
    tools: toolsOf(calls),
    cacheMisses: requests.filter(({ miss }) => miss).length,
    outcome: last?.exchange?.failure?.type ?? (asString(last?.exchange?.response?.stop_reason) || undefined),
    last,
  };
}

function toolsOf(calls: readonly ProfiledCall[]): ToolSummary[] {
  const tools = new Map<string, ToolSummary>();
  for (const { tool: name, isFailed } of calls) {
    let tool = tools.get(name);
    if (!tool) tools.set(name, (tool = { name, calls: 0, errors: 0 }));
    tool.calls++;
    if (isFailed) tool.errors++;
  }
  return [...tools.values()].sort((a, b) => b.calls - a.calls);
}

/** From a range's first request until the one after it went out. A call or a sub-agent may reach beyond either. */
export function periodOf({ requests }: Profile, { from, to }: Range): Span {
  const [first, last, next] = [requests[from], requests[to - 1], requests[to]];
  return {
    start: (from > 0 ? first?.exchange?.startedAt : undefined) ?? -Infinity,
    end: Math.max(next?.exchange?.startedAt ?? Infinity, last?.time?.end ?? 0),
  };
}

/** Rounded down, so that 100% means all of it. */
export const percentFromCache = (read: number, input: number): number => Math.floor((100 * read) / input);
