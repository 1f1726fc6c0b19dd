import { cacheMissOf } from '@/lib/conversation/cache-miss';
import { changedIdsOf } from '@/lib/conversation/changed-ids';
import type { BranchId, Conversation } from '@/lib/conversation/conversation';
import { sendersOf } from '@/lib/conversation/senders';
import { storiesIn } from '@/lib/conversation/story';
import { pathTo, rowAt, type Exchange, type MessageId, type Tree } from '@/lib/conversation/tree';
import { roleOf } from '@/lib/protocol/blocks';
import { checkRounds, isError } from './check';

/**
 * A client that trims before every request sends nearly the same history thousands of times. These are the chapters
 * that need no check in full: the API accepted them, their seams are sound, and a later check covers what is new in
 * them. So checking a trimmed log costs about what its distinct messages cost.
 */
export function chaptersCovered(conversation: Conversation): Set<BranchId> {
  const { tree, branches, current } = conversation;
  const { sentBy } = sendersOf(conversation);
  const chapterOf = (branch: BranchId): Chapter => ({
    messages: pathTo(tree, rowAt(branches, branch).head).map((node) => rowAt(tree.nodes, node).message),
    sent: rowAt(sentBy, branch).map((id) => rowAt(tree.exchanges, id)),
  });
  const covered = new Set<BranchId>();
  const screen = new Screen(tree);
  for (const { chapters, end } of storiesIn(conversation)) {
    let next: Chapter | undefined;
    for (const [index, branch] of chapters.slice(0, -1).entries()) {
      const chapter = next ?? chapterOf(branch);
      next = chapterOf(rowAt(chapters, index + 1));
      if (screen.passes(chapter, next) && index > 0 && branch !== current && branch !== end)
        covered.add(branch);
      else screen.noteFullCheck();
    }
  }
  return covered;
}

interface Chapter {
  readonly messages: readonly MessageId[];
  readonly sent: readonly Exchange[];
}

const UNSEEN = -2;

/** Looks at each chapter of a story in turn, but only where it differs from those before. */
class Screen {
  /** By message, the one that it last came after. */
  readonly #cameAfter: Int32Array;
  readonly #cacheMisses = new Set<string>();
  /** Since the last full check: how many messages are new, and which of them drew a warning. */
  #unchecked = 0;
  readonly #suspects = new Set<MessageId>();

  constructor(private readonly tree: Tree) {
    this.#cameAfter = new Int32Array(tree.messages.length).fill(UNSEEN);
  }

  noteFullCheck(): void {
    this.#unchecked = 0;
    this.#suspects.clear();
  }

  passes({ messages, sent }: Chapter, next: Chapter): boolean {
    const { seams, isEdited } = this.#compare(messages);
    const setup = next.sent[0]?.setup;
    const isAccepted = sent.every((exchange) => exchange.reply !== undefined && exchange.setup === setup);
    const missesAnew = sent.filter((exchange) => this.#missesAnew(exchange)).length > 0;
    // Some rules look across many turns, so the full checks overlap by half.
    if (setup === undefined || !sent[0] || !isAccepted || missesAnew || this.#unchecked > messages.length / 2)
      return false;
    if (isEdited && changedIdsOf(this.tree, sent[0]).length > 0) return false;

    const excerpt = this.#roundsAt(seams, messages);
    const findings = checkRounds(
      rowAt(this.tree.setups, setup),
      excerpt.map((id) => rowAt(this.tree.messages, id)),
    );
    if (findings.some(isError)) return false;
    for (const { path } of findings) {
      const suspect = path[0] === 'messages' ? excerpt[Number(path[1])] : undefined;
      if (suspect !== undefined) this.#suspects.add(suspect);
    }
    return [...this.#suspects].every((id) => next.messages.includes(id));
  }

  /** `seams` are the indexes of the messages that are new, or have a new neighbour before them. */
  #compare(messages: readonly MessageId[]): { seams: number[]; isEdited: boolean } {
    const seams: number[] = [];
    let [hasNew, isEdited] = [false, false];
    messages.forEach((id, index) => {
      const [was, now] = [this.#cameAfter[id], messages[index - 1] ?? -1];
      this.#cameAfter[id] = now;
      if (was !== now) seams.push(index);
      if (was === UNSEEN) this.#unchecked++;
      isEdited ||= hasNew && was !== UNSEEN;
      hasNew ||= was === UNSEEN;
    });
    return { seams, isEdited };
  }

  #missesAnew(exchange: Exchange): boolean {
    const miss = cacheMissOf(this.tree, exchange);
    const known = this.#cacheMisses.size;
    if (miss)
      this.#cacheMisses.add(`${miss.reason} ${miss.changedAt} ${Math.floor(Math.log2(miss.lostTokens))}`);
    return this.#cacheMisses.size > known;
  }

  /** The opening, and the whole rounds on both sides of each seam. */
  #roundsAt(seams: readonly number[], messages: readonly MessageId[]): MessageId[] {
    const opensRound = (index: number): boolean =>
      roleOf(this.tree.messages[messages[index] ?? -1]) === 'assistant';
    const excerpt: MessageId[] = [];
    let end = 0;
    for (const seam of [0, ...seams]) {
      if (seam < end) continue;
      let start = Math.max(end, seam - 1);
      while (start > end && !opensRound(start)) start--;
      for (end = seam + 1; end < messages.length && !opensRound(end);) end++;
      for (const id of messages.slice(start, end)) excerpt.push(id);
    }
    return excerpt;
  }
}
