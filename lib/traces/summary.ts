import type { Finding } from '@/lib/contract/rule';
import type { Conversation } from '@/lib/conversation/conversation';
import type { RunRequest } from '@/lib/conversation/run';
import { totalsOfRequests } from '@/lib/conversation/totals';
import { rowAt } from '@/lib/conversation/tree';
import { isPartial } from '@/lib/formats/partial';
import { profileOf } from '@/lib/profile/profile';
import { summaryOf, type ToolSummary } from '@/lib/profile/summary';
import { failureOf, nameOfFailure } from '@/lib/protocol/failure';
import { pricedId } from '@/lib/protocol/prices';
import { usageOf } from '@/lib/protocol/usage';
import { groupBy } from '@/lib/util/group';
import type { Described } from './described';

// Throughout, what the trace does not tell is undefined, never 0.

export interface Tokens {
  /** Only the input that the cache had no part in. */
  readonly input: number;
  readonly output: number;
  readonly cacheRead: number;
  readonly cacheWrite: number;
}

interface Used {
  readonly requests?: number;
  readonly tokens?: Tokens;
  readonly dollars?: number;
}

/** A rule that was broken, or a way in which requests failed. */
export interface Cause {
  readonly kind: 'error' | 'failure' | 'warning';
  readonly name: string;
  readonly count: number;
  /** That of its first case. */
  readonly message: string;
}

/** All that is kept of a conversation in a table of many. Its totals include the sub-agents. */
export interface TraceSummary extends Used {
  readonly title: string;
  readonly startedAt?: number;
  readonly durationMs?: number;
  /** The main agent's last stop reason, or the type of its last request's failure. */
  readonly outcome?: string;
  readonly endedInFailure: boolean;
  readonly failedRequests?: number;
  readonly cacheMisses?: number;
  readonly subAgents: Used & { readonly count: number };
  readonly tools: readonly ToolSummary[];
  readonly models: readonly (Used & { readonly name: string })[];
  readonly causes: readonly Cause[];
  readonly isEstimated: boolean;
  readonly isPartial: boolean;
}

/** What is kept of one trace's files. */
export type Summarised = Described<{ readonly summary: TraceSummary }>;

const MESSAGE_LENGTH = 300;

/** The figures of the Profile view. Without `findings`, the only causes are failed requests. */
export function traceSummaryOf(
  conversation: Conversation,
  findings: readonly Finding[],
  profile = profileOf(conversation),
): TraceSummary {
  const { tree, requests } = profile.run;
  const { totals, subAgents, durationMs, outcome, last, tools, cacheMisses } = summaryOf(profile);
  const isRecorded = requests.length > 0;
  const hasOnlyHistory = totals.iterations > 0 && totals.iterations === totals.unrecordedTurns;
  const tokens = isRecorded && !hasOnlyHistory ? usedBy(requests).tokens : undefined;
  const modelOf = ({ exchange }: RunRequest): string | undefined =>
    pricedId(exchange.response?.model ?? rowAt(tree.setups, exchange.setup).params.model) || undefined;
  return {
    title: conversation.title,
    startedAt: requests.find(({ exchange }) => exchange.startedAt)?.exchange.startedAt,
    durationMs,
    outcome,
    endedInFailure: failureOf(last?.exchange) !== undefined,
    requests: isRecorded ? totals.requests : undefined,
    failedRequests: isRecorded ? totals.failedRequests : undefined,
    tokens,
    dollars: isRecorded ? totals.dollars : undefined,
    cacheMisses: tokens && cacheMisses,
    subAgents: { count: subAgents.count, ...usedBy(requests.filter(({ subAgent }) => subAgent)) },
    tools: tools.toSorted((a, b) => b.errors - a.errors),
    models: Array.from(groupBy(requests, modelOf), ([name, own]) => ({ name, ...usedBy(own) })),
    causes: causesOf(requests, findings),
    isEstimated: totals.estimated,
    isPartial: isPartial(conversation),
  };
}

/** Whether this is the conversation that was summarised, though it may have grown since. */
export const isSummaryOf = ({ startedAt, title }: TraceSummary, conversation: Conversation): boolean =>
  startedAt === undefined
    ? title === conversation.title
    : conversation.tree.exchanges.some((exchange) => exchange.startedAt === startedAt);

function usedBy(requests: readonly RunRequest[]): Used {
  const { inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens, dollars } =
    totalsOfRequests(requests);
  const tokens = {
    input: inputTokens - cacheReadTokens - cacheWriteTokens,
    output: outputTokens,
    cacheRead: cacheReadTokens,
    cacheWrite: cacheWriteTokens,
  };
  const isCounted = requests.every(({ exchange }) => exchange.failure ?? usageOf(exchange.response));
  return { requests: requests.length, tokens: isCounted ? tokens : undefined, dollars };
}

function causesOf(requests: readonly RunRequest[], findings: readonly Finding[]): Cause[] {
  const broken = (kind: 'error' | 'warning'): Omit<Cause, 'count'>[] =>
    findings.flatMap(({ severity, rule, message }) =>
      severity === kind ? { kind, name: rule, message } : [],
    );
  const failed = requests.flatMap(({ exchange }): Omit<Cause, 'count'> | [] => {
    const failure = failureOf(exchange);
    return failure ? { kind: 'failure', name: nameOfFailure(failure), message: failure.message } : [];
  });
  const cases = groupBy([...broken('error'), ...failed, ...broken('warning')], keyOfCause);
  return Array.from(cases.values(), (own) => ({
    ...own[0],
    message: own[0].message.slice(0, MESSAGE_LENGTH),
    count: own.length,
  }));
}

export const keyOfCause = ({ kind, name }: Pick<Cause, 'kind' | 'name'>): string => `${kind} ${name}`;
