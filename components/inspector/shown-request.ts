import { latestExchange } from '@/lib/conversation/append';
import { pendingResultOf, branchOf, withBranch, type Conversation } from '@/lib/conversation/conversation';
import { historyOf, historyTo } from '@/lib/conversation/history';
import { requestBody, type Setup } from '@/lib/conversation/setup';
import { rowAt, type Exchange, type Tree } from '@/lib/conversation/tree';
import { nextSetup } from '@/lib/loop/next-request';
import { nextStep } from '@/lib/loop/next-step';
import { planPrompt } from '@/lib/loop/prompt';
import { resultBlock, resultBlocks } from '@/lib/loop/results';
import t from '@/lib/messages/en/inspector';
import type { Json, JsonObject } from '@/lib/protocol/json';
import { selectedExchange } from '@/lib/store/exchanges';
import { positionOf, type WorkbenchState } from '@/lib/store/workbench';

export interface ShownRequest {
  readonly setup: Setup;
  readonly body: JsonObject;
  /** The body of the request before it. */
  readonly before?: JsonObject;
  readonly status: 'sent' | 'inferred' | 'next';
}

/** The request that the selection belongs to, or else the one that would be sent from there. */
export function shownRequest(state: WorkbenchState): ShownRequest {
  const { tree } = state.conversation;
  const exchange = selectedExchange(state);
  if (exchange) {
    const before = bodyOf(tree, tree.exchanges[exchange.previous ?? -1]);
    const status = exchange.inferred ? 'inferred' : 'sent';
    return { setup: rowAt(tree.setups, exchange.setup), body: bodyOf(tree, exchange) ?? {}, before, status };
  }
  const head = historyOf(state.conversation).path[positionOf(state) - 1] ?? null;
  const isAtEnd = head === branchOf(state.conversation).head;
  const conversation = isAtEnd
    ? state.conversation
    : withBranch(state.conversation, { head, answers: {}, prompt: '' });
  const setup = nextSetup(conversation);
  const body = requestBody(setup, nextMessages(conversation));
  return {
    setup,
    body,
    before: bodyOf(tree, tree.exchanges[latestExchange(tree, head) ?? -1]),
    status: 'next',
  };
}

function bodyOf(tree: Tree, exchange: Exchange | undefined): JsonObject | undefined {
  return (
    exchange && requestBody(rowAt(tree.setups, exchange.setup), historyTo(tree, exchange.parent).messages)
  );
}

/** The messages of the next request, the one that is still being put together included. */
function nextMessages(conversation: Conversation): readonly Json[] {
  const branch = branchOf(conversation);
  const { messages } = historyOf(conversation);
  const next = nextStep(conversation);
  if (next.kind === 'send') return messages;
  if (next.kind === 'ask-user') {
    const { base, message } = planPrompt(conversation, branch.prompt || t.awaitingMessage);
    return [...historyOf(base).messages, message];
  }
  const awaited = next.calls.map((call) =>
    resultBlock(call, pendingResultOf(branch, call.id)?.output ?? { content: t.awaitingResult }),
  );
  return [...messages, { role: 'user', content: [...awaited, ...resultBlocks(conversation, [])] }];
}
