import { blocksOf, textOf, typeOf } from '@/lib/protocol/blocks';
import {
  asObject,
  asString,
  isList,
  isObject,
  stringifyJson,
  tryParseJson,
  type Json,
} from '@/lib/protocol/json';
import { labelOf } from '@/lib/protocol/tools';
import { allNotes } from './all-notes';
import { failedAttempts } from './attempts';
import { blocksPassing, isFiltering, passesAttempts, toolNameAt, type BlockFilter } from './block-filter';
import { nearestBranches } from './branch-tree';
import type { BranchId, Conversation } from './conversation';
import { historyTo } from './history';
import type { Setup } from './setup';
import { rowAt, type ExchangeId } from './tree';

/** A match, with the text on either side of it. */
type Excerpt = readonly [before: string, match: string, after: string];

export interface Hit {
  readonly branch: BranchId;
  readonly place:
    | { readonly message: number; readonly block?: number; readonly attempt?: ExchangeId }
    /** The key of a tool in the branch's set-up, or without one its parameters. */
    | { readonly tool?: string; readonly message?: undefined };
  /** The block's type and tool, or what else was matched. */
  readonly label: string;
  readonly excerpt: Excerpt;
}

const CONTEXT = { before: 24, after: 160 };
/** Any short text occurs in these by chance, and every block has a `type`, which the filter covers. */
const UNSEARCHED = new Set(['type', 'signature', 'encrypted_content', 'encrypted_index', 'encrypted_stdout']);
const ENCODED = new Set(['base64', 'redacted_thinking']);

/** Where JSON may have white space. */
const GAP = /\s+|(?=[:,\]}])|(?<=[:,[{])/;
const JSON_MARKS = /["[\]{}\\]/;
const MARKDOWN_MARKS = /[*`[]|~~|\b_|_\b|\]\([^\s()]*\)/g;

/** Finds the text in either case, however it is spaced: the page lays out JSON and prose in its own way. */
export function patternOf(text: string, flags = ''): RegExp {
  const escaped = (word: string): string => word.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
  const [, before = '', inner = '', after = ''] = /^(\s*)(.*?)(\s*)$/s.exec(text) ?? [];
  const source = JSON_MARKS.test(inner)
    ? inner.split(GAP).filter(Boolean).map(escaped).join('\\s*')
    : inner.split(/\s+/).map(escaped).join('\\s+');
  return new RegExp(before + source + after, `i${flags}`);
}

/**
 * Searches the notes and then every branch, the current one first. What several branches share is found once. Each
 * step is one message's work, so that the caller can pause between steps.
 */
export function* search(conversation: Conversation, text: string, filter: BlockFilter): Generator<Hit[]> {
  const { tree, branches } = conversation;
  const pattern = patternOf(text);
  const isFirstSight = firstSights();
  yield (isFiltering(filter) ? [] : allNotes(conversation)).flatMap(({ branch, place, note }) => {
    const excerpt = excerptOf(note.text, pattern) ?? excerptAsShown({ text: note.text }, text, pattern);
    return excerpt ? { branch, place, label: 'note', excerpt } : [];
  });
  for (const branch of nearestBranches(conversation)) {
    const { head, setup } = rowAt(branches, branch);
    const { path, pairing } = historyTo(tree, head);
    for (const entry of pairing.entries) {
      if (!isFirstSight(entry.message)) continue;
      const blocks = blocksOf(entry.message);
      const stray = !isFiltering(filter) && excerptIn(outsideBlocks(entry.message), pattern);
      if (stray)
        yield [{ branch, place: { message: entry.index, block: 0 }, label: 'message', excerpt: stray }];
      yield blocksPassing(filter, entry).flatMap((block) => {
        const tool = toolNameAt(entry, block);
        const excerpt =
          excerptIn(blocks[block], pattern) ??
          excerptAsShown(blocks[block], text, pattern) ??
          excerptOf(tool, pattern);
        if (!excerpt) return [];
        const label = `${typeOf(blocks[block])} ${tool}`.trim();
        return { branch, place: { message: entry.index, block }, label, excerpt };
      });
    }
    yield (passesAttempts(filter) ? failedAttempts(tree, path) : []).flatMap(({ message, exchange }) => {
      const { failure } = rowAt(tree.exchanges, exchange);
      const excerpt =
        isFirstSight(failure) && excerptIn([failure?.message ?? '', failure?.type ?? ''], pattern);
      return excerpt
        ? { branch, place: { message, attempt: exchange }, label: 'failed request', excerpt }
        : [];
    });
    yield (isFiltering(filter) ? [] : partsOf(setup)).flatMap(({ value, label, tool }) => {
      const excerpt = isFirstSight(value) && excerptIn(value, pattern);
      return excerpt ? { branch, place: { tool }, label, excerpt } : [];
    });
  }
}

/** What an invalid message holds besides its blocks, such as OpenAI's `tool_calls`. */
function outsideBlocks(message: Json): Json {
  if (!isObject(message)) return message;
  const { role, content, ...others } = message;
  return isObject(content) ? { ...others, content } : others;
}

function firstSights(): (value: unknown) => boolean {
  const seen = new Set<unknown>();
  return (value) => seen.size < seen.add(value).size;
}

function partsOf({ params, tools }: Setup): { value: Json | undefined; label: string; tool?: string }[] {
  return [
    { value: params.system, label: 'system' },
    ...tools.map(({ key, definition }) => ({ value: definition, label: labelOf(definition), tool: key })),
  ];
}

/** The first match in a value. Inside a call's input, keys count too. */
function excerptIn(value: Json | undefined, pattern: RegExp, isInput = false): Excerpt | undefined {
  if (value == null) return undefined;
  if (!isList(value) && !isObject(value)) return excerptOf(String(value), pattern);
  const isEncoded = ENCODED.has(typeOf(value));
  for (const [key, member] of Object.entries<Json | undefined>(value as Record<string, Json>)) {
    if (!isInput && (UNSEARCHED.has(key) || (isEncoded && key === 'data'))) continue;
    const inKey = isInput && isObject(value) ? excerptOf(key, pattern) : undefined;
    const excerpt = inKey ?? excerptIn(member, pattern, isInput || key === 'input');
    if (excerpt) return excerpt;
  }
  return undefined;
}

/** A match in what the page makes of a block: its input or output as JSON, or its prose without the markup. */
function excerptAsShown(block: Json | undefined, query: string, pattern: RegExp): Excerpt | undefined {
  const { input, text, thinking, content } = asObject(block);
  if (input !== undefined)
    return JSON_MARKS.test(query) ? excerptOf(stringifyJson(input), pattern) : undefined;
  const prose = asString(text ?? thinking);
  const raw = prose || textOf(content);
  // JSON in a string is shown parsed, which differs only where it has escapes that it need not have.
  const parsed = /^\s*[[{]/.test(raw) && /\\[u/]/.test(raw) ? tryParseJson(raw) : undefined;
  if (parsed !== undefined) return excerptOf(stringifyJson(parsed), pattern);
  return prose ? excerptOf(prose.replace(MARKDOWN_MARKS, ''), pattern) : undefined;
}

function excerptOf(text: string, pattern: RegExp): Excerpt | undefined {
  const match = pattern.exec(text);
  if (!match) return undefined;
  const [start, end] = [Math.max(match.index - CONTEXT.before, 0), match.index + match[0].length];
  return [
    (start > 0 ? '…' : '') + text.slice(start, match.index),
    match[0],
    text.slice(end, end + CONTEXT.after),
  ];
}
