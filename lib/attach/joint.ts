// After a reload, or in another tab, the first request to arrive may carry on a conversation that is saved already.
import type { Conversation } from '@/lib/conversation/conversation';
import { messageAt, messagesTo, pathTo, rowAt } from '@/lib/conversation/tree';
import type { ExchangeId, NodeId } from '@/lib/conversation/tree';
import { ATTACHED_FORMAT } from '@/lib/local-api/attach';
import { blocksOf, partOf, roleOf } from '@/lib/protocol/blocks';
import type { Json } from '@/lib/protocol/json';
import { sameMessage } from '@/lib/protocol/loose';
import type { Library, Listed } from '@/lib/storage/library';

/** Where a program's first known request goes on from a saved conversation. */
export interface Joint {
  /** The saved request before it. */
  readonly exchange: ExchangeId;
  /** The saved nodes with which its history begins. None where the program has rewritten that history. */
  readonly path: readonly NodeId[];
}

/** Besides those with the same title, how many of the conversations that were saved last are searched. */
const RECENT_SEARCHED = 10;
const NAMESAKES_SEARCHED = 100;

const firstHistoryOf = ({ tree }: Conversation): Json[] =>
  messagesTo(tree, tree.exchanges[0]?.parent ?? null);

const isTurn = (message: Json): boolean => roleOf(message) === 'assistant';

/** A request that failed is carried on only by one that says that it is a retry, or that holds an earlier response. */
export function jointOf({ tree }: Conversation, program: Conversation, isRetry: boolean): Joint | undefined {
  const history = firstHistoryOf(program);
  const depths = new Map<NodeId | null, number>([[null, 0]]);
  tree.nodes.forEach(({ parent }, id) => {
    const depth = depths.get(parent) ?? history.length;
    if (depth < history.length && sameMessage(messageAt(tree, id), rowAt(history, depth)))
      depths.set(id, depth + 1);
  });
  let best = { exchange: -1, depth: 1 };
  tree.exchanges.forEach(({ reply, parent, failure, previous }, exchange) => {
    const depth = depths.get(reply ?? parent) ?? 0;
    const counts = reply !== undefined || (failure && (isRetry || previous !== undefined));
    if (counts && depth >= best.depth) best = { exchange, depth };
  });
  // The ids of its calls tell a turn from any other, even in a history that has been trimmed.
  const lastTurn = history.findLastIndex(isTurn);
  const turn = history[lastTurn] ?? null;
  if (best.depth <= lastTurn && blocksOf(turn).some((block) => partOf(block) === 'client-call')) {
    const exchange = tree.exchanges.findLastIndex(
      ({ reply }) => reply !== undefined && sameMessage(messageAt(tree, reply), turn),
    );
    if (exchange >= 0) return { exchange, path: [] };
  }
  const found = tree.exchanges[best.exchange];
  return found && { exchange: best.exchange, path: pathTo(tree, found.reply ?? found.parent) };
}

/** The living conversation that the program carries on: one that waits at its last response, before any other. */
export async function livingOrigin(
  library: Library,
  program: Conversation,
  { isRetry, isTaken }: { isRetry: boolean; isTaken: (id: string) => boolean },
): Promise<string | undefined> {
  const lastTurn = firstHistoryOf(program).findLastIndex(isTurn);
  if (!isRetry && lastTurn < 0) return undefined;
  const living = (await library.list()).filter(({ id, deletedAt }) => !deletedAt && !isTaken(id));
  const namesakes = living.filter(({ title }) => title === program.title).slice(0, NAMESAKES_SEARCHED);
  let best: { id?: string; length: number } = { length: -1 };
  for (const { id } of new Set([...namesakes, ...living.slice(0, RECENT_SEARCHED)])) {
    const saved = await library.load(id);
    const joint = saved?.imported?.format === ATTACHED_FORMAT && jointOf(saved, program, isRetry);
    if (!joint) continue;
    const { length } = joint.path;
    if (length > lastTurn && joint.exchange === saved.tree.exchanges.length - 1) return id;
    if (length > best.length) best = { id, length };
  }
  return best.id;
}

/**
 * The conversation in the bin that a program is carrying on, where this tab missed the start of its run. Of those
 * whose first response is in its history, the one that began furthest along counts, and a living one wins a tie.
 */
export async function binnedOrigin(library: Library, program: Conversation): Promise<string | undefined> {
  const history = firstHistoryOf(program);
  if (!history.some(isTurn)) return undefined;
  const furthestOf = async (candidates: readonly Listed[]): Promise<{ id?: string; length: number }> => {
    let furthest: { id?: string; length: number } = { length: 0 };
    for (const { id } of candidates) {
      const saved = await library.load(id);
      if (saved?.imported?.format !== ATTACHED_FORMAT) continue;
      const start = messagesTo(
        saved.tree,
        saved.tree.exchanges.find(({ reply }) => reply != null)?.reply ?? null,
      );
      if (
        start.length > furthest.length &&
        start.every((message, n) => sameMessage(message, history[n] ?? null))
      )
        furthest = { id, length: start.length };
    }
    return furthest;
  };
  const listed = await library.list();
  const binned = await furthestOf(listed.filter(({ deletedAt }) => deletedAt));
  if (!binned.id) return undefined;
  const living = await furthestOf(
    listed.filter(({ deletedAt, title }) => !deletedAt && title === program.title),
  );
  return living.length < binned.length ? binned.id : undefined;
}
