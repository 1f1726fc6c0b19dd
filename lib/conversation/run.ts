import { blocksOf, isBlock, roleOf } from '@/lib/protocol/blocks';
import { asString } from '@/lib/protocol/json';
import { attached } from '@/lib/util/attached';
import { failedAttempts } from './attempts';
import type { BranchId, Branched, Conversation } from './conversation';
import { rewriteBefore, type Rewrite } from './rewrites';
import { sendersOf, type Senders } from './senders';
import {
  exchangeAt,
  messageAt,
  pathTo,
  rowAt,
  type Exchange,
  type ExchangeId,
  type NodeId,
  type Tree,
} from './tree';

export interface SubAgent {
  /** Its first branch. A compaction or a rewind gives it more. */
  readonly branch: BranchId;
  readonly name: string;
  /** The id of the call that started it, and the exchange that made the call, where the trace has them. */
  readonly startedBy?: string;
  readonly startedIn?: ExchangeId;
}

export interface RunRequest {
  readonly id: ExchangeId;
  readonly exchange: Exchange;
  /** The branch that sent it. */
  readonly branch: BranchId;
  /** Undefined for the main agent. */
  readonly subAgent?: SubAgent;
  /** What the client did to the history since `exchange.previous`: a trim, a compaction or an edit. */
  readonly rewrite?: Rewrite;
  /** It goes on from an earlier point than its agent's last response. */
  readonly isRewind: boolean;
}

/** Every request that one program sent for one conversation: through trims, compactions, rewinds, retries and sub-agents. */
export interface Run {
  readonly tree: Tree;
  /** In the order sent. */
  readonly requests: readonly RunRequest[];
  readonly subAgents: readonly SubAgent[];
  /** Where each of its branches ends. */
  readonly heads: readonly (NodeId | null)[];
  /** How many turns the trace holds only as history, without their requests. */
  readonly unrecordedTurns: number;
}

const ORIGINAL = -1;
const known = attached<Senders, Map<BranchId, Run>>();

/**
 * The run that a branch belongs to. All that a program did is one run. A branch that the user made is another,
 * which shares what came before it. It is the same object until the tree or a branch's place changes.
 */
export function runOf(
  conversation: Branched & Partial<Pick<Conversation, 'current'>>,
  branch = conversation.current ?? 0,
): Run {
  const senders = sendersOf(conversation);
  const runs = known.get(senders) ?? new Map<BranchId, Run>();
  known.set(senders, runs);
  const original = runs.get(ORIGINAL) ?? originalRun(conversation, senders);
  runs.set(ORIGINAL, original);
  const { head, deleted } = rowAt(conversation.branches, branch);
  if (senders.isOriginal[branch] && !deleted) return original;
  const run = runs.get(branch) ?? runUpTo(head, original, senders);
  runs.set(branch, run);
  return run;
}

function originalRun({ tree, branches }: Branched, { branchOf, isOriginal, unrecordedTurns }: Senders): Run {
  const agents = subAgentsByBranch(tree, branches);
  const belongs = (id: BranchId): boolean => Boolean(isOriginal[id]) && !branches[id]?.deleted;
  const sent: Sent[] = [];
  branchOf.forEach((branch, id) => {
    if (belongs(branch)) sent.push({ id, branch, subAgent: agents.get(branch) });
  });
  const heads = branches.filter((_, id) => belongs(id)).map(({ head }) => head);
  // A turn that many rewritten histories repeat counts once.
  const unrecorded = new Set(unrecordedTurns.filter((_, id) => belongs(id)).flat());
  return runWith(tree, byTime(tree, agents.size > 0 ? afterTheirCalls(sent) : sent), heads, unrecorded.size);
}

