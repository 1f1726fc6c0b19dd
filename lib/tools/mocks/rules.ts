import type { MockReply, MockRule, ResultSourceConfig } from '@/lib/conversation/result-source';
import type { ToolEntry } from '@/lib/conversation/setup';
import { meetsAll } from '../conditions';
import type { ToolCall } from '../source';

export type IdentifiedRule = MockRule & { readonly id: string };

/** A tool's rules, in use or set aside, each with its id spelt out. */
export function rulesOf({ source }: ToolEntry): IdentifiedRule[] {
  return (source?.rules ?? []).map((rule, index) => ({ ...rule, id: rule.id ?? String(index) }));
}

/** The source that mocks a tool with these rules. */
export function withRules({ source }: ToolEntry, rules: readonly MockRule[]): ResultSourceConfig {
  return { ...source, kind: 'rules', rules };
}

export function matches(rule: MockRule, { name, input }: Pick<ToolCall, 'name' | 'input'>): boolean {
  return (!rule.member || rule.member === name) && meetsAll(input, rule.when);
}

/** Whether a rule's reply depends on how many calls it has answered. */
export const isSequence = (rule: MockRule): boolean =>
  rule.replies.length > 1 || rule.afterLast === 'next-rule';

/** Where the tool state counts the calls that a sequence has answered. */
export const positionKey = (tool: ToolEntry, { id }: IdentifiedRule): string => `mock:${tool.key}:${id}`;

export function replyAfter({ replies, afterLast }: MockRule, answered: number): MockReply | undefined {
  if (afterLast === 'next-rule') return replies[answered];
  return replies[
    afterLast === 'start-over' ? answered % replies.length : Math.min(answered, replies.length - 1)
  ];
}
