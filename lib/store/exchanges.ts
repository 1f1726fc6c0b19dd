import { latestExchange } from '@/lib/conversation/append';
import { historyOf } from '@/lib/conversation/history';
import { exchangeAt, type Exchange } from '@/lib/conversation/tree';
import { positionOf, type WorkbenchState } from './workbench';

/** The exchange that the selection belongs to: the one that produced it, or else the one that carried it. */
export function selectedExchange(state: WorkbenchState): Exchange | undefined {
  const { conversation, selection } = state;
  const { tree } = conversation;
  if (!selection) return undefined;
  if (selection.attempt !== undefined) return tree.exchanges[selection.attempt];
  const { path, pairing } = historyOf(conversation);
  const isResponse = pairing.entries[selection.message]?.role === 'assistant';
  const turn = pairing.turnAt(selection.message);
  return exchangeAt(tree, path[isResponse ? selection.message : (turn.at(-1)?.index ?? 0) + 1]);
}

/** The selected exchange, or else the last one at or before the selection. */
export function nearestExchange(state: WorkbenchState): Exchange | undefined {
  const { tree } = state.conversation;
  const head = historyOf(state.conversation).path[positionOf(state) - 1] ?? null;
  const newest = tree.exchanges.at(-1);
  const failedHere = !state.selection && newest?.failure && newest.parent === head ? newest : undefined;
  return selectedExchange(state) ?? failedHere ?? tree.exchanges[latestExchange(tree, head) ?? -1];
}
