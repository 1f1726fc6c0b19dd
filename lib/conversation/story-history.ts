import { blocksOf, roleOf } from '@/lib/protocol/blocks';
import { asObject, asString, type Json } from '@/lib/protocol/json';
import { sameMessage } from '@/lib/protocol/loose';
import { commonPrefixLength, Pairing } from '@/lib/protocol/pairing';
import { failedAttempts } from './attempts';
import type { BranchId, Conversation } from './conversation';
import { historyOf, type History } from './history';
import { rewritesIn } from './rewrites';
import { sendersOf } from './senders';
import { storyOf, type Story } from './story';
import { messageAt, originalOf, pathTo, rowAt } from './tree';
import type { ExchangeId, NodeId, Tree, TreeNode } from './tree';

/** A message as one branch's history has it: `messages.n` of that branch's requests. */
export interface ChapterPlace {
  readonly branch: BranchId;
  readonly message: number;
}

/** What happened after one of a story's messages. A rewrite has no exchange where the trace ends before its request. */
export type StoryEvent = { readonly after: number } & (
  | { readonly kind: 'attempt'; readonly exchange: ExchangeId; readonly place: ChapterPlace }
  | {
      readonly kind: 'rewrite';
      readonly exchange?: ExchangeId;
      readonly from: NodeId;
      readonly to: NodeId | null;
    }
);

/**
 * Every message of a story once, in the order in which they first came. No request held them all, so this is for
 * reading only. Those that the current branch holds are there as it has them.
 */
export interface StoryHistory extends History {
  readonly events: readonly StoryEvent[];
  /** Where to select one of the story's messages. */
  readonly placeOf: (index: number) => ChapterPlace;
  /** The reverse, for a message of the current branch. */
  readonly indexOf: (message: number) => number;
  /** The node that is shown for one of the story's messages, and those of other chapters that it stands in for. */
  readonly nodesAt: (index: number) => NodeId[];
}

let latest: { story: Story; current: BranchId; whole: StoryHistory } | undefined;

/** The same object until the tree, a branch's place or the current branch changes. */
export function storyHistoryOf(conversation: Conversation): StoryHistory {
  const { current } = conversation;
  const story = storyOf(conversation);
  if (latest?.story !== story || latest.current !== current) {
    const whole = story.chapters.length > 1 ? joined(conversation, story) : chapterHistoryOf(conversation);
    latest = { story, current, whole };
  }
  return latest.whole;
}

/** Where to select one of a story's messages, or the failed request that is shown after it. */
export function chapterPlaceOf(
  { events, placeOf }: StoryHistory,
  { message, attempt }: { readonly message: number; readonly attempt?: ExchangeId },
): ChapterPlace {
  const event = events.find(({ kind, exchange }) => kind === 'attempt' && exchange === attempt);
  return event?.kind === 'attempt' ? event.place : placeOf(message);
}

/** The current branch, as if it were a whole story. */
export function chapterHistoryOf(conversation: Conversation): StoryHistory {
  const { tree, current: branch } = conversation;
  const history = historyOf(conversation);
  return {
    ...history,
    events: eventsAlong(tree, history.path, branch),
    placeOf: (message) => ({ branch, message }),
    indexOf: (message) => message,
    nodesAt: (index) => history.path.slice(index, index + 1),
  };
}

function eventsAlong(tree: Tree, path: readonly NodeId[], branch: BranchId): StoryEvent[] {
  const rewrites = rewritesIn(tree, path.at(-1));
  const indexes = new Map(rewrites.length > 0 ? path.map((id, index) => [originalOf(tree, id), index]) : []);
  return [
    ...rewrites.flatMap(({ exchange, before: from, after: to }): StoryEvent[] => {
      const after = indexes.get(originalOf(tree, to));
      return after === undefined ? [] : [{ kind: 'rewrite', after, exchange, from, to }];
    }),
    ...failedAttempts(tree, path).map(({ message, exchange }): StoryEvent => {
      return { kind: 'attempt', after: message, exchange, place: { branch, message } };
    }),
  ];
}

interface Slot extends ChapterPlace {
  readonly node: NodeId;
  readonly replaces?: Slot;
}

const nodesOf = (slot?: Slot): NodeId[] => (slot ? [slot.node, ...nodesOf(slot.replaces)] : []);

