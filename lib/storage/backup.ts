import type { Conversation } from '@/lib/conversation/conversation';
import { messageOf } from '@/lib/protocol/failure';
import { sameJson } from '@/lib/protocol/json';
import type { Library } from './library';

/** All but those in the bin, oldest first. One that cannot be read is reported, and does not stop the rest. */
export async function* everyConversation(
  library: Library,
  report: (reason: string) => void,
): AsyncGenerator<Conversation> {
  for (const { id, title, deletedAt } of (await library.list()).toReversed()) {
    try {
      const conversation = deletedAt ? undefined : await library.load(id);
      if (conversation) yield conversation;
    } catch (error) {
      report(`"${title}" was left out. ${messageOf(error)}`);
    }
  }
}

/** Saves those that the library lacks, and gives their number. It replaces nothing. */
export async function addMissing(library: Library, conversations: readonly Conversation[]): Promise<number> {
  const listed = await library.list();
  let added = 0;
  for (const conversation of conversations) {
    // A file gives each conversation a new id, so one that is already here is known by what it holds.
    let isHeld = library.statusOf(conversation.id) !== 'new';
    for (const { id, title, deletedAt } of listed) {
      if (isHeld || deletedAt || title !== conversation.title) continue;
      const namesake = await library.load(id).catch(() => undefined);
      isHeld =
        namesake?.createdAt === conversation.createdAt && sameJson(workIn(namesake), workIn(conversation));
    }
    if (isHeld) continue;
    const outcome = await library.save(conversation);
    if (outcome.kind === 'failed')
      throw new Error(`Only ${added} of ${conversations.length} could be saved. ${outcome.reason}`);
    added++;
  }
  return added;
}

const workIn = ({ tree, branches, breakpoints, notes }: Conversation): unknown => ({
  tree,
  branches,
  breakpoints,
  notes,
});
