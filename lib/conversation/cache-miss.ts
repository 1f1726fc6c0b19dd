import { blocksOf, contentBlocks } from '@/lib/protocol/blocks';
import { sameJson, type Json } from '@/lib/protocol/json';
import { essenceOfBlock, sameMessage } from '@/lib/protocol/loose';
import { commonPrefixLength } from '@/lib/protocol/pairing';
import { usageOf } from '@/lib/protocol/usage';
import { definitionsOf } from './setup';
import { messagesTo, rowAt, type Exchange, type Tree } from './tree';

export interface CacheMiss {
  /** Tokens that the request before had cached, and this one did not read. */
  readonly lostTokens: number;
  /** The first part of the prompt that differs. Absent where none does: the entry expired, or lost its marker. */
  readonly changedAt?: string;
}

/** Settings that are part of the cached prefix from the first message on. */
const MESSAGE_SETTINGS = ['tool_choice', 'thinking', 'output_config'];

export function cacheMissOf(tree: Tree, exchange: Exchange): CacheMiss | undefined {
  const previous = tree.exchanges[exchange.previous ?? -1];
  const [before, now] = [usageOf(previous?.response), usageOf(exchange.response)];
  if (!previous || !before || !now || exchange.inferred) return undefined;
  const lostTokens = before.cacheRead + before.cacheWrite - now.cacheRead;
  return lostTokens > 0 ? { lostTokens, changedAt: firstChange(tree, previous, exchange) } : undefined;
}

/** In the order in which the API caches a prompt. */
function firstChange(tree: Tree, earlier: Exchange, later: Exchange): string | undefined {
  const [before, now] = [rowAt(tree.setups, earlier.setup), rowAt(tree.setups, later.setup)];
  if (before.params.model !== now.params.model) return 'model';
  return (
    firstChangedBlock('tools', definitionsOf(before), definitionsOf(now)) ??
    firstChangedBlock('system', contentBlocks(before.params.system), contentBlocks(now.params.system)) ??
    MESSAGE_SETTINGS.find((name) => !sameJson(before.params[name], now.params[name])) ??
    firstChangedMessage(messagesTo(tree, earlier.parent), messagesTo(tree, later.parent))
  );
}

function firstChangedMessage(before: readonly Json[], now: readonly Json[]): string | undefined {
  const index = commonPrefixLength(before, now, sameMessage);
  if (index === before.length) return undefined;
  const path = `messages.${index}`;
  return firstChangedBlock(`${path}.content`, blocksOf(before[index]), blocksOf(now[index])) ?? path;
}

function firstChangedBlock(path: string, before: readonly Json[], now: readonly Json[]): string | undefined {
  const index = commonPrefixLength(before, now, (left, right) =>
    sameJson(essenceOfBlock(left), essenceOfBlock(right)),
  );
  return index < Math.max(before.length, now.length) ? `${path}.${index}` : undefined;
}
