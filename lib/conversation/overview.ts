import { isFailedResult } from '@/lib/protocol/blocks';
import type { Result } from '@/lib/protocol/pairing';
import { estimateTokens, usageOf } from '@/lib/protocol/usage';
import { toolNameOf } from './block-filter';
import type { History } from './history';
import { isEstimated } from './totals';
import { exchangeAt, type Tree } from './tree';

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
  calls: number;
  failures: number;
  /** Estimated, as are all sizes of single blocks. */
  resultTokens: number;
  largest?: { readonly result: Result; readonly tokens: number };
}

/** By tool, from message `from` on. The most called comes first. */
export function toolUses({ pairing }: History, entries = pairing.entries): ToolUse[] {
  const uses = new Map<string, ToolUse>();
  for (const { calls, results } of entries) {
    for (const { block } of calls) {
      const name = toolNameOf(block);
      const use = uses.get(name) ?? { name, calls: 0, failures: 0, resultTokens: 0 };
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
