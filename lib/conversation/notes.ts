import { blocksOf, roleOf, typeOf } from '@/lib/protocol/blocks';
import { asObject, sameJson, type Json } from '@/lib/protocol/json';
import type { Conversation, Note, Pin } from './conversation';
import { historyOf } from './history';
import { storyHistoryOf, type StoryHistory } from './story-history';
import { messageAt, originalOf, rowAt, type ExchangeId, type NodeId, type Tree } from './tree';

/** A block, a request that ended with this message and failed, or with neither the request that gave this turn. */
export interface NotePlace {
  readonly message: number;
  readonly block?: number;
  readonly attempt?: ExchangeId;
}

/** A note where a story shows it. `message` counts from the start of the story. */
export interface PlacedNote {
  readonly id: string;
  readonly note: Note;
  readonly place: NotePlace;
}

/** A request, or a block and the others that share its card, as the timeline shows it. */
export interface NoteSpot {
  readonly at: Pin;
  readonly count?: number;
}

/** Sets a note, or with `undefined` removes it. */
export function withNote(conversation: Conversation, id: string, note?: Note): Conversation {
  const notes = new Map(Object.entries(conversation.notes ?? {}));
  if (note) notes.set(id, note);
  else notes.delete(id);
  return { ...conversation, notes: notes.size > 0 ? Object.fromEntries(notes) : undefined };
}

/** What a new note is pinned to, at a place in the current branch. Only a turn has a request of its own. */
export function pinsAt(conversation: Conversation, { message, block, attempt }: NotePlace): Pin[] {
  if (attempt !== undefined) return [{ exchange: attempt }];
  const { indexOf, nodesAt, messages } = storyHistoryOf(conversation);
  const shown = messages[indexOf(message)];
  const index = block ?? (roleOf(shown) === 'assistant' ? undefined : 0);
  return nodesAt(indexOf(message)).map((node) =>
    index === undefined
      ? { node }
      : { node, block: blockInCopy(shown, index, messageAt(conversation.tree, node)) },
  );
}

const known = new WeakMap<StoryHistory, { notes: Conversation['notes']; placed: readonly PlacedNote[] }>();

/** The notes of the current branch's story, in the timeline's order. */
export function placedNotes(conversation: Conversation): readonly PlacedNote[] {
  const { tree, notes } = conversation;
  if (!notes) return [];
  const story = storyHistoryOf(conversation);
  const last = known.get(story);
  const placed = last?.notes === notes ? last.placed : notesAlong(tree, story, Object.entries(notes));
  known.set(story, { notes, placed });
  return placed;
}

export function notesAlong(tree: Tree, story: StoryHistory, notes: Iterable<[string, Note]>): PlacedNote[] {
  return [...notes]
    .flatMap(([id, note]) => {
      const place = note.pins.map((pin) => placeOfPin(tree, story, pin)).find(Boolean);
      return place ? { id, note, place } : [];
    })
    .sort((a, b) => inTimelineOrder(a.place, b.place));
}

export function notesAt(conversation: Conversation, { at, count = 1 }: NoteSpot): PlacedNote[] {
  const { path } = storyHistoryOf(conversation);
  return placedNotes(conversation).filter(({ place: { message, block, attempt } }) => {
    if ('exchange' in at) return attempt === at.exchange;
    if (attempt !== undefined || path[message] !== at.node) return false;
    if (block === undefined || at.block === undefined) return block === at.block;
    return block >= at.block && block < at.block + count;
  });
}

/** A turn's request stands above its blocks, and a failed request below those of its last message. */
export function inTimelineOrder(a: NotePlace, b: NotePlace): number {
  return a.message - b.message || (a.attempt ?? -1) - (b.attempt ?? -1) || (a.block ?? -1) - (b.block ?? -1);
}

function placeOfPin(tree: Tree, story: StoryHistory, pin: Pin): NotePlace | undefined {
  if ('exchange' in pin) {
    const event = story.events.find(({ kind, exchange }) => kind === 'attempt' && exchange === pin.exchange);
    return event && { message: event.after, attempt: pin.exchange };
  }
  const message = indexesByNode(tree, story).get(originalOf(tree, pin.node));
  if (message === undefined) return undefined;
  if (pin.block === undefined) return { message };
  return { message, block: blockInCopy(messageAt(tree, pin.node), pin.block, story.messages[message]) };
}

const knownIndexes = new WeakMap<StoryHistory, Map<NodeId | null, number>>();

