import { branchOf, type Conversation } from '@/lib/conversation/conversation';
import { historyOf } from '@/lib/conversation/history';
import { toolFor } from '@/lib/conversation/setup';
import { exchangeAt } from '@/lib/conversation/tree';
import { blocksOf, textOf } from '@/lib/protocol/blocks';
import type { Failure } from '@/lib/protocol/failure';
import type { JsonObject } from '@/lib/protocol/json';
import type { Call, Result } from '@/lib/protocol/pairing';
import { kindOf, type ToolKind } from '@/lib/protocol/tools';
import type { Check } from './lesson';

// What lessons ask of a conversation.

/** The last message's response, where that message is one. */
export const lastResponse = (conversation: Conversation): JsonObject | undefined =>
  exchangeAt(conversation.tree, branchOf(conversation).head)?.response;

/** Why the request that ended with the last message failed, where it did. */
export function lastFailure(conversation: Conversation): Failure | undefined {
  const exchange = conversation.tree.exchanges.at(-1);
  return exchange?.parent === branchOf(conversation).head ? exchange?.failure : undefined;
}

export const callsIn = (conversation: Conversation): Call[] =>
  historyOf(conversation).pairing.entries.flatMap((entry) => entry.calls);

export const resultsIn = (conversation: Conversation): Result[] =>
  historyOf(conversation).pairing.entries.flatMap((entry) => entry.results);

export const stoppedWith =
  (reason: string): Check =>
  (conversation) =>
    lastResponse(conversation)?.stop_reason === reason;

export const lastText = (conversation: Conversation): string =>
  textOf(blocksOf(historyOf(conversation).messages.at(-1)));

export const hasMessages =
  (count: number): Check =>
  (conversation) =>
    historyOf(conversation).path.length >= count;

export const hasCalls =
  (count: number): Check =>
  (conversation) =>
    callsIn(conversation).length === count;

export const called =
  (kind: ToolKind): Check =>
  (conversation) =>
    callsIn(conversation).some(({ block }) => {
      const tool = toolFor(branchOf(conversation).setup, block);
      return tool !== undefined && kindOf(tool.definition) === kind;
    });

export const all =
  (...checks: Check[]): Check =>
  (conversation) =>
    checks.every((check) => check(conversation));
