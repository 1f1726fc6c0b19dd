import { messageAt, rowAt, type Exchange, type Tree } from '@/lib/conversation/tree';
import { blocksOf, partOf } from '@/lib/protocol/blocks';

export const endOf = ({ startedAt, durationMs }: Exchange): number | undefined =>
  startedAt === undefined || durationMs === undefined ? undefined : startedAt + durationMs;

/**
 * How long a program took over the calls that this request answers: from the end of their response to its first
 * attempt to send the results. That is all that can be seen from outside, so parallel calls share one time.
 */
export function toolTimeBefore(tree: Tree, exchange: Exchange): number | undefined {
  const { previous } = exchange;
  if (previous === undefined) return undefined;
  const calledAt = endOf(rowAt(tree.exchanges, previous));
  let id = previous + 1;
  while (id < tree.exchanges.length && rowAt(tree.exchanges, id).previous !== previous) id++;
  const { parent, startedAt } = tree.exchanges[id] ?? exchange;
  if (parent === null || startedAt === undefined || calledAt === undefined) return undefined;
  // Results that were made in the workbench name their producers.
  const areTheProgramsResults = [parent, exchange.parent].every(
    (node) =>
      node !== null &&
      !rowAt(tree.nodes, node).producers &&
      blocksOf(messageAt(tree, node)).some((block) => partOf(block) === 'client-result'),
  );
  return areTheProgramsResults ? Math.max(0, startedAt - calledAt) : undefined;
}

/** Over a whole conversation. Attempts that carry the same results count once. */
export function totalToolTime(tree: Tree): number {
  const byPrevious = new Map(tree.exchanges.map((exchange) => [exchange.previous, exchange]));
  return [...byPrevious.values()].reduce((sum, exchange) => sum + (toolTimeBefore(tree, exchange) ?? 0), 0);
}