function joined(conversation: Conversation, story: Story): StoryHistory {
  const { tree, current } = conversation;
  const told = tell(conversation, story);
  const own = historyOf(conversation).path.map((node, message): Slot => ({ node, branch: current, message }));
  const { slots, moved } = withChapter(tree, told.slots, own, told.ends.get(current) ?? 0);
  const messages = slots.map(({ node }) => messageAt(tree, node));
  const indexes = slots.flatMap(({ branch }, index) => (branch === current ? index : []));
  return {
    path: slots.map(({ node }) => node),
    messages,
    pairing: new Pairing(messages, latest?.whole.pairing),
    events: told.events.map((event) => ({ ...event, after: moved[event.after] ?? -1 })),
    placeOf: (index) => slots[index] ?? { branch: current, message: index },
    indexOf: (message) => indexes[message] ?? message,
    nodesAt: (index) => [...new Set(nodesOf(slots[index]))],
  };
}

/** A story as it happened, whichever chapter is open. */
interface Told {
  readonly slots: readonly Slot[];
  readonly events: readonly StoryEvent[];
  /** By chapter, how many slots there are up to its end. */
  readonly ends: ReadonlyMap<BranchId, number>;
}

const knownTellings = new WeakMap<Story, Told>();

function tell(conversation: Conversation, story: Story): Told {
  const known = knownTellings.get(story);
  if (known) return known;
  const { tree, branches } = conversation;
  const { sentBy } = sendersOf(conversation);
  const [first = 0, ...later] = story.chapters;
  let before = rowAt(branches, first).head;
  const opening = pathTo(tree, before);
  const slots = opening.map((node, message): Slot => ({ node, branch: first, message }));
  const events = eventsAlong(tree, opening, first);
  const ends = new Map([[first, slots.length]]);

  for (const branch of later) {
    const { head } = rowAt(branches, branch);
    const sent = rowAt(sentBy, branch);
    const request = tree.exchanges[sent[0] ?? -1];
    if (request && story.detours.has(branch)) {
      const after = lastSentAfter(tree, slots, request.previous);
      events.push(...detourEvents(tree, branch, sent, after));
      ends.set(branch, after + 1);
      continue;
    }
    const { from, nodes, carried } = passageOf(tree, head, before, request?.parent ?? head);
    const boundary = slots.length - 1;
    // A call and its result are shown in the one chapter that holds both.
    if (carried !== undefined)
      slots[boundary] = { node: carried, branch, message: from - 1, replaces: slots[boundary] };
    for (const [offset, node] of nodes.entries()) slots.push({ node, branch, message: from + offset });
    const offsets = new Map(nodes.map((node, offset) => [originalOf(tree, node), offset]));
    const offsetOf = (node: NodeId | null): number => offsets.get(originalOf(tree, node)) ?? -1;

    const to = request?.parent ?? head;
    const after = carried === undefined ? boundary : boundary + 1 + offsetOf(to);
    if (before !== null) events.push({ kind: 'rewrite', after, exchange: sent[0], from: before, to });
    for (const exchange of sent) {
      const { failure, reply, parent } = rowAt(tree.exchanges, exchange);
      if (!failure || reply !== undefined) continue;
      const place = { branch, message: from + offsetOf(parent) };
      events.push({ kind: 'attempt', after: boundary + 1 + offsetOf(parent), exchange, place });
    }
    ends.set(branch, slots.length);
    before = head;
  }
  const told = { slots, events, ends };
  knownTellings.set(story, told);
  return told;
}

/** The last slot of the request that followed a response. */
function lastSentAfter(tree: Tree, slots: readonly Slot[], response: ExchangeId | undefined): number {
  let index = slots.findLastIndex(({ node }) => rowAt(tree.nodes, node).exchange === response);
  const isSent = (slot?: Slot): boolean =>
    slot !== undefined && roleOf(messageAt(tree, slot.node)) !== 'assistant';
  while (isSent(slots[index + 1])) index++;
  return index;
}

function detourEvents(
  tree: Tree,
  branch: BranchId,
  sent: readonly ExchangeId[],
  after: number,
): StoryEvent[] {
  return sent.flatMap((exchange, index): StoryEvent[] => {
    const { parent: to, previous } = rowAt(tree.exchanges, exchange);
    const from = tree.exchanges[previous ?? -1]?.reply;
    const place = { branch, message: pathTo(tree, to).length - 1 };
    const attempt = { kind: 'attempt', after, exchange, place } as const;
    return index > 0 || from === undefined
      ? [attempt]
      : [{ kind: 'rewrite', after, exchange, from, to }, attempt];
  });
}

