import { isFailedResult } from '@/lib/protocol/blocks';
import type { PairedMessage, Result } from '@/lib/protocol/pairing';
import { estimateTokens, usageOf } from '@/lib/protocol/usage';
import { toolNameOf } from './block-filter';
import type { BranchId, Conversation } from './conversation';
import type { History } from './history';
import { runOf } from './run';
import { sendersOf } from './senders';
import { nearestStories } from './story';
import { storyHistoryOf, type ChapterPlace } from './story-history';
import { isEstimated } from './totals';
import { exchangeAt, originalOf, type NodeId, type Tree } from './tree';

export interface ContextSize {
  /** The index of the iteration's response. */
  readonly message: number;
  readonly tokens: number;
  readonly estimated: boolean;
}

/** The size of each iteration's request. Without usage, it is the last known size plus a guess at what came since. */
export function contextSizes(tree: Tree, { path, pairing, messages }: History): ContextSize[] {
  const sizes: ContextSize[] = [];
  for (const { index, role } of pairing.entries) {
    if (role !== 'assistant') continue;
    const exchange = exchangeAt(tree, path[index]);
    const counted = usageOf(exchange?.response)?.input;
    if (exchange && counted) {
      sizes.push({ message: index, tokens: counted, estimated: isEstimated(exchange) });
      continue;
    }
    const { message = 0, tokens = 0 } = sizes.at(-1) ?? {};
    const since = messages
      .slice(message, index)
      .reduce<number>((sum, added) => sum + estimateTokens(added), 0);
    sizes.push({ message: index, tokens: tokens + since, estimated: true });
  }
  return sizes;
}

export interface ToolUse {
  readonly name: string;
  /** The message of its first call. */
  readonly first: PairedMessage;
  calls: number;
  failures: number;
  /** Estimated, as are all sizes of single blocks. */
  resultTokens: number;
  largest?: { readonly result: Result; readonly tokens: number };
}

/** By tool. The most called comes first. */
export function toolUses(entries: readonly PairedMessage[]): ToolUse[] {
  const uses = new Map<string, ToolUse>();
  for (const { calls, results } of entries) {
    for (const { block, owner } of calls) {
      const name = toolNameOf(block);
      const use = uses.get(name) ?? { name, first: owner, calls: 0, failures: 0, resultTokens: 0 };
      uses.set(name, use);
      use.calls++;
    }
    for (const result of results) {
      const use = result.call && uses.get(toolNameOf(result.call.block));
      if (!use) continue;
      const tokens = estimateTokens(result.block.content);
      use.resultTokens += tokens;
      if (isFailedResult(result.block)) use.failures++;
      if (tokens > (use.largest?.tokens ?? -1)) use.largest = { result, tokens };
    }
  }
  return [...uses.values()].sort((a, b) => b.calls - a.calls);
}

/** The messages of the current branch's run, its sub-agents' too, each with a place to see it. Its own come first. */
export function messagesOfRun(conversation: Conversation): Map<PairedMessage, ChapterPlace> {
  const { tree, branches, current } = conversation;
  const { isOriginal } = sendersOf(conversation);
  const helpers = new Set(runOf(conversation).subAgents.map(({ startedBy }) => startedBy));
  const isInRun = (branch: BranchId): boolean =>
    branch === current ||
    Boolean(isOriginal[branch] && (isOriginal[current] || helpers.has(branches[branch]?.startedBy ?? '')));
  const seen = new Set<NodeId | null>();
  const messages = new Map<PairedMessage, ChapterPlace>();
  for (const branch of nearestStories(conversation).filter(isInRun)) {
    const { pairing, path, placeOf } = storyHistoryOf({ ...conversation, current: branch });
    for (const entry of pairing.entries) {
      const node = originalOf(tree, path[entry.index] ?? null);
      if (!seen.has(node)) messages.set(entry, placeOf(entry.index));
      seen.add(node);
    }
  }
  return messages;
}
