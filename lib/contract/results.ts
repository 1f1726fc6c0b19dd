import t from '@/lib/messages/en/findings';
import { blocksOf, contentBlocks, isBlock, serverResultType, textBlock, typeOf } from '@/lib/protocol/blocks';
import {
  asList,
  asObject,
  asString,
  isList,
  isObject,
  stringifyJson,
  textOrJson,
  withFields,
  type Json,
} from '@/lib/protocol/json';
import type { Call, PairedMessage, Result } from '@/lib/protocol/pairing';
import { insert, remove, set, type Edit, type Fix } from './edits';
import { blockPath, dotted } from './path';
import { listed } from './phrases';
import type { CheckedRequest } from './request';
import type { Round, Site } from './rounds';
import type { RecordedResults } from './rule';

// What the pairing rules share: who is to blame for a gap, and where results go.

const isOpenAiResult = ({ role }: PairedMessage): boolean => role === 'tool' || role === 'function';

/** Another rule reports a message that has an unknown role or OpenAI's fields, and the gaps that follow from it. */
export function hasForeignMessage({ turn, followUp }: Round): boolean {
  return (
    followUp.some(isOpenAiResult) ||
    turn.some(({ message }) => asList(asObject(message).tool_calls).length > 0)
  );
}

/** Whether the follow-up has the call's id in something malformed, such as a block without a `type` or a list. */
export function isResultMalformed({ id }: Call, { followUp }: Round): boolean {
  return followUp.some(({ message }) => {
    const { content } = asObject(message);
    const malformed = isObject(content) ? [content] : asList(content).filter((block) => !typeOf(block));
    return stringifyJson(malformed).includes(`"tool_use_id":${stringifyJson(id)}`);
  });
}

/** The result of a call that has none in its place: one that comes too late, or before the call. */
export function strayResultOf(call: Call, pairing: CheckedRequest['pairing']): Result | undefined {
  return pairing.resultsWithId(call.id).find((result) => !result.call || result.call === call);
}

export function unansweredError({ turn }: Round, calls: readonly Call[]): string {
  const ids = [...new Set(calls.map(({ id }) => id))].join(', ');
  return `messages.${turn.at(-1)?.index}: \`tool_use\` ids were found without \`tool_result\` blocks immediately after: ${ids}. Each \`tool_use\` block must have a corresponding \`tool_result\` block in the next message.`;
}

export function unexpectedResultError(result: Result): string {
  const type = typeOf(result.block);
  const where =
    result.side === 'client'
      ? '`tool_use` block in the previous message'
      : '`server_tool_use` block before it';
  return `${dotted(blockPath(result))}: unexpected \`tool_use_id\` found in \`${type}\` blocks: ${result.id}. Each \`${type}\` block must have a corresponding ${where}.`;
}

/** Puts results after those that already open the round's follow-up. */
export function insertResults({ turn, followUp: [first] }: Round, results: readonly Json[]): Edit {
  if (first?.role !== 'user' || !hasBlocks(first)) {
    return insert(['messages', (turn.at(-1)?.index ?? -1) + 1], [{ role: 'user', content: results }]);
  }
  const index = [...blocksOf(first.message), null].findIndex((block) => !isBlock(block, 'tool_result'));
  return insert(blockPath({ owner: first, index }), results);
}

function hasBlocks({ message }: PairedMessage): boolean {
  const { content } = asObject(message);
  return content == null || typeof content === 'string' || isList(content);
}

/** Files hold these marks. In every language but English, the placeholder begins with the second. */
const PLACEHOLDER = /^(?:Placeholder added by Loopstep: no result|\[Loopstep\] )/;

export const isPlaceholder = (result: Json): boolean => PLACEHOLDER.test(asString(asObject(result).content));

