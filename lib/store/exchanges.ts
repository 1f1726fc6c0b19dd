import { latestExchange } from '@/lib/conversation/append';
import type { Conversation } from '@/lib/conversation/conversation';
import { historyOf, type History } from '@/lib/conversation/history';
import { sendersOf } from '@/lib/conversation/senders';
import { storyOf } from '@/lib/conversation/story';
import { storyHistoryOf } from '@/lib/conversation/story-history';
import { exchangeAt, originalOf, pathTo, type Exchange } from '@/lib/conversation/tree';
import { positionOf, type WorkbenchState } from './workbench';

/** The exchange that the selection belongs to: the one that produced it, or else the one that carried it. */
export function selectedExchange(state: WorkbenchState): Exchange | undefined {
  const { conversation, selection } = state;
  const { tree } = conversation;
  if (!selection) return undefined;
  if (selection.attempt !== undefined) return tree.exchanges[selection.attempt];
  const history = historyOf(conversation);
  const isRewritten = storyOf(conversation).chapters.length > 1;
  const first = isRewritten ? firstToHold(conversation, selection.message) : undefined;
  return first ?? exchangeAt(tree, history.path[responseFor(history, selection.message)]);
}

/** The index of the response that a message is, or that follows its turn. */
function responseFor({ pairing }: History, index: number): number {
  return pairing.entries[index]?.role === 'assistant'
    ? index
    : (pairing.turnAt(index).at(-1)?.index ?? 0) + 1;
}

/** What follows a message in a rewritten history need not be what followed it when it was first sent. */
function firstToHold(conversation: Conversation, message: number): Exchange | undefined {
  const { tree } = conversation;
  const story = storyHistoryOf(conversation);
  const index = story.indexOf(message);
  const nodes = story.nodesAt(index).map((node) => originalOf(tree, node));
  const holdsIt = (exchange: Exchange | undefined): boolean =>
    pathTo(tree, exchange?.reply ?? null).some((node) => nodes.includes(originalOf(tree, node)));
  const next = exchangeAt(tree, story.path[responseFor(story, index)]);
  // The client's summary stands before messages that were sent without it, and went with its chapter's first request.
  const opening = tree.exchanges[sendersOf(conversation).sentBy[conversation.current]?.[0] ?? -1];
  return story.pairing.entries[index]?.role === 'assistant' ? next : [next, opening].find(holdsIt);
}

/** The selected exchange, or else the last one at or before the selection. */
export function nearestExchange(state: WorkbenchState): Exchange | undefined {
  const { tree } = state.conversation;
  const head = historyOf(state.conversation).path[positionOf(state) - 1] ?? null;
  const newest = tree.exchanges.at(-1);
  const failedHere = !state.selection && newest?.failure && newest.parent === head ? newest : undefined;
  return selectedExchange(state) ?? failedHere ?? tree.exchanges[latestExchange(tree, head) ?? -1];
}
