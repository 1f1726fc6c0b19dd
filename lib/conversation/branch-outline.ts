import { blocksOf, isFailedResult } from '@/lib/protocol/blocks';
import { STOPPED, type Failure } from '@/lib/protocol/failure';
import { branchLines, commonAncestor, keptParentOf } from './branch-tree';
import type { Conversation } from './conversation';
import { sendersOf } from './senders';
import { storiesIn, storyOf, type Story } from './story';
import { originalOf, rowAt, type MessageId, type NodeId } from './tree';

/** A story's line in the tree of branches. */
export interface OutlineLine {
  readonly story: Story;
  /** For each level down to its own, whether another line of that level follows under the same parent. */
  readonly rails: readonly boolean[];
  readonly hasChildren: boolean;
}

/** Deeper lines are drawn at this level, so that their names keep some room. */
const DEEPEST_LEVEL = 6;

/** Each story below the one that it was made from. */
export function outlineOf(conversation: Conversation): OutlineLine[] {
  const openings = new Set(storiesIn(conversation).map(({ chapters }) => chapters[0]));
  // What was made from a later chapter then hangs from the first.
  const branches = conversation.branches.map((branch, id) => ({ ...branch, deleted: !openings.has(id) }));
  const lines = branchLines({ branches, current: rowAt(storyOf(conversation).chapters, 0) });

  let below: boolean[] = [];
  const outline = lines.toReversed().map(({ id, depth }): OutlineLine => {
    const level = Math.min(depth, DEEPEST_LEVEL);
    const rails = Array.from({ length: level }, (_, index) => below[index] ?? false);
    const hasChildren = below[level] ?? false;
    below = level > 0 ? rails.with(level - 1, true) : [];
    return { story: storyOf(conversation, id), rails, hasChildren };
  });
  return outline.reverse();
}

/** The last node that a story shares with the branch that it was made from. */
export function forkOf(conversation: Conversation, { chapters: [first = 0] }: Story): NodeId | null {
  const { tree, branches } = conversation;
  const parent = branches[keptParentOf(conversation, first) ?? -1];
  return commonAncestor(tree, rowAt(branches, first).head, parent?.head ?? null);
}

export interface Failures {
  /** Why its last request brought no response, where the story ends on that. */
  readonly ending?: Failure;
  readonly requests: number;
  readonly calls: number;
}

/** What failed in a story's own part. A request that the user stopped did not fail. */
export function failuresOf(conversation: Conversation, story: Story): Failures {
  const { tree, branches } = conversation;
  const { sentBy } = sendersOf(conversation);
  const isFailure = (failure: Failure | undefined): boolean =>
    failure !== undefined && failure.type !== STOPPED.type;
  const sent = story.chapters.flatMap((chapter) => rowAt(sentBy, chapter));
  const head = originalOf(tree, rowAt(branches, story.end).head);
  const last = tree.exchanges.findLast(
    ({ parent, reply }) => reply === undefined && originalOf(tree, parent) === head,
  );

  const fork = forkOf(conversation, story);
  const seen = new Set([fork]);
  // A trimmed history holds the same message at several nodes.
  const messages = new Set<MessageId>();
  for (const chapter of story.chapters) {
    for (
      let id = rowAt(branches, chapter).head;
      id !== null && !seen.has(id);
      id = rowAt(tree.nodes, id).parent
    ) {
      seen.add(id);
      messages.add(rowAt(tree.nodes, id).message);
    }
  }
  return {
    ending: isFailure(last?.failure) ? last?.failure : undefined,
    requests: sent.filter((id) => isFailure(tree.exchanges[id]?.failure)).length,
    calls: [...messages].flatMap((id) => blocksOf(tree.messages[id]).filter(isFailedResult)).length,
  };
}
