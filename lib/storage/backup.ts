import type { Conversation } from '@/lib/conversation/conversation';
import { messageOf } from '@/lib/protocol/failure';
import { sameJson, stringifyJson } from '@/lib/protocol/json';
import type { Library, Listed } from './library';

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

/** The same for two conversations that hold the same, and seldom for others. */
const markOf = ({ createdAt, tree: { messages } }: Conversation): string =>
  `${createdAt} ${messages.length} ${stringifyJson(messages.at(-1)).slice(-200)}`;

/** By id and revision, so that a thousand traces of one title are not each loaded for every other. */
const marks = new Map<string, string>();

/** Saves those that the library lacks, and gives their number. It replaces nothing. */
export async function addMissing(
  library: Library,
  conversations: readonly Conversation[],
  listed?: readonly Listed[],
): Promise<number> {
  listed ??= await library.list();
  let added = 0;
  for (const conversation of conversations) {
    // A file gives each conversation a new id, so one that is already here is known by what it holds.
    let isHeld = library.statusOf(conversation.id) !== 'new';
    const mark = markOf(conversation);
    for (const { id, title, deletedAt, revision } of listed) {
      if (isHeld || deletedAt || title !== conversation.title) continue;
      const version = `${id} ${revision}`;
      if ((marks.get(version) ?? mark) !== mark) continue;
      const namesake = await library.load(id).catch(() => undefined);
      if (namesake && library.statusOf(id) === 'saved') marks.set(version, markOf(namesake));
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
