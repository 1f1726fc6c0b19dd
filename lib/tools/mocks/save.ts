import { newId } from '@/lib/conversation/id';
import type {
  InputCondition,
  MockRule,
  ResultSourceConfig,
  ToolResult,
} from '@/lib/conversation/result-source';
import type { ToolEntry } from '@/lib/conversation/setup';
import { asObject, sameJson, type Json } from '@/lib/protocol/json';
import { toolsetNameOf } from '@/lib/protocol/tools';
import { matches, rulesOf, withRules } from './rules';

/** A condition for each field, which is easy to loosen afterwards. */
export function conditionsFor(input: Json): InputCondition[] {
  const fields = Object.entries(asObject(input));
  if (fields.length === 0) return [{ path: '', test: 'is', value: input }];
  return fields.map(([path, value]) => ({ path, test: 'is', value }));
}

/**
 * "Save as mock". The first answer saved serves every input. A later one serves its own input, ahead of those
 * before it. `callName` matters only for a toolset, whose members are mocked one by one.
 */
export function withSavedMock(
  tool: ToolEntry,
  input: Json,
  output: ToolResult,
  callName = '',
): ResultSourceConfig {
  const member = (toolsetNameOf(tool.definition) && callName) || undefined;
  const rule = (when?: readonly InputCondition[]): MockRule => ({
    id: newId(),
    ...(member && { member }),
    ...(when && { when }),
    replies: [{ kind: 'fixed', output }],
  });
  const rules = rulesOf(tool);
  if (tool.source?.kind !== 'rules') return withRules(tool, [rule(), ...rules]);

  const when = conditionsFor(input);
  const others = rules.filter((other) => other.member !== member || !sameJson(other.when, when));
  const rivals = others.filter((other) => matches(other, { name: callName, input }));
  const hasCatchAll = rivals.some((other) => !other.when?.length && other.afterLast !== 'next-rule');
  return withRules(tool, [
    ...(rivals.length > 0 ? [rule(when)] : []),
    ...others,
    ...(hasCatchAll ? [] : [rule()]),
  ]);
}
