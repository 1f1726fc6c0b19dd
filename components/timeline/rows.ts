import type { History } from '@/lib/conversation/history';
import { originalOf, type ExchangeId, type NodeId, type Tree } from '@/lib/conversation/tree';
import { blocksOf, isBlock } from '@/lib/protocol/blocks';
import { asList, asObject, type Json } from '@/lib/protocol/json';
import type { Selection } from '@/lib/store/workbench';

/** A message with more blocks than this takes several rows, so that only some are ever on the page. */
const BLOCKS_PER_ROW = 40;

export type Row =
  /** Blocks `from` up to `to` of a message. `iteration` counts the assistant messages so far. */
  | {
      readonly kind: 'message';
      readonly message: number;
      readonly from: number;
      readonly to: number;
      readonly iteration: number;
    }
  | { readonly kind: 'attempt'; readonly message: number; readonly exchange: ExchangeId };

export function rowsOf(tree: Tree, { path, pairing }: History): Row[] {
  const attempts = failedAttempts(tree);
  const rows: Row[] = [];
  const addAttempts = (message: number): void => {
    const failed = attempts.size > 0 ? attempts.get(originalOf(tree, path[message] ?? null)) : undefined;
    for (const exchange of failed ?? []) rows.push({ kind: 'attempt', message, exchange });
  };

  addAttempts(-1);
  let iteration = 0;
  for (const { index, message, role } of pairing.entries) {
    if (role === 'assistant') iteration++;
    const count = Math.max(blocksOf(message).length, 1);
    for (let from = 0; from < count; from += BLOCKS_PER_ROW) {
      rows.push({
        kind: 'message',
        message: index,
        from,
        to: Math.min(from + BLOCKS_PER_ROW, count),
        iteration,
      });
    }
    addAttempts(index);
  }
  return rows;
}

function failedAttempts(tree: Tree): Map<NodeId | null, ExchangeId[]> {
  const attempts = new Map<NodeId | null, ExchangeId[]>();
  tree.exchanges.forEach(({ failure, reply, parent }, id) => {
    if (!failure || reply !== undefined) return;
    const after = originalOf(tree, parent);
    attempts.set(after, [...(attempts.get(after) ?? []), id]);
  });
  return attempts;
}

export function rowOfSelection(rows: readonly Row[], { message, block = 0, attempt }: Selection): number {
  if (attempt !== undefined)
    return rows.findIndex((row) => row.kind === 'attempt' && row.exchange === attempt);
  const exact = rows.findIndex((row) => row.kind === 'message' && row.message === message && block < row.to);
  return exact >= 0 ? exact : rows.findIndex((row) => row.message === message);
}

export interface BlockGroup {
  readonly index: number;
  readonly blocks: readonly Json[];
}

/** One group a card. Adjacent text blocks share one where citations have split them. */
export function groupBlocks(blocks: readonly Json[], firstIndex = 0): BlockGroup[] {
  const isCited = blocks.some((block) => asList(asObject(block).citations).length > 0);
  const groups: { index: number; blocks: Json[] }[] = [];
  blocks.forEach((block, offset) => {
    const last = groups.at(-1);
    if (last && isCited && isBlock(block, 'text') && isBlock(last.blocks[0], 'text')) last.blocks.push(block);
    else groups.push({ index: firstIndex + offset, blocks: [block] });
  });
  return groups;
}
