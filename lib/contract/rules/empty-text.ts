import t from '@/lib/messages/en/findings';
import { isBlock } from '@/lib/protocol/blocks';
import { asList, asObject, type Json } from '@/lib/protocol/json';
import { remove, type Fix } from '../edits';
import { call, exchange, result } from '../examples';
import { replaceWith } from '../fixes';
import { blockPath, type Path } from '../path';
import type { RuleFinding, Rule } from '../rule';

const isBlank = (block: Json): boolean =>
  isBlock(block, 'text') && typeof block.text === 'string' && !/\S/.test(block.text);

function blank(path: Path, block: Json): RuleFinding {
  const { text, cache_control } = asObject(block);
  const complaint = text ? 'must contain non-whitespace text' : 'must be non-empty';
  return {
    path,
    message: text ? t.onlyWhitespace : t.emptyText,
    apiError:
      cache_control && !text
        ? 'cache_control cannot be set for empty text blocks'
        : `${path[0]}: text content blocks ${complaint}`,
    fix: (): Fix => ({ title: t.removeBlank, edits: [remove(path)] }),
  };
}

export const emptyText: Rule = {
  id: 'empty-text',
  severity: 'error',
  get summary() {
    return t.emptyTextSummary;
  },
  get cause() {
    return t.emptyTextCause;
  },
  wording: [
    'text content blocks must be non-empty',
    'must contain non-whitespace text',
    'cannot be set for empty text blocks',
  ],
  example: exchange(['', call()], [result()]),

  request: ({ params }) =>
    asList(params.system).map(
      (block, index) =>
        isBlank(block) && {
          ...blank(['system', index], block),
          severity: asObject(block).text ? 'warning' : 'error',
        },
    ),

  block: {
    text(site, round) {
      const { block, owner } = site;
      if (!isBlank(block)) return undefined;
      const { content } = asObject(owner.message);
      if (content === '') return undefined;
      const siblings = owner.role === 'assistant' ? round.turnBlocks : round.followUpBlocks;
      const isAlone = siblings.every((sibling) => isBlank(sibling.block));
      const finding = blank(blockPath(site), block);
      const path = typeof content === 'string' ? finding.path.slice(0, -1) : finding.path;
      if (owner.role === 'assistant') {
        if (block.text && !isAlone) return undefined;
        // Responses do hold empty text, so a record may end on one.
        const ending = round.followUp.length === 0;
        return { ...finding, path, ...(ending && (isAlone ? { severity: 'warning' } : { ending })) };
      }
      const needsText = owner.role === 'user' && isAlone && site === siblings[0];
      return {
        ...finding,
        path,
        ...(needsText && {
          fix: () => replaceWith(t.addPlaceholderText, blockPath(site, 'text'), t.placeholderText),
        }),
      };
    },
    tool_result: (site) =>
      typeof site.block.content !== 'string' &&
      !site.block.is_error &&
      asList(site.block.content).map(
        (block, index) =>
          isBlank(block) && { ...blank(blockPath(site, 'content', index), block), severity: 'warning' },
      ),
  },
};