/** What the original run had sent when it gave the last response that this history has of it, and all since. */
function runUpTo(head: NodeId | null, { tree, requests }: Run, { branchOf }: Senders): Run {
  const path = pathTo(tree, head);
  const own = new Set(path.map((node) => rowAt(tree.nodes, node).exchange).filter((id) => id !== undefined));
  const last = requests.findLastIndex(({ id }) => own.has(id));
  const shared = new Map<ExchangeId, Sent>();
  requests.forEach((request, index) => {
    const { subAgent } = request;
    const isLateHelp = subAgent !== requests[last]?.subAgent && shared.has(subAgent?.startedIn ?? -1);
    if (index <= last || isLateHelp) shared.set(request.id, request);
  });
  for (const { exchange } of failedAttempts(tree, path)) own.add(exchange);
  const since = [...own]
    .filter((id) => !shared.has(id))
    .sort((a, b) => a - b)
    .map((id) => ({ id, branch: rowAt(branchOf, id) }));
  const unrecorded = path.filter(
    (node) => !exchangeAt(tree, node) && roleOf(messageAt(tree, node)) === 'assistant',
  );
  return runWith(tree, [...shared.values(), ...since], [head], unrecorded.length);
}

type Sent = Pick<RunRequest, 'id' | 'branch' | 'subAgent'>;

function runWith(tree: Tree, sent: readonly Sent[], heads: Run['heads'], unrecordedTurns: number): Run {
  const lastAnswered = new Map<SubAgent | undefined, ExchangeId | undefined>();
  const requests = sent.map(({ id, branch, subAgent }): RunRequest => {
    const exchange = rowAt(tree.exchanges, id);
    const last = lastAnswered.get(subAgent);
    lastAnswered.set(subAgent, exchange.failure ? last : id);
    const isRewind = last !== undefined && last !== exchange.previous;
    return { id, exchange, branch, subAgent, rewrite: rewriteBefore(tree, id), isRewind };
  });
  return {
    tree,
    requests,
    heads,
    unrecordedTurns,
    subAgents: [...lastAnswered.keys()].filter((agent) => agent !== undefined),
  };
}

function subAgentsByBranch(tree: Tree, branches: Branched['branches']): Map<BranchId, SubAgent> {
  const agents = new Map<BranchId, SubAgent>();
  const byCall = new Map<string | undefined, SubAgent>();
  let callers: Map<string, ExchangeId> | undefined;
  for (const [branch, { name, startedBy, parent }] of branches.entries()) {
    if (startedBy) {
      callers ??= exchangesByCall(tree);
      const agent = byCall.get(startedBy) ?? { branch, name, startedBy, startedIn: callers.get(startedBy) };
      byCall.set(startedBy, agent);
      agents.set(branch, agent);
    } else {
      // A sub-agent whose call is missing from the trace has only its name to show for it.
      const agent = /^sub-agent \d+$/.test(name) ? { branch, name } : agents.get(parent ?? -1);
      if (agent) agents.set(branch, agent);
    }
  }
  return agents;
}

function exchangesByCall(tree: Tree): Map<string, ExchangeId> {
  const callers = new Map<string, ExchangeId>();
  tree.exchanges.forEach(({ reply }, id) => {
    for (const block of reply === undefined ? [] : blocksOf(messageAt(tree, reply)))
      if (isBlock(block, 'tool_use')) callers.set(asString(block.id), id);
  });
  return callers;
}

/** A sub-agent's file is read before or after its parent's. Its requests belong after the call that started it. */
function afterTheirCalls(sent: readonly Sent[]): Sent[] {
  const started = new Map<ExchangeId | undefined, Sent[]>();
  for (const request of sent) {
    const caller = request.subAgent?.startedIn;
    if (!started.get(caller)?.push(request)) started.set(caller, [request]);
  }
  const ordered = new Set<Sent>();
  // In a damaged trace, sub-agents may start one another. They come last.
  const pending = [...(started.get(undefined) ?? []), ...sent].reverse();
  for (let request = pending.pop(); request; request = pending.pop()) {
    if (ordered.has(request)) continue;
    ordered.add(request);
    for (const next of started.get(request.id)?.toReversed() ?? []) pending.push(next);
  }
  return [...ordered];
}

/** A request without a time stays after the one before it. */
function byTime(tree: Tree, sent: readonly Sent[]): Sent[] {
  let at = 0;
  return sent
    .map((request) => ({ request, at: (at = rowAt(tree.exchanges, request.id).startedAt ?? at) }))
    .sort((a, b) => a.at - b.at)
    .map(({ request }) => request);
}