/** Answers each call with the result that the trace holds for it elsewhere, or else with a placeholder. */
export function supplyResults(round: Round, calls: readonly Call[], recorded?: RecordedResults): Fix {
  const found = calls.map((call) => recorded?.(call));
  const idsOf = (isFound: boolean): string[] =>
    calls.filter((_, index) => (found[index] !== undefined) === isFound).map(({ id }) => id);
  const [restored, lost] = [idsOf(true), idsOf(false)];
  const steps = [
    restored.length > 0 && t.putBackResult({ ids: listed(restored) }),
    lost.length > 0 && t.addPlaceholderResult({ ids: listed(lost) }),
  ];
  const results = calls.map((call, index) => found[index] ?? placeholderFor(call));
  return { title: steps.filter(Boolean).join('. '), edits: [insertResults(round, results)] };
}

function placeholderFor({ id, block }: Call): Json {
  return withFields(
    { type: 'tool_result', tool_use_id: id },
    {
      toolset_name: block.toolset_name ?? undefined,
      content: t.placeholderResult,
      is_error: true,
    },
  );
}

const VALID_IN_MESSAGE = new Set(['text', 'image', 'document', 'search_result']);

/** Keeps what a result says as ordinary content, after the follow-up's other results. */
export function keepAsText(result: Result, round: Round, label: string): Fix {
  const { content } = result.block;
  const blocks = (
    content == null || isList(content) || typeof content === 'string' ? contentBlocks(content) : [content]
  )
    .filter((block) => !isBlock(block, 'text') || block.text)
    .map((block) => (VALID_IN_MESSAGE.has(typeOf(block)) ? block : textBlock(textOrJson(block))));
  const last = round.results.at(-1) ?? result;
  const after = blockPath({ owner: last.owner, index: last.index + 1 });
  return {
    title: t.keepAsContent({ id: result.id }),
    edits: [remove(blockPath(result)), insert(after, [textBlock(`[${label}: ${result.id}]`), ...blocks])],
  };
}

export const makeResultOf = (result: Result, { id }: Call): Fix => ({
  title: t.makeItAnswer({ id }),
  edits: [set(blockPath(result, 'tool_use_id'), id)],
});

export function changeId(call: Call, results: readonly Result[], id: string): Fix {
  return {
    title: t.changeId({ id }),
    edits: [
      set(blockPath(call, 'id'), id),
      ...results.map((result) => set(blockPath(result, 'tool_use_id'), id)),
    ],
  };
}

export function dropBlocks(title: string, sites: readonly Site[]): Fix {
  return {
    title,
    edits: sites.map((site) => remove(blockPath(site))),
    dropped: sites.map((site) => t.blockAt({ type: typeOf(site.block), path: dotted(blockPath(site)) })),
  };
}

/** Removes blocks from within a result's content. */
export function dropFromResult(site: Site, isDropped: (block: Json, index: number) => boolean): Fix {
  const dropped = asList(site.block.content).flatMap((block, index) =>
    isDropped(block, index) ? [{ type: typeOf(block), path: blockPath(site, 'content', index) }] : [],
  );
  return {
    title: t.removeFromResult,
    edits: dropped.map(({ path }) => remove(path)),
    dropped: dropped.map(({ type, path }) => t.blockAt({ type, path: dotted(path) })),
  };
}

/** Moves blocks out of a result's content, to follow the follow-up's results. */
export function moveOutOfResult(site: Site, round: Round, isMoved: (block: Json) => boolean): Fix {
  const moved = asList(site.block.content).filter(isMoved);
  const fix = dropFromResult(site, isMoved);
  // While a server call waits, the follow-up may hold nothing but results.
  if (round.pending.length > 0 || !moved.every((block) => VALID_IN_MESSAGE.has(typeOf(block)))) return fix;
  const last = round.results.at(-1) ?? site;
  return {
    title: t.moveOutOfResult,
    edits: [...fix.edits, insert(blockPath({ owner: last.owner, index: last.index + 1 }), moved)],
  };
}

export function unfinishedError(call: Call): string {
  return `messages.${call.owner.index}: \`${call.name}\` tool use with id \`${call.id}\` was found without a corresponding \`${serverResultType(call.block)}\` block`;
}
