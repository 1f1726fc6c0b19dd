import { sameJson, type Json } from '@/lib/protocol/json';
import { sameMessage } from '@/lib/protocol/loose';
import { commonPrefixLength } from '@/lib/protocol/pairing';
import { labelOf } from '@/lib/protocol/tools';
import type { Branch } from '@/lib/conversation/conversation';
import { historyTo, type History } from '@/lib/conversation/history';
import { enabledTools, type Setup, type ToolEntry } from '@/lib/conversation/setup';
import { changedFields, fieldsOf } from '@/lib/conversation/setup-changes';
import type { Tree } from '@/lib/conversation/tree';

export type Both<Value> = readonly [left: Value, right: Value];

export interface SetupChange {
  /** A parameter, a header, a tool, or a tool's result source. */
  readonly name: string;
  readonly values: Both<Json | undefined>;
}

export interface Comparison {
  /** How many messages the two begin with alike. */
  readonly shared: number;
  readonly histories: Both<History>;
  readonly setupChanges: readonly SetupChange[];
}

export function compare(tree: Tree, [left, right]: Both<Branch>): Comparison {
  const histories = [historyTo(tree, left.head), historyTo(tree, right.head)] as const;
  return {
    shared: commonPrefixLength(histories[0].messages, histories[1].messages, sameMessage),
    histories,
    setupChanges: setupChangesOf(left.setup, right.setup),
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
