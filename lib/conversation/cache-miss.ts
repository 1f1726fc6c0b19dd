import { blocksOf, contentBlocks } from '@/lib/protocol/blocks';
import { sameJson, type Json } from '@/lib/protocol/json';
import { essenceOfBlock, sameMessage } from '@/lib/protocol/loose';
import { commonPrefixLength } from '@/lib/protocol/pairing';
import { usageOf } from '@/lib/protocol/usage';
import { changedFields, fieldsOf } from './setup-changes';
import { messagesTo, rowAt, type Exchange, type Tree } from './tree';

export interface CacheMiss {
  /** Tokens that the request before had cached, and this one did not read. */
  readonly lostTokens: number;
  /** The first part of the prompt that differs. Absent where none does: the entry expired, or lost its marker. */
  readonly changedAt?: string;
}

/** What the cached prefix holds before its messages, in the order in which the API caches it. */
const CACHED_FIELDS = ['model', 'tools', 'system', 'tool_choice', 'thinking', 'output_config'];

export function cacheMissOf(tree: Tree, exchange: Exchange): CacheMiss | undefined {
  const previous = tree.exchanges[exchange.previous ?? -1];
  const [before, now] = [usageOf(previous?.response), usageOf(exchange.response)];
  if (!previous || !before || !now || exchange.inferred) return undefined;
  const lostTokens = before.cacheRead + before.cacheWrite - now.cacheRead;
  return lostTokens > 0 ? { lostTokens, changedAt: firstChange(tree, previous, exchange) } : undefined;
}

function firstChange(tree: Tree, earlier: Exchange, later: Exchange): string | undefined {
  const [before, now] = [rowAt(tree.setups, earlier.setup), rowAt(tree.setups, later.setup)];
  const changed = changedFields(before, now, 'loosely');
  const field = CACHED_FIELDS.find((name) => changed.includes(name));
  if (!field) return firstChangedMessage(messagesTo(tree, earlier.parent), messagesTo(tree, later.parent));
  if (field !== 'tools' && field !== 'system') return field;
  return firstChangedBlock(
    field,
    contentBlocks(fieldsOf(before)[field]),
    contentBlocks(fieldsOf(now)[field]),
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
