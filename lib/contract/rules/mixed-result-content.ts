import { typeOf } from '@/lib/protocol/blocks';
import { isList, type Json } from '@/lib/protocol/json';
import { call, exchange, result } from '../examples';
import { blockPath, dotted } from '../path';
import { moveOutOfResult } from '../results';
import type { Rule } from '../rule';

const COMPLAINTS = new Map([
  ['tool_reference', 'Tool definitions/code execution functions cannot be mixed with other content'],
  [
    'search_result',
    'if any blocks in a tool result are of type `search_result`, all blocks must be of that type',
  ],
]);

export const mixedResultContent: Rule = {
  id: 'mixed-result-content',
  severity: 'error',
  summary: 'In one result, `search_result` blocks mix with nothing else, and nor do `tool_reference` blocks.',
  cause: 'A heading or a note was added to the list. Put it after the result instead.',
  wording: ['cannot be mixed with other content', 'all blocks must be of that type'],
  example: exchange(
    [call()],
    [
      result({
        content: [
          { type: 'text', text: 'Found:' },
          { type: 'tool_reference', tool_name: 'get_weather' },
        ],
      }),
    ],
  ),

  block: {
    tool_result(site, round) {
      const { content } = site.block;
      if (!isList(content) || content.length < 2) return undefined;
      const exclusive = typeOf(content.find((block) => COMPLAINTS.has(typeOf(block))));
      const isOther = (block: Json): boolean => typeOf(block) !== exclusive;
      if (!exclusive || site.block.is_error || !content.some(isOther)) return undefined;
      return {
        path: blockPath(site, 'content'),
        message: `This result mixes \`${exclusive}\` blocks with \`${typeOf(content.find(isOther))}\`.`,
        apiError: `${dotted(blockPath(site))}: ${COMPLAINTS.get(exclusive)}`,
        fix: () => moveOutOfResult(site, round, isOther),
      };
    },
  },
};
