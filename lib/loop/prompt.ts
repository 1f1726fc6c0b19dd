import { appendMessage } from '@/lib/conversation/append';
import { fork } from '@/lib/conversation/branches';
import { branchOf, withPendingResult, withBranch, type Conversation } from '@/lib/conversation/conversation';
import { historyOf } from '@/lib/conversation/history';
import { titleOf, UNTITLED } from '@/lib/conversation/title';
import t from '@/lib/messages/en/shell';
import { blocksOf, isBlock, isThinking, textBlock } from '@/lib/protocol/blocks';
import { isList, type JsonObject } from '@/lib/protocol/json';
import { isPrompt, type Call } from '@/lib/protocol/pairing';
import { RESULT_SOURCES } from '@/lib/tools/kinds';
import { isUnwritten } from './by-hand';
import { nextStep, type Ending } from './next-step';
import { appendResults, resultBlocks } from './results';

/** Step, Run and `loopstep run` take what has been typed as meant. */
export function acceptDrafts(conversation: Conversation): Conversation {
  const { answers = {}, prompt = '' } = branchOf(conversation);
  const ready = Object.entries(answers).map(
    ([id, answer]) => [id, { ...answer, ready: !isUnwritten(answer) }] as const,
  );
  const accepted =
    ready.length > 0 ? withBranch(conversation, { answers: Object.fromEntries(ready) }) : conversation;
  const hasMessage = prompt.trim() !== '' || hasLateResults(accepted);
  return hasMessage && nextStep(accepted).kind === 'ask-user' ? appendPrompt(accepted, prompt) : accepted;
}

/**
 * Adds what the user typed as the next message, and keeps the history one that the API accepts. Empty text
 * delivers just the results of async calls that have finished.
 */
export function appendPrompt(conversation: Conversation, text: string): Conversation {
  const { base, unrun, message } = planPrompt(withBranch(conversation, { prompt: undefined }), text);
  const next = base.title === UNTITLED ? { ...base, title: titleOf(message) || UNTITLED } : base;
  return isList(message.content) ? appendResults(next, unrun, message) : appendMessage(next, message);
}

interface PromptPlan {
  /** What the message follows: without a response that cannot go back, and with `unrun` answered. */
  readonly base: Conversation;
  readonly unrun: readonly Call[];
  readonly message: JsonObject;
}

export function planPrompt(conversation: Conversation, text: string): PromptPlan {
  const step = nextStep(conversation);
  const ending = step.kind === 'ask-user' ? step.after : undefined;
  if (ending && !canBeSentBack(conversation, ending))
    return planPrompt(withoutLastResponse(conversation), text);

  const unrun = ending?.unrun ?? [];
  const output = {
    content: t.notRun({ reason: String(ending?.stopReason) }),
    isError: true,
  };
  const base = unrun.reduce(
    (next, call) =>
      withPendingResult(next, call.id, { output, producer: RESULT_SOURCES.loop.producer, ready: true }),
    conversation,
  );
  const results = resultBlocks(base, unrun);
  const content = results.length === 0 ? text : [...results, ...(text.trim() ? [textBlock(text)] : [])];
  return { base, unrun, message: { role: 'user', content } };
}

function hasLateResults(conversation: Conversation): boolean {
  return resultBlocks(conversation, []).length > 0;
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
  for (const entry of pairing.entries.slice(0, length).reverse()) {
    if (isPrompt(entry)) break;
    if (entry.calls.some(isLeftOpen)) length = entry.turnStart;
  }
  return fork(conversation, length);
}
