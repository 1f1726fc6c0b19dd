import { keptBranches } from '@/lib/conversation/branch-tree';
import { failedAttempts } from '@/lib/conversation/attempts';
import {
  blocksPassing,
  isFiltering,
  passesAttempts,
  type BlockFilter,
} from '@/lib/conversation/block-filter';
import type { BranchId, Conversation } from '@/lib/conversation/conversation';
import { historyOf } from '@/lib/conversation/history';
import { rewritesIn, type Rewrite } from '@/lib/conversation/rewrites';
import { originalOf, type ExchangeId } from '@/lib/conversation/tree';
import { blocksOf, isBlock } from '@/lib/protocol/blocks';
import { asList, asObject, type Json } from '@/lib/protocol/json';
import type { PairedMessage } from '@/lib/protocol/pairing';
import type { Selection } from '@/lib/store/workbench';

/** A message with more blocks than this takes several rows, so that only some are ever on the page. */
const BLOCKS_PER_ROW = 40;

/** Rows are in the order of `message`. `iteration` counts the assistant messages so far. */
export type Row = { readonly message: number } & (
  | /** Blocks `from` up to `to` of a message. */
    { readonly kind: 'message'; readonly from: number; readonly to: number; readonly iteration: number }
    /** One block that passes the filter. */
  | { readonly kind: 'match'; readonly block: number; readonly iteration: number }
  /** The compact view of the messages from `first` on: what was sent, and the response if there is one. */
  | { readonly kind: 'iteration'; readonly first: number; readonly iteration: number }
  | { readonly kind: 'attempt'; readonly exchange: ExchangeId }
  | { readonly kind: 'sub-agent'; readonly branch: BranchId }
  /** At the end of the history that was rewritten, or of the one that took its place. */
  | { readonly kind: 'rewrite'; readonly rewrite: Rewrite; readonly side: 'before' | 'after' }
);

export type RowOf<Kind extends Row['kind']> = Extract<Row, { kind: Kind }>;

export interface View {
  readonly compact: boolean;
  readonly filter: BlockFilter;
}

let latest: { inputs: unknown[]; rows: Row[] } | undefined;

/** The same array for as long as nothing changes that it depends on, such as while a draft is typed. */
export function rowsOf(conversation: Conversation, view: View): readonly Row[] {
  const { tree } = conversation;
  const inputs = [
    tree,
    historyOf(conversation),
    keptBranches(conversation).length,
    view.compact,
    view.filter,
  ];
  if (!latest?.inputs.every((input, index) => input === inputs[index])) {
    const rows = view.compact
      ? iterationRows(conversation, view.filter)
      : blockRows(conversation, view.filter);
    const between = rowsBetween(conversation, view);
    latest = {
      inputs,
      rows: between.length > 0 ? rows.concat(between).sort((a, b) => a.message - b.message) : rows,
    };
  }
  return latest.rows;
}

function blockRows(conversation: Conversation, filter: BlockFilter): Row[] {
  const subAgents = subAgentsByCall(conversation);
  const rows: Row[] = [];
  let iteration = 0;
  for (const entry of historyOf(conversation).pairing.entries) {
    const { index: message } = entry;
    if (entry.role === 'assistant') iteration++;
    if (isFiltering(filter)) {
      for (const block of blocksPassing(filter, entry))
        rows.push({ kind: 'match', message, block, iteration });
      continue;
    }
    let from = 0;
    const addBlocksUpTo = (end: number): void => {
      while (from < end) {
        const to = Math.min(from + BLOCKS_PER_ROW, end);
        rows.push({ kind: 'message', message, from, to, iteration });
        from = to;
      }
    };
    for (const { id, index } of entry.calls) {
      for (const branch of subAgents.get(id) ?? []) {
        addBlocksUpTo(index + 1);
        rows.push({ kind: 'sub-agent', message, branch });
      }
    }
    addBlocksUpTo(Math.max(blocksOf(entry.message).length, 1));
  }
  return rows;
}

function iterationRows(conversation: Conversation, filter: BlockFilter): Row[] {
  const { entries } = historyOf(conversation).pairing;
  const subAgents = subAgentsByCall(conversation);
  const passes = (entry: PairedMessage): boolean => blocksPassing(filter, entry).length > 0;
  const rows: Row[] = [];
  let [first, iteration] = [0, 0];
  for (const { index: message, role, calls } of entries) {
    if (role !== 'assistant' && message < entries.length - 1) continue;
    iteration++;
    if (!isFiltering(filter) || entries.slice(first, message + 1).some(passes)) {
      rows.push({ kind: 'iteration', message, first, iteration });
      for (const { id } of calls)
        subAgents.get(id)?.forEach((branch) => rows.push({ kind: 'sub-agent', message, branch }));
    }
    first = message + 1;
  }
  return rows;
}

function subAgentsByCall({ branches }: Conversation): Map<string, BranchId[]> {
  const subAgents = new Map<string, BranchId[]>();
  branches.forEach(({ startedBy, deleted }, id) => {
    if (startedBy && !deleted) subAgents.set(startedBy, [...(subAgents.get(startedBy) ?? []), id]);
  });
  return subAgents;
}

/** What happened between two messages. */
function rowsBetween(conversation: Conversation, { filter }: View): Row[] {
  const { tree } = conversation;
  const { path } = historyOf(conversation);
  const attempts = passesAttempts(filter) ? failedAttempts(tree, path) : [];
  const rewrites = isFiltering(filter) ? [] : rewritesIn(tree);
  const indexes = new Map(rewrites.length > 0 ? path.map((id, index) => [originalOf(tree, id), index]) : []);
  return [
    ...rewrites.flatMap((rewrite): Row[] => {
      const message = indexes.get(originalOf(tree, rewrite.after));
      if (message !== undefined) return [{ kind: 'rewrite', message, rewrite, side: 'after' }];
      const endsHere = indexes.get(rewrite.before) === path.length - 1;
      return endsHere ? [{ kind: 'rewrite', message: path.length - 1, rewrite, side: 'before' }] : [];
    }),
    ...attempts.map((attempt): Row => ({ kind: 'attempt', ...attempt })),
  ];
}

/** The row that shows the selection, or where it is hidden the nearest one after it. */
export function rowOfSelection(rows: readonly Row[], { message, block = 0, attempt }: Selection): number {
  const index = rows.findIndex((row) => {
    if (row.message !== message) return row.message > message && row.kind !== 'attempt';
    if (attempt !== undefined) return row.kind === 'attempt' && row.exchange === attempt;
    if (row.kind === 'message') return block < row.to;
    return row.kind === 'match' ? block <= row.block : row.kind === 'iteration';
  });
  return index >= 0 ? index : rows.length - 1;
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
