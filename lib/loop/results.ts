import { appendMessage } from '@/lib/conversation/append';
import {
  pendingResultOf,
  branchOf,
  withBranch,
  type PendingResult,
  type Conversation,
} from '@/lib/conversation/conversation';
import { historyOf } from '@/lib/conversation/history';
import type { ToolResult } from '@/lib/conversation/result-source';
import t from '@/lib/messages/en/shell';
import { isList, withFields, type Json, type JsonObject } from '@/lib/protocol/json';
import type { Call } from '@/lib/protocol/pairing';

/** The API refuses an error without content, so an empty one is given some. */
export function resultBlock(call: Call, { content, isError, running }: ToolResult): JsonObject {
  const isEmpty = !content || (isList(content) && content.length === 0);
  return withFields(
    { type: 'tool_result', tool_use_id: call.id },
    {
      toolset_name: call.block.toolset_name ?? undefined,
      content: isError && isEmpty ? t.toolFailed : content,
      is_error: isError || undefined,
      status: running && !isError ? 'running' : undefined,
    },
  );
}

function readyResults(
  conversation: Conversation,
  calls: readonly Call[],
): (PendingResult & { call: Call })[] {
  return [...calls, ...historyOf(conversation).pairing.runningCalls()].flatMap((call) => {
    const pending = pendingResultOf(branchOf(conversation), call.id);
    return pending?.ready ? [{ call, ...pending }] : [];
  });
}

/** The ready results of these calls and of any running ones. */
export function resultBlocks(conversation: Conversation, calls: readonly Call[]): JsonObject[] {
  return readyResults(conversation, calls).map(({ call, output }) => resultBlock(call, output));
}

/** Appends the user message that delivers the `resultBlocks` of these calls. */
export function appendResults(
  conversation: Conversation,
  calls: readonly Call[],
  message: Json = { role: 'user', content: resultBlocks(conversation, calls) },
): Conversation {
  const branch = branchOf(conversation);
  const answered = readyResults(conversation, calls);
  const producers = Object.fromEntries(answered.map(({ call, producer }) => [call.id, producer]));
  // Pending results are kept in the order in which they were made, which is the order in which the state changed.
  const used = Object.entries(branch.answers ?? {}).filter(([id]) => Object.hasOwn(producers, id));
  const unused = Object.entries(branch.answers ?? {}).filter(([id]) => !Object.hasOwn(producers, id));
  const changes = Object.fromEntries(used.flatMap(([, pending]) => Object.entries(pending.changes ?? {})));
  const appended = appendMessage(conversation, message, { producers, changes });
  return withBranch(appended, { answers: Object.fromEntries(unused) });
}
