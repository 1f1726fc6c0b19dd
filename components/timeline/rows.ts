import {
  blocksPassing,
  isFiltering,
  passesAttempts,
  type BlockFilter,
} from '@/lib/conversation/block-filter';
import type { BranchId, Conversation } from '@/lib/conversation/conversation';
import { storiesIn, storyOf } from '@/lib/conversation/story';
import { storyHistoryOf, type StoryEvent, type StoryHistory } from '@/lib/conversation/story-history';
import type { ExchangeId, NodeId } from '@/lib/conversation/tree';
import { blocksOf, isBlock } from '@/lib/protocol/blocks';
import { asList, asObject, type Json } from '@/lib/protocol/json';
import type { PairedMessage } from '@/lib/protocol/pairing';
import type { Selection } from '@/lib/store/workbench';

/** A message with more blocks than this takes several rows, so that only some are ever on the page. */
const BLOCKS_PER_ROW = 40;
/** A call or a result is a card of its own, where the blocks of a cited text share one. */
const CARDS_PER_ROW = 8;

/**
 * Rows tell the whole story that the current branch is a chapter of. `message` is an index into the history of the
 * current branch, or of `chapter` where that does not hold it. `iteration` counts the story's turns so far.
 */
export type Row = { readonly message: number; readonly chapter?: BranchId; readonly inStory?: number } & (
  | /** Blocks `from` up to `to` of a message. */
    { readonly kind: 'message'; readonly from: number; readonly to: number; readonly iteration: number }
    /** One block that passes the filter. */
  | { readonly kind: 'match'; readonly block: number; readonly iteration: number }
  /** The compact view of the messages from `first` on: what was sent, and the response if there is one. */
  | { readonly kind: 'iteration'; readonly first: number; readonly iteration: number }
  | { readonly kind: 'attempt'; readonly exchange: ExchangeId }
  | { readonly kind: 'sub-agent'; readonly branch: BranchId }
  | { readonly kind: 'rewrite'; readonly rewrite: Extract<StoryEvent, { kind: 'rewrite' }> }
);

export type RowOf<Kind extends Row['kind']> = Extract<Row, { kind: Kind }>;

export interface View {
  readonly compact: boolean;
  readonly filter: BlockFilter;
}

let latest: { inputs: unknown[]; rows: Row[] } | undefined;

/** The same array for as long as nothing changes that it depends on, such as while a draft is typed. */
export function rowsOf(conversation: Conversation, view: View): readonly Row[] {
  const story = storyHistoryOf(conversation);
  const inputs = [story, view.compact, view.filter];
  if (!latest?.inputs.every((input, index) => input === inputs[index])) {
    const told = view.compact
      ? iterationRows(conversation, view.filter)
      : blockRows(conversation, view.filter);
    const between = rowsBetween(story, view);
    const rows = between.length > 0 ? told.concat(between).sort((a, b) => a.message - b.message) : told;
    const hasChapters = storyOf(conversation).chapters.length > 1;
    latest = { inputs, rows: hasChapters ? inChapters(rows, story, conversation.current) : rows };
  }
  return latest.rows;
}

/** Rows are made with the story's indexes, and shown with those of a history that was sent. */
function inChapters(rows: readonly Row[], { events, placeOf }: StoryHistory, current: BranchId): Row[] {
  const attempts = new Map(
    events.flatMap((event) => (event.kind === 'attempt' ? [[event.exchange, event.place]] : [])),
  );
  return rows.map((row) => {
    const { branch, message } =
      (row.kind === 'attempt' && attempts.get(row.exchange)) || placeOf(row.message);
    const placed = {
      ...row,
      inStory: row.message,
      message,
      chapter: branch === current ? undefined : branch,
    };
    return placed.kind === 'iteration'
      ? { ...placed, first: Math.max(placed.first + message - row.message, 0) }
      : placed;
  });
}

function blockRows(conversation: Conversation, filter: BlockFilter): Row[] {
  const subAgents = subAgentsByCall(conversation);
  const rows: Row[] = [];
  let iteration = 0;
  const addBlocks = (
    { index: message, calls, results }: PairedMessage,
    start: number,
    end: number,
  ): number => {
    const perRow = calls.length + results.length > BLOCKS_PER_ROW ? CARDS_PER_ROW : BLOCKS_PER_ROW;
    for (let from = start; from < end; from += perRow)
      rows.push({ kind: 'message', message, from, to: Math.min(from + perRow, end), iteration });
    return end;
  };
  for (const entry of storyHistoryOf(conversation).pairing.entries) {
    const { index: message } = entry;
    if (entry.role === 'assistant') iteration++;
    if (isFiltering(filter)) {
      for (const block of blocksPassing(filter, entry))
        rows.push({ kind: 'match', message, block, iteration });
      continue;
    }
    let from = 0;
    for (const { id, index } of subAgents.size > 0 ? entry.calls : []) {
      for (const branch of subAgents.get(id) ?? []) {
        from = addBlocks(entry, from, index + 1);
        rows.push({ kind: 'sub-agent', message, branch });
      }
    }
    addBlocks(entry, from, Math.max(blocksOf(entry.message).length, 1));
  }
  return rows;
}

function iterationRows(conversation: Conversation, filter: BlockFilter): Row[] {
  const { entries } = storyHistoryOf(conversation).pairing;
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

function subAgentsByCall(conversation: Conversation): Map<string, BranchId[]> {
  const subAgents = new Map<string, BranchId[]>();
  for (const {
    chapters: [first = 0],
  } of storiesIn(conversation)) {
    const startedBy = conversation.branches[first]?.startedBy;
    if (startedBy) subAgents.set(startedBy, [...(subAgents.get(startedBy) ?? []), first]);
  }
  return subAgents;
}

/** What happened between two messages. */
function rowsBetween({ events }: StoryHistory, { filter }: View): Row[] {
  return events.flatMap((event): Row[] => {
    const message = event.after;
    if (event.kind === 'rewrite')
      return isFiltering(filter) ? [] : [{ kind: 'rewrite', message, rewrite: event }];
    return passesAttempts(filter) ? [{ kind: 'attempt', message, exchange: event.exchange }] : [];
  });
}

export const nodeOf = (conversation: Conversation, { message, inStory = message }: Row): NodeId | undefined =>
  storyHistoryOf(conversation).path[inStory];

/** The row that shows the selection, or where it is hidden the nearest one after it. */
export function rowOfSelection(rows: readonly Row[], { message, block = 0, attempt }: Selection): number {
  const index = rows.findIndex((row) => {
    if (row.kind === 'attempt') return row.exchange === attempt;
    if (row.chapter !== undefined || row.kind === 'rewrite') return false;
    if (row.message !== message) return row.message > message;
    if (attempt !== undefined) return false;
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
