import { cacheMissOf, type CacheMiss } from '@/lib/conversation/cache-miss';
import type { BranchId, Conversation } from '@/lib/conversation/conversation';
import type { Run, RunRequest, SubAgent } from '@/lib/conversation/run';
import type { Setup } from '@/lib/conversation/setup';
import { billOf } from '@/lib/conversation/totals';
import { messageAt, pathTo, rowAt } from '@/lib/conversation/tree';
import type { Exchange, ExchangeId, NodeId } from '@/lib/conversation/tree';
import { roleOf } from '@/lib/protocol/blocks';
import { sameJson } from '@/lib/protocol/json';
import type { CostParts, Usage } from '@/lib/protocol/usage';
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
  readonly miss?: CacheMiss;
  /** Where the client changed the history first, how many messages that had before. */
  readonly rewrite?: { readonly kind: 'rewritten' | 'rewound'; readonly lengthBefore: number };
}

/**
 * A run's requests. Where the trace has none of their responses, each turn of the history stands for one. For as
 * long as they are the same as the `earlier` ones, they are the same objects.
 */
export function* requestsOf(
  { tree, branches, current }: Conversation,
  run: Run,
  depths: readonly number[],
  earlier: readonly ProfiledRequest[],
): Generator<ProfiledRequest> {
  const lengthAt = (node: NodeId | null | undefined): number => depths[node ?? -1] ?? 0;
  let last: ProfiledRequest | undefined;
  let index = 0;
  const known = (branch: BranchId): ProfiledRequest | undefined =>
    last === earlier[index - 1] && earlier[index]?.spot.branch === branch ? earlier[index] : undefined;

  if (run.requests.every(({ exchange }) => exchange.reply === undefined)) {
    const { head, setup } = rowAt(branches, current);
    for (const [length, reply] of pathTo(tree, head).entries()) {
      if (roleOf(messageAt(tree, reply)) !== 'assistant') continue;
      const { parent } = rowAt(tree.nodes, reply);
      const spot = { branch: current, message: length, block: 0 };
      const same = known(current);
      const isSame = same?.reply === reply && same.setup === setup && !same.exchange;
      yield (last = isSame ? same : { index, setup, parent, reply, length, spot });
      index++;
    }
  }

  /** By sub-agent, its latest request that was answered. */
  const answered = new Map<SubAgent | undefined, ProfiledRequest>();
  /** Each run names its sub-agents with objects of its own. */
  const agents = new Map<SubAgent | undefined, SubAgent | undefined>();
  const measure = ({ id, exchange, branch, subAgent, rewrite, isRewind }: RunRequest): ProfiledRequest => {
    const { parent, reply, startedAt, durationMs = 0 } = exchange;
    const { usage, cost, dollars } = billOf(exchange);
    const length = lengthAt(parent);
    // A retry follows the same exchange as the attempt before it, whose rewrite it must not report again.
    const isRetry = last?.parent === parent && last.reply === undefined;
    return {
      index,
      exchange,
      subAgent: agents.get(subAgent) ?? subAgent,
      setup: rowAt(tree.setups, exchange.setup),
      parent,
      reply,
      length,
      spot:
        reply === undefined
          ? { branch, message: length - 1, attempt: id }
          : { branch, message: length, block: 0 },
      time: spanOf(startedAt, startedAt && startedAt + durationMs),
      usage,
      cost,
      dollars,
      miss: usage && cacheMissOf(tree, exchange),
      rewrite:
        (rewrite || isRewind) && !isRetry
          ? { kind: rewrite ? 'rewritten' : 'rewound', lengthBefore: lengthAt(answered.get(subAgent)?.reply) }
          : undefined,
    };
  };
  for (const sent of run.requests) {
    const same = known(sent.branch);
    const isSame = same?.exchange === sent.exchange && sameJson(same.subAgent, sent.subAgent);
    yield (last = isSame ? same : measure(sent));
    index++;
    if (sent.subAgent) agents.set(sent.subAgent, last.subAgent);
    if (last.reply !== undefined) answered.set(sent.subAgent, last);
  }
}

export const inputCostOf = (cost: CostParts): number => cost.cacheRead + cost.cacheWrite + cost.input;
