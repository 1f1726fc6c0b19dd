import { appendMessage } from '@/lib/conversation/append';
import { fork } from '@/lib/conversation/branches';
import {
  answerTo,
  branchOf,
  withAnswer,
  withBranch,
  type Conversation,
} from '@/lib/conversation/conversation';
import { historyOf } from '@/lib/conversation/history';
import { titleOf, UNTITLED } from '@/lib/conversation/title';
import { blocksOf, isBlock, isThinking, textBlock } from '@/lib/protocol/blocks';
import type { Call } from '@/lib/protocol/pairing';
import { nextStep, type Ending } from './next-step';
import { appendResults } from './results';

/**
 * Adds what the user typed as the next message, and keeps the history one that the API accepts. Empty text
 * delivers just the results of async calls that have finished.
 */
export function appendPrompt(conversation: Conversation, text: string): Conversation {
  const step = nextStep(conversation);
  const ending = step.kind === 'ask-user' ? step.after : undefined;
  let next = withBranch(conversation, { prompt: undefined });
  if (next.title === UNTITLED) next = { ...next, title: titleOf({ content: text }) || UNTITLED };
  if (ending && !canBeSentBack(next, ending)) return appendPrompt(withoutLastResponse(next), text);

  const unrun = ending?.unrun ?? [];
  for (const call of unrun) {
    const content = `Not run: the response ended with stop_reason ${ending?.stopReason}.`;
    next = withAnswer(next, call.id, { output: { content, isError: true }, producer: 'loop', ready: true });
  }
  if (unrun.length === 0 && !hasLateResults(next))
    return appendMessage(next, { role: 'user', content: text });
  return appendResults(next, unrun, text.trim() ? [textBlock(text)] : []);
}

export function hasLateResults(conversation: Conversation): boolean {
  const branch = branchOf(conversation);
  return historyOf(conversation)
    .pairing.runningCalls()
    .some((call) => answerTo(branch, call.id)?.ready);
}

function canBeSentBack(conversation: Conversation, { continuation, unrun }: Ending): boolean {
  const last = blocksOf(historyOf(conversation).messages.at(-1)).at(-1);
  const isUsable = last !== undefined && !isThinking(last) && !(isBlock(last, 'text') && !last.text);
  return isUsable && continuation !== 'discard' && unrun.every((call) => call.side === 'client');
}

/** Forks before the last response, and before any turn whose server calls it was to finish. */
function withoutLastResponse(conversation: Conversation): Conversation {
  const { pairing } = historyOf(conversation);
  let length = pairing.entries.at(-1)?.turnStart ?? 0;
  const isLeftOpen = (call: Call): boolean =>
    call.side === 'server' && pairing.resultsOf(call).every(({ owner }) => owner.index >= length);
  for (const { role, results, calls, turnStart } of pairing.entries.slice(0, length).reverse()) {
    if (role === 'user' && results.length === 0) break;
    if (calls.some(isLeftOpen)) length = turnStart;
  }
  return fork(conversation, length);
}