/** What a chapter adds to its story: its messages from index `from` on. */
interface Passage {
  readonly from: number;
  readonly nodes: readonly NodeId[];
  /** Its copy of the response with which the chapter before it ended, where the passage follows that. */
  readonly carried?: NodeId;
}

/** By a chapter's last node, so that a story that is growing is not gone through again. */
const knownPassages = new WeakMap<TreeNode, { before: NodeId | null; passage: Passage }>();

/** `before` ended the chapter before this one, and `request` this one's first request. */
function passageOf(tree: Tree, head: NodeId | null, before: NodeId | null, request: NodeId | null): Passage {
  if (head === null) return { from: 0, nodes: [] };
  const known = knownPassages.get(rowAt(tree.nodes, head));
  if (known?.before === before) return known.passage;
  const [earlier, path] = [pathTo(tree, before), pathTo(tree, head)];
  const isSame = (left: NodeId, right: NodeId): boolean =>
    sameMessage(messageAt(tree, left), messageAt(tree, right));
  const isTurn = (node: NodeId): boolean => roleOf(messageAt(tree, node)) === 'assistant';
  const sent = path.slice(
    0,
    path.findLastIndex((node) => originalOf(tree, node) === originalOf(tree, request)) + 1,
  );
  // The turns in a request are copies of earlier responses, so what is new comes after the last of them.
  const lastTurn = sent.findLastIndex(isTurn);
  const unanswered = earlier.slice(earlier.findLastIndex(isTurn) + 1);
  const resent = lastTurn < 0 ? 0 : commonPrefixLength(unanswered, sent.slice(lastTurn + 1), isSame);
  const from = Math.max(commonPrefixLength(earlier, sent, isSame), lastTurn + 1 + resent);
  const last = path[from - 1];
  const isCarried = last !== undefined && before !== null && isSame(last, before);
  const passage = { from, nodes: path.slice(from), carried: isCarried ? last : undefined };
  knownPassages.set(rowAt(tree.nodes, head), { before, passage });
  return passage;
}

/**
 * Puts a chapter's own messages in the slots that they stand for, from its `end` backwards. One that stands for
 * none, such as a summary, gets a new slot. `moved` gives each old slot's new index.
 */
function withChapter(
  tree: Tree,
  told: readonly Slot[],
  own: readonly Slot[],
  end: number,
): { slots: Slot[]; moved: number[] } {
  const byIdentity = new Map<string, number[]>();
  told.slice(0, end).forEach(({ node }, index) => {
    const identity = identityOf(messageAt(tree, node));
    if (!byIdentity.get(identity)?.push(index)) byIdentity.set(identity, [index]);
  });
  const replaced = new Map<number, Slot>();
  const inserted = new Map<number, Slot[]>();
  let limit = end;
  for (const slot of own.toReversed()) {
    const candidates = byIdentity.get(identityOf(messageAt(tree, slot.node))) ?? [];
    while ((candidates.at(-1) ?? -1) >= limit) candidates.pop();
    const match = candidates.pop();
    if (match !== undefined) replaced.set((limit = match), { ...slot, replaces: told[match] });
    else if (!inserted.get(limit)?.push(slot)) inserted.set(limit, [slot]);
  }
  const slots: Slot[] = [];
  const moved: number[] = [];
  for (let index = 0; index <= told.length; index++) {
    for (const slot of inserted.get(index)?.reverse() ?? []) slots.push(slot);
    const slot = replaced.get(index) ?? told[index];
    if (slot) moved.push(slots.push(slot) - 1);
  }
  return { slots, moved };
}

const OPENING_CHARACTERS = 40;

/** Recognises a message after its results were cleared or its thinking stripped. */
export function identityOf(message: Json): string {
  const blocks = blocksOf(message).map(asObject);
  const id = blocks.map((block) => asString(block.id ?? block.tool_use_id)).find(Boolean);
  const opening = asString(blocks.find((block) => block.text)?.text).slice(0, OPENING_CHARACTERS);
  return `${roleOf(message)} ${id ?? opening}`;
}
