import { blocksOf, contentBlocks, isBlock } from '@/lib/protocol/blocks';
import { asObject, asString, stringifyJson, type Json } from '@/lib/protocol/json';
import { essenceOfBlock } from '@/lib/protocol/loose';
import { isRewrite } from './rewrites';
import { exchangeAt, messageAt, originalOf, pathTo, type Exchange, type NodeId, type Tree } from './tree';

/** A result that a request holds under another id than the request before it did. */
export interface ChangedId {
  readonly message: number;
  readonly block: number;
  readonly before: string;
  readonly now: string;
  /** Its new id belonged to another result. Otherwise the id is new. */
  readonly isSwapped: boolean;
}

interface Placed {
  readonly id: string;
  readonly message: number;
  readonly block: number;
  readonly content: Json | undefined;
}

export function changedIdsOf(tree: Tree, exchange: Exchange): ChangedId[] {
  const previous = tree.exchanges[exchange.previous ?? -1];
  if (!previous || exchange.inferred || !isRewrite(tree, exchange)) return [];
  const [earlierPath, laterPath] = [pathTo(tree, previous.parent), pathTo(tree, exchange.parent)];
  const [earlier, later] = [resultsAlong(tree, earlierPath), resultsAlong(tree, laterPath)];
  const rewritten = new Map(
    [...earlier.values()]
      .filter((old) => later.has(old.id) && !sameContent(old, later.get(old.id)))
      .map((old) => [contentKeyOf(old), old]),
  );
  const vanished = new Map(
    [...earlier.values()].filter(({ id }) => !later.has(id)).map((old) => [placeOf(old), old]),
  );

  return [...later.values()].flatMap((result) => {
    const { id, message, block } = result;
    const isSwapped = earlier.has(id);
    // Where the model answered again, the new id is its own.
    const isAnswerToNewCall =
      !isSwapped && exchangeAt(tree, originalOf(tree, laterPath[message - 1] ?? null));
    if (isAnswerToNewCall || sameContent(result, earlier.get(id))) return [];
    const old = isSwapped ? rewritten.get(contentKeyOf(result)) : vanished.get(placeOf(result));
    return old && sameContent(result, old) ? [{ message, block, before: old.id, now: id, isSwapped }] : [];
  });
}

const placeOf = ({ message, block }: Placed): string => `${message}.${block}`;

const contentKeyOf = ({ content }: Placed): string => stringifyJson(essenceOfBlock(contentBlocks(content)));

const sameContent = (result: Placed, other: Placed | undefined): boolean =>
  other !== undefined && (result.content === other.content || contentKeyOf(result) === contentKeyOf(other));

function resultsAlong(tree: Tree, path: readonly NodeId[]): Map<string, Placed> {
  const results = new Map<string, Placed>();
  path.forEach((node, message) =>
    blocksOf(messageAt(tree, node)).forEach((result, block) => {
      const id = asString(asObject(result).tool_use_id);
      if (isBlock(result, 'tool_result')) results.set(id, { id, message, block, content: result.content });
    }),
  );
  return results;
}
