import { depthsOf } from '@/lib/conversation/branch-tree';
import type { BranchId, Conversation } from '@/lib/conversation/conversation';
import type { Run, SubAgent } from '@/lib/conversation/run';
import type { Setup } from '@/lib/conversation/setup';
import { messageAt, pathTo, rowAt } from '@/lib/conversation/tree';
import type { Exchange, ExchangeId, NodeId } from '@/lib/conversation/tree';
import { roleOf } from '@/lib/protocol/blocks';
import { billedUsageOf, costByPart, type CostParts, type Usage } from '@/lib/protocol/usage';
import { spanOf, type Span } from './spans';

/** Where the Loop view shows something. */
export interface Spot {
  readonly branch: BranchId;
  readonly message: number;
  readonly block?: number;
  /** A request that ended with this message, and failed. */
  readonly attempt?: ExchangeId;
}

/** Some of a run's requests, by index: `from` is the first, and `to` the one after the last. */
export interface Range {
  readonly from: number;
  readonly to: number;
}

export interface ProfiledRequest {
  readonly index: number;
  /** Absent where the trace holds only the turn, which some request must have brought. */
  readonly exchange?: Exchange;
  readonly subAgent?: SubAgent;
  readonly setup: Setup;
  readonly parent: NodeId | null;
  readonly reply?: NodeId;
  /** How many messages it sent. */
  readonly length: number;
  readonly spot: Spot;
  readonly time?: Span;
  readonly usage?: Usage;
  readonly cost?: CostParts;
  /** Undefined where it is not known. A request that failed before any usage was free. */
  readonly dollars?: number;
  /** Where the client changed the history first, how many messages that had before. */
  readonly rewrite?: { readonly kind: 'rewritten' | 'rewound'; readonly lengthBefore: number };
}

/** A run's requests. Where the trace has none of their responses, each turn of the history stands for one. */
export function requestsOf({ tree, branches, current }: Conversation, run: Run): ProfiledRequest[] {
  const depths = depthsOf(tree);
  const lengthAt = (node: NodeId | null | undefined): number => depths[node ?? -1] ?? 0;
  const requests: ProfiledRequest[] = [];

  if (run.requests.every(({ exchange }) => exchange.reply === undefined)) {
    const { head, setup } = rowAt(branches, current);
    for (const [length, reply] of pathTo(tree, head).entries()) {
      if (roleOf(messageAt(tree, reply)) !== 'assistant') continue;
      const { parent } = rowAt(tree.nodes, reply);
      const spot = { branch: current, message: length, block: 0 };
      requests.push({ index: requests.length, setup, parent, reply, length, spot });
    }
  }

  const latest = new Map<SubAgent | undefined, NodeId>();
  for (const { id, exchange, branch, subAgent, rewrite, isRewind } of run.requests) {
    const { parent, reply, response, failure, startedAt, durationMs = 0 } = exchange;
    const length = lengthAt(parent);
    const billed = billedUsageOf(response);
    const isFree = billed ? billed.input + billed.output === 0 : failure !== undefined;
    const cost = isFree ? undefined : costByPart(response);
    // A retry follows the same exchange as the attempt before it, whose rewrite it must not report again.
    const isRetry = requests.at(-1)?.parent === parent && requests.at(-1)?.reply === undefined;
    requests.push({
      index: requests.length,
      exchange,
      subAgent,
      setup: rowAt(tree.setups, exchange.setup),
      parent,
      reply,
      length,
      spot:
        reply === undefined
          ? { branch, message: length - 1, attempt: id }
          : { branch, message: length, block: 0 },
      time: spanOf(startedAt, startedAt && startedAt + durationMs),
      usage: isFree ? undefined : billed,
      cost,
      dollars: isFree ? 0 : cost && inputCostOf(cost) + cost.output + cost.serverTools,
      rewrite:
        (rewrite || isRewind) && !isRetry
          ? { kind: rewrite ? 'rewritten' : 'rewound', lengthBefore: lengthAt(latest.get(subAgent)) }
          : undefined,
    });
    if (reply !== undefined) latest.set(subAgent, reply);
  }
  return requests;
}

export const inputCostOf = (cost: CostParts): number => cost.cacheRead + cost.cacheWrite + cost.input;
