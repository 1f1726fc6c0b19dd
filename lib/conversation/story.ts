import { attached } from '@/lib/util/attached';
import { keptBranches, nearestBranches } from './branch-tree';
import type { BranchId, Conversation } from './conversation';
import { sendersOf, type Senders } from './senders';
import { rowAt, type ExchangeId } from './tree';

/**
 * Each rewrite of the history starts a new `Branch`, since a branch is one exact history. To a person, those that
 * follow on from one another are the chapters of one story.
 */
export interface Story {
  /** That of its first chapter. */
  readonly name: string;
  /** In order. Most stories have one. */
  readonly chapters: readonly BranchId[];
  /** Chapters whose requests all failed, after which the client went on with the history that it had before. */
  readonly detours: ReadonlySet<BranchId>;
  /** Its last chapter that is no detour, where it opens and goes on. */
  readonly end: BranchId;
}

const known = attached<Senders, readonly Story[]>();

/** The story that a branch is a chapter of: the same object for each of them. */
export function storyOf(conversation: Conversation, branch = conversation.current): Story {
  const senders = sendersOf(conversation);
  const stories = known.get(senders) ?? storiesByBranch(conversation, senders);
  known.set(senders, stories);
  return rowAt(stories, branch);
}

/** What a person would call the branches, without those that are deleted. */
export function storiesIn(conversation: Conversation): Story[] {
  return [...new Set(keptBranches(conversation).map((branch) => storyOf(conversation, branch)))];
}

/** The deleted stories, as they would be if they were restored. */
export function deletedStories(conversation: Conversation): Story[] {
  const ids = [...conversation.branches.keys()].filter(
    (id) => conversation.branches[id]?.deleted && id !== conversation.current,
  );
  // A tree of its own, so that what is remembered of the real one stays.
  const tree = { ...conversation.tree };
  const branches = conversation.branches.map(({ deleted, ...branch }) => branch);
  return [...new Set(ids.map((id) => storyOf({ ...conversation, tree, branches }, id)))];
}

/** One branch of each story, to choose from: the current one, the one that it was made from, then the others. */
export function nearestStories(conversation: Conversation): BranchId[] {
  const own = storyOf(conversation);
  const stories = new Set(nearestBranches(conversation).map((branch) => storyOf(conversation, branch)));
  return Array.from(stories, (story) => (story === own ? conversation.current : story.end));
}

function storiesByBranch(conversation: Conversation, senders: Senders): Story[] {
  const follows = chaptersBefore(conversation, senders);
  const stories: { name: string; chapters: BranchId[]; detours: Set<BranchId>; end: BranchId }[] = [];
  for (const [id, { name }] of conversation.branches.entries()) {
    const story = stories[follows.get(id)?.before ?? -1] ?? {
      name,
      chapters: [],
      detours: new Set(),
      end: id,
    };
    story.chapters.push(id);
    if (follows.get(id)?.isDetour) story.detours.add(id);
    else story.end = id;
    stories.push(story);
  }
  return stories;
}

interface Link {
  readonly before: BranchId;
  readonly isDetour?: boolean;
}

/** By branch, the one that it takes over from: that which stopped at the response that this one goes on from. */
function chaptersBefore({ tree, branches }: Conversation, senders: Senders): Map<BranchId, Link> {
  const follows = new Map<BranchId, Link>();
  const stoppedAt = new Map<ExchangeId | undefined, BranchId>();
  const continued = new Set<BranchId>();
  for (const [id, { name, parent, deleted, startedBy }] of branches.entries()) {
    if (!senders.isOriginal[id] || deleted) continue;
    const sent = rowAt(senders.sentBy, id);
    const [first, last] = [tree.exchanges[sent[0] ?? -1], tree.exchanges[sent.at(-1) ?? -1]];
    // A transcript may end before the first request after a compaction, or begin with one.
    const isCompaction = name.startsWith('after compaction');
    const before = isCompaction ? parent : first && stoppedAt.get(first.previous);
    const left = senders.branchOf[first?.previous ?? -1] ?? id;
    const hasFailed = sent.every((exchange) => rowAt(tree.exchanges, exchange).failure);
    if (before === undefined && hasFailed && left < id && !branches[left]?.deleted) {
      follows.set(id, { before: left, isDetour: true });
      continue;
    }
    const earlier = branches[before ?? -1];
    const isRelated = first?.previous !== undefined || before === parent;
    const isFree = before !== undefined && before < id && !continued.has(before) && !earlier?.deleted;
    if (isFree && isRelated && earlier?.startedBy === startedBy) {
      follows.set(id, { before });
      continued.add(before);
    }
    if (last) stoppedAt.set(last.failure ? last.previous : sent.at(-1), id);
  }
  return follows;
}
