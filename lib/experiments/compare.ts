import { sameJson, type Json } from '@/lib/protocol/json';
import { sameMessage } from '@/lib/protocol/loose';
import { commonPrefixLength } from '@/lib/protocol/pairing';
import { labelOf } from '@/lib/protocol/tools';
import type { Branch } from '@/lib/conversation/conversation';
import { historyTo, type History } from '@/lib/conversation/history';
import { enabledTools, type Setup } from '@/lib/conversation/setup';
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
  const [before, after] = [partsOf(left.setup), partsOf(right.setup)];
  const setupChanges = [...new Set([...before.keys(), ...after.keys()])]
    .map((name): SetupChange => ({ name, values: [before.get(name), after.get(name)] }))
    .filter(({ values }) => !sameJson(...values));
  return {
    shared: commonPrefixLength(histories[0].messages, histories[1].messages, sameMessage),
    histories,
    setupChanges,
  };
}

function partsOf(setup: Setup): Map<string, Json | undefined> {
  const { tools, messages, ...params } = setup.params;
  return new Map([
    ...Object.entries(params),
    ['anthropic-beta', setup.betas],
    ['anthropic-version', setup.version],
    ...enabledTools(setup).flatMap(({ definition, source }): [string, Json | undefined][] => [
      [`tool ${labelOf(definition)}`, definition],
      [`result source of ${labelOf(definition)}`, source as Json | undefined],
    ]),
  ]);
}
