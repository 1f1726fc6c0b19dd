import { blocksOf, contentBlocks, partOf } from '@/lib/protocol/blocks';
import { asList, asObject, sameJson, stringifyJson, type Json } from '@/lib/protocol/json';
import { essenceOfBlock, sameMessage } from '@/lib/protocol/loose';
import { commonPrefixLength } from '@/lib/protocol/pairing';
import { usageOf } from '@/lib/protocol/usage';
import { isRewrite } from './rewrites';
import { definitionsOf } from './setup';
import { changedFields, fieldsOf } from './setup-changes';
import { messageAt, messagesTo, rowAt, type Exchange, type Tree } from './tree';

export interface CacheMiss {
  /** Tokens that the request before had cached, and this one did not read. */
  readonly lostTokens: number;
  /** `reordered`: the same tools in another order. `unmarked`: the request has no `cache_control`. */
  readonly reason: 'changed' | 'reordered' | 'unmarked' | 'expired' | 'unknown';
  /** The first part of the prompt that differs, where one does. */
  readonly changedAt?: string;
  /** Since the request before, where the trace has times. */
  readonly idleMs?: number;
}

/** What the cached prefix holds before its messages, in the order in which the API caches it. */
const CACHED_FIELDS = ['model', 'tools', 'speed', 'system', 'tool_choice', 'thinking', 'output_config'];
const MINUTE = 60_000;

export function cacheMissOf(tree: Tree, exchange: Exchange): CacheMiss | undefined {
  const previous = answeredBefore(tree, exchange);
  const before = usageOf(previous?.response);
  const now = usageOf(exchange.response);
  if (!previous || !before || !now) return undefined;
  const lostTokens = before.cacheRead + before.cacheWrite - now.cacheRead;
  if (lostTokens <= 0 || isSummed(tree, previous)) return undefined;

  const idleMs = previous.startedAt && exchange.startedAt && exchange.startedAt - previous.startedAt;
  const changedAt = firstChange(tree, previous, exchange);
  if (changedAt) {
    const reason =
      changedAt.startsWith('tools') && sameTools(tree, previous, exchange) ? 'reordered' : 'changed';
    return { lostTokens, reason, changedAt, idleMs };
  }
  const isUnmarked = !exchange.inferred && now.cacheRead + now.cacheWrite === 0 && !hasMarker(tree, exchange);
  const hasExpired = idleMs !== undefined && idleMs > lifetimeOf(previous);
  return { lostTokens, reason: isUnmarked ? 'unmarked' : hasExpired ? 'expired' : 'unknown', idleMs };
}

/** One sentence. */
export function whyCacheMissed({ reason, changedAt, idleMs = 0 }: CacheMiss): string {
  return {
    changed: `The prompt first differs at \`${changedAt}\`.`,
    reordered: `The tools or their keys changed order, first at \`${changedAt}\`.`,
    unmarked: 'The request has no `cache_control` marker.',
    expired: `The entry expired in the ${Math.round(idleMs / MINUTE)} minutes since the request before.`,
    unknown: 'The trace shows no change in the prompt.',
  }[reason];
}

/** A request that failed and was retried leaves the cache as it was. */
function answeredBefore(tree: Tree, exchange: Exchange): Exchange | undefined {
  let previous = tree.exchanges[exchange.previous ?? -1];
  while (previous?.failure && !previous.response) previous = tree.exchanges[previous.previous ?? -1];
  return previous;
}

/** Where the server ran a loop of its own, the usage adds up several prompts and says little of the cache. */
export function isSummed(tree: Tree, exchange: Exchange): boolean {
  const { response, reply } = exchange;
  const blocks = blocksOf(reply === undefined ? response : messageAt(tree, reply));
  const ranTool = blocks.some((block) => partOf(block) === 'server-result');
  return ranTool || asList(asObject(response?.usage).iterations).length > 1;
}

function lifetimeOf({ response }: Exchange): number {
  return (asObject(asObject(response?.usage).cache_creation).ephemeral_1h_input_tokens ? 60 : 5) * MINUTE;
}

function hasMarker(tree: Tree, { setup, parent }: Exchange): boolean {
  const { cache_control, tools, system } = fieldsOf(rowAt(tree.setups, setup));
  const blocks = [...asList(tools), ...asList(system), ...messagesTo(tree, parent).flatMap(blocksOf)];
  return cache_control != null || blocks.some((block) => asObject(block).cache_control != null);
}

const toolsOf = (tree: Tree, { setup }: Exchange): Json[] =>
  definitionsOf(rowAt(tree.setups, setup)).map(essenceOfBlock);

function sameTools(tree: Tree, earlier: Exchange, later: Exchange): boolean {
  const [before, now] = [toolsOf(tree, earlier), toolsOf(tree, later)];
  return before.length === now.length && now.every((tool) => before.some((other) => sameJson(tool, other)));
}

/** The model reads a schema as text, so there the order of keys counts. */
function firstRespeltTool(tree: Tree, earlier: Exchange, later: Exchange): string | undefined {
  if (earlier.setup === later.setup) return undefined;
  const schemasOf = (exchange: Exchange): string[] =>
    toolsOf(tree, exchange).map((tool) => stringifyJson(asObject(tool).input_schema));
  const before = schemasOf(earlier);
  const index = schemasOf(later).findIndex((schema, at) => schema !== before[at]);
  return index >= 0 ? `tools.${index}` : undefined;
}

function firstChange(tree: Tree, earlier: Exchange, later: Exchange): string | undefined {
  const [before, now] = [rowAt(tree.setups, earlier.setup), rowAt(tree.setups, later.setup)];
  const changed = changedFields(before, now, 'loosely');
  const field = CACHED_FIELDS.find((name) => changed.includes(name));
  const respelt = field !== 'model' && field !== 'tools' && firstRespeltTool(tree, earlier, later);
  if (respelt) return respelt;
  // Comparing whole histories at every miss would take time in the square of a run's length.
  if (!field && tree.exchanges[later.previous ?? -1] === earlier && !isRewrite(tree, later)) return undefined;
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
