import { nearestBranches } from './branch-tree';
import type { BranchId, Conversation } from './conversation';
import { notesAlong, placedNotes, type PlacedNote } from './notes';
import { chapterHistoryOf, chapterPlaceOf, storyHistoryOf, type StoryHistory } from './story-history';

export interface NoteOnBranch extends PlacedNote {
  readonly branch: BranchId;
}

const known = new WeakMap<readonly PlacedNote[], readonly NoteOnBranch[]>();

/** Each note once, at a place in a branch that shows it: those of the open story first. */
export function allNotes(conversation: Conversation): readonly NoteOnBranch[] {
  const own = placedNotes(conversation);
  const all = known.get(own) ?? findAll(conversation, own);
  known.set(own, all);
  return all;
}

function findAll(conversation: Conversation, own: readonly PlacedNote[]): NoteOnBranch[] {
  const left = new Map(Object.entries(conversation.notes ?? {}));
  const found: NoteOnBranch[] = [];
  const take = (story: StoryHistory, notes: readonly PlacedNote[]): void => {
    for (const { id, note, place } of notes) {
      const { branch, message } = chapterPlaceOf(story, place);
      found.push({ id, note, branch, place: { ...place, message } });
      left.delete(id);
    }
  };
  take(storyHistoryOf(conversation), own);
  for (const current of nearestBranches(conversation)) {
    if (left.size === 0) break;
    const chapter = chapterHistoryOf({ ...conversation, current });
    take(chapter, notesAlong(conversation.tree, chapter, left));
  }
  return found;
}
