import { appendMessage } from '@/lib/conversation/append';
import { answerTo, branchOf, withBranch, type Conversation } from '@/lib/conversation/conversation';
import { historyOf } from '@/lib/conversation/history';
import type { ToolOutput } from '@/lib/conversation/result-source';
import { isList, withFields, type Json, type JsonObject } from '@/lib/protocol/json';
import type { Call } from '@/lib/protocol/pairing';

/** The API refuses an error without content. */
const UNEXPLAINED_ERROR = 'The tool failed.';

export function resultBlock(call: Call, { content, isError, running }: ToolOutput): JsonObject {
  const isEmpty = !content || (isList(content) && content.length === 0);
  return withFields(
    { type: 'tool_result', tool_use_id: call.id },
    {
      toolset_name: call.block.toolset_name ?? undefined,
      content: isError && isEmpty ? UNEXPLAINED_ERROR : content,
      is_error: isError || undefined,
      status: running && !isError ? 'running' : undefined,
    },
  );
}

/** Appends one user message: the ready answers to these calls and to any running ones, and then `after`. */
export function appendResults(
  conversation: Conversation,
  calls: readonly Call[],
  after: readonly Json[] = [],
): Conversation {
  const branch = branchOf(conversation);
  const answered = [...calls, ...historyOf(conversation).pairing.runningCalls()].flatMap((call) => {
    const answer = answerTo(branch, call.id);
    return answer?.ready ? [{ call, ...answer }] : [];
  });
  const producers = Object.fromEntries(answered.map(({ call, producer }) => [call.id, producer]));
  // Answers are kept in the order in which they were made, which is the order in which the state changed.
  const used = Object.entries(branch.answers ?? {}).filter(([id]) => Object.hasOwn(producers, id));
  const unused = Object.entries(branch.answers ?? {}).filter(([id]) => !Object.hasOwn(producers, id));
  const changes = Object.fromEntries(used.flatMap(([, answer]) => Object.entries(answer.changes ?? {})));
  const content = [...answered.map(({ call, output }) => resultBlock(call, output)), ...after];
  const appended = appendMessage(conversation, { role: 'user', content }, { producers, changes });
  return withBranch(appended, { answers: Object.fromEntries(unused) });
}
