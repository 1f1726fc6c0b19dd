import { sameJson, type Json } from '@/lib/protocol/json';
import { sameMessage } from '@/lib/protocol/loose';
import { commonPrefixLength } from '@/lib/protocol/pairing';
import { labelOf } from '@/lib/protocol/tools';
import type { Branch, BranchId, Conversation } from '@/lib/conversation/conversation';
import { historyTo, type History } from '@/lib/conversation/history';
import { toolUses, type ToolUse } from '@/lib/conversation/overview';
import { enabledTools, withDefaults, type Setup, type ToolEntry } from '@/lib/conversation/setup';
import { changedFields, fieldsOf } from '@/lib/conversation/setup-changes';
import { runOf, type Run } from '@/lib/conversation/run';
import { totalsOfRequests, type Totals } from '@/lib/conversation/totals';
import { exchangeAt, originalOf, pathTo, rowAt, type NodeId } from '@/lib/conversation/tree';

export type Both<Value> = readonly [left: Value, right: Value];

export interface SetupChange {
  /** A parameter, a header, a tool, or a tool's result source. */
  readonly name: string;
  readonly values: Both<Json | undefined>;
}

/** What a branch did after the two parted. */
interface Work {
  readonly totals: Totals;
  readonly uses: readonly ToolUse[];
  /** Turns that it holds without having asked for them: edited, or kept from the branch that it was made from. */
  readonly borrowedTurns: number;
}

export interface Comparison {
  /** How many messages the two begin with alike. */
  readonly shared: number;
  readonly histories: Both<History>;
  readonly setupChanges: readonly SetupChange[];
  readonly work: Both<Work>;
}

type Branches = Pick<Conversation, 'tree' | 'branches'>;

export function compare(conversation: Branches, ids: Both<BranchId>): Comparison {
  const { tree, branches } = conversation;
  const [left, right] = [rowAt(branches, ids[0]), rowAt(branches, ids[1])];
  const histories = [historyTo(tree, left.head), historyTo(tree, right.head)] as const;
  const runs = [runOf(conversation, ids[0]), runOf(conversation, ids[1])] as const;
  // Two requests that got the same answer were both paid for, so the work parts where the nodes do.
  const parting = commonPrefixLength(
    histories[0].path,
    histories[1].path,
    (a, b) => originalOf(tree, a) === originalOf(tree, b) && exchangeAt(tree, a) === exchangeAt(tree, b),
  );
  return {
    shared: commonPrefixLength(histories[0].messages, histories[1].messages, sameMessage),
    histories,
    setupChanges: setupChangesOf(withDefaults(left.setup), withDefaults(right.setup)),
    work: [
      workOf(conversation, histories[0], parting, runs[0], runs[1]),
      workOf(conversation, histories[1], parting, runs[1], runs[0]),
    ],
  };
}

function workOf({ tree, branches }: Branches, history: History, parting: number, run: Run, other: Run): Work {
  // An edit always makes a branch, so a turn that is on an original one and has no exchange came with a trace.
  const isOriginal = ({ parent, startedBy }: Branch): boolean =>
    parent === undefined || startedBy !== undefined;
  const traced = new Set(branches.filter(isOriginal).flatMap(({ head }) => pathTo(tree, head)));
  const wasAskedFor = (node: NodeId): boolean => {
    const reply = exchangeAt(tree, node)?.reply;
    return reply === undefined ? traced.has(node) : originalOf(tree, reply) === originalOf(tree, node);
  };
  const turns = history.pairing.entries.slice(parting).filter(({ role }) => role === 'assistant');
  const own = turns.filter(({ index }) => wasAskedFor(rowAt(history.path, index)));
  const asked = own.flatMap(({ index }) => exchangeAt(tree, history.path[index]) ?? []);
  const [shown, paid] = [new Set(history.path.map((node) => exchangeAt(tree, node))), new Set(asked)];
  const shared = new Set(other.requests.map(({ id }) => id));
  // Sub-agents, failed attempts and turns that were trimmed away are in no history.
  for (const { id, exchange, subAgent } of run.requests) {
    const caller = tree.exchanges[subAgent?.startedIn ?? -1];
    if (!shown.has(exchange) && (!shared.has(id) || (caller && paid.has(caller)))) paid.add(exchange);
  }
  return {
    totals: totalsOfRequests(
      Array.from(paid, (exchange) => ({ exchange })),
      own.length - asked.length,
    ),
    uses: toolUses(own),
    borrowedTurns: turns.length - own.length,
  };
}

/** A change to `tools` is told tool by tool, unless none of them shows it, as when they were only reordered. */
function setupChangesOf(left: Setup, right: Setup): SetupChange[] {
  const definitions = toolChanges([left, right], 'tool', ({ definition }) => definition);
  const fields = changedFields(left, right, 'exactly')
    .filter((name) => name !== 'tools' || definitions.length === 0)
    .map((name): SetupChange => ({ name, values: [fieldsOf(left)[name], fieldsOf(right)[name]] }));
  const sources = toolChanges([left, right], 'result source of', ({ source }) => source as Json | undefined);
  return [...fields, ...definitions, ...sources];
}

function toolChanges(
  [left, right]: Both<Setup>,
  what: string,
  partOf: (tool: ToolEntry) => Json | undefined,
): SetupChange[] {
  const partsOf = (setup: Setup): Map<string, Json | undefined> =>
    new Map(enabledTools(setup).map((tool) => [`${what} ${labelOf(tool.definition)}`, partOf(tool)]));
  const [before, after] = [partsOf(left), partsOf(right)];
  return [...new Set([...before.keys(), ...after.keys()])]
    .map((name): SetupChange => ({ name, values: [before.get(name), after.get(name)] }))
    .filter(({ values }) => !sameJson(...values));
}