function indexesByNode(tree: Tree, story: StoryHistory): Map<NodeId | null, number> {
  const indexes =
    knownIndexes.get(story) ??
    new Map(
      story.path.flatMap((_, index) =>
        story.nodesAt(index).map((node) => [originalOf(tree, node), index] as const),
      ),
    );
  knownIndexes.set(story, indexes);
  return indexes;
}

/** A call or a result is known by its id, whatever has become of its content. */
function isSameBlock(left: Json | undefined, right: Json | undefined): boolean {
  const [a, b] = [asObject(left), asObject(right)];
  const id = a.id ?? a.tool_use_id;
  if (typeOf(left) !== typeOf(right)) return false;
  if (id !== undefined) return id === (b.id ?? b.tool_use_id);
  return typeof a.text === 'string' ? a.text === b.text : sameJson(left, right);
}

/** Where a block lies in a client's copy of its message, which may lack some, such as its thinking. */
function blockInCopy(message: Json | undefined, block: number, copy: Json | undefined): number {
  const blocks = blocksOf(copy);
  const found = counterpart(blocksOf(message), block, blocks, isSameBlock);
  return found ?? Math.max(Math.min(block, blocks.length - 1), 0);
}

/** Where `before[index]` is in `after`. Among equals it keeps its rank, unless their number has changed. */
function counterpart<Item>(
  before: readonly Item[],
  index: number,
  after: readonly Item[],
  isSame: (left: Item, right: Item) => boolean,
): number | undefined {
  const sought = before[index];
  if (sought === undefined) return undefined;
  const equalsIn = (items: readonly Item[]): number[] =>
    items.flatMap((item, at) => (isSame(sought, item) ? at : []));
  const [were, are] = [equalsIn(before), equalsIn(after)];
  return were.length === are.length ? are[were.indexOf(index)] : undefined;
}

/**
 * Pins the notes of `before`'s current branch to the same blocks of `after`'s, which was made from it. `follow` says
 * what became of a place that the two do not share. A note whose block has gone stays behind.
 */
export function carryNotes(before: Conversation, after: Conversation, follow?: Follow): Conversation {
  if (!before.notes) return after;
  const [old, { path }] = [historyOf(before), historyOf(after)];
  const { placeOf } = storyHistoryOf(before);
  const held = new Set(path);
  return placedNotes(before).reduce((conversation, { id, note, place: was }) => {
    const { block, attempt } = was;
    const { branch, message } = placeOf(was.message);
    const isHeld = note.pins.some((pin) => 'node' in pin && held.has(pin.node));
    if (isHeld || attempt !== undefined || branch !== before.current) return conversation;
    const place = path[message] === old.path[message] ? { message, block } : follow?.({ message, block });
    if (!place) return conversation;
    const pin = { node: rowAt(path, place.message), block: place.block };
    return withNote(conversation, id, { ...note, pins: [...note.pins, pin] });
  }, after);
}

type Follow = (place: NotePlace) => NotePlace | undefined;

/** For an edit or a repair, which may move, rewrite or remove a block. */
export function carryNotesThroughChange(original: Conversation, changed: Conversation): Conversation {
  if (!original.notes) return changed;
  const [before, after] = [historyOf(original).messages, historyOf(changed).messages];
  const blocksIn = (messages: readonly Json[]): { message: number; block: number; value: Json }[] =>
    messages.flatMap((each, message) => blocksOf(each).map((value, block) => ({ message, block, value })));
  const [were, are] = [blocksIn(before), blocksIn(after)];

  return carryNotes(original, changed, ({ message, block }) => {
    const untouched = counterpart(before, message, after, Object.is);
    if (untouched !== undefined) return { message: untouched, block };

    // A turn's request goes where the turn's last block does.
    const index = were.findLastIndex((was) => was.message === message && was.block === (block ?? was.block));
    const moved = are[counterpart(were, index, are, (a, b) => isSameBlock(a.value, b.value)) ?? -1];
    if (moved) return { message: moved.message, block: block === undefined ? undefined : moved.block };

    // What is left is a block that was rewritten where it stood, or one of several equals.
    if (before.length !== after.length || roleOf(before[message]) !== roleOf(after[message]))
      return undefined;
    const [was, is] = [blocksOf(before[message]), blocksOf(after[message])];
    const stands =
      block === undefined || (was.length === is.length && typeOf(was[block]) === typeOf(is[block]));
    return stands ? { message, block } : undefined;
  });
}
