import { blocksOf, roleOf, typeOf } from '@/lib/protocol/blocks';
import { asObject, sameJson, type Json } from '@/lib/protocol/json';
import type { Conversation, Note, Pin } from './conversation';
import { historyOf } from './history';
import { storyHistoryOf, type StoryHistory } from './story-history';
import { messageAt, originalOf, rowAt, type ExchangeId, type Tree } from './tree';

/** A block, a request that ended with this message and failed, or with neither the request that gave this turn. */
export interface NotePlace {
  readonly message: number;
  readonly block?: number;
  readonly attempt?: ExchangeId;
}

/** A note where a story shows it. `message` counts from the start of the story. */
export interface PlacedNote extends NotePlace {
  readonly id: string;
  readonly note: Note;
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

interface Placing {
  readonly placeOf: (pin: Pin) => NotePlace | undefined;
  readonly notes: Conversation['notes'];
  readonly placed: readonly PlacedNote[];
}

const known = new WeakMap<StoryHistory, Placing>();
const NONE: readonly PlacedNote[] = [];

/** The notes of the current branch's story, in the timeline's order: the same array until either changes. */
export function placedNotes(conversation: Conversation): readonly PlacedNote[] {
  const { tree, notes } = conversation;
  if (!notes) return NONE;
  const story = storyHistoryOf(conversation);
  const last = known.get(story);
  if (last?.notes === notes) return last.placed;
  const placeOf = last?.placeOf ?? placesIn(tree, story);
  const placed = Object.entries(notes)
    .flatMap(([id, note]) => {
      const place = note.pins.map(placeOf).find(Boolean);
      return place ? { ...place, id, note } : [];
    })
    .sort(inTimelineOrder);
  known.set(story, { placeOf, notes, placed });
  return placed;
}

/** Those to show at a request, or at a block and the others that share its card. */
export function notesAt(conversation: Conversation, at: Pin, count = 1): PlacedNote[] {
  const { path } = storyHistoryOf(conversation);
  return placedNotes(conversation).filter(({ message, block, attempt }) => {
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

function placesIn(tree: Tree, story: StoryHistory): (pin: Pin) => NotePlace | undefined {
  const indexes = new Map<number | null, number>();
  for (const index of story.path.keys())
    for (const node of story.nodesAt(index)) indexes.set(originalOf(tree, node), index);
  return (pin) => {
    if ('exchange' in pin) {
      const event = story.events.find(
        ({ kind, exchange }) => kind === 'attempt' && exchange === pin.exchange,
      );
      return event && { message: event.after, attempt: pin.exchange };
    }
    const message = indexes.get(originalOf(tree, pin.node));
    if (message === undefined) return undefined;
    if (pin.block === undefined) return { message };
    return { message, block: blockInCopy(messageAt(tree, pin.node), pin.block, story.messages[message]) };
  };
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
  return placedNotes(before).reduce((conversation, { id, note, message: inStory, block, attempt }) => {
    const { branch, message } = placeOf(inStory);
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
