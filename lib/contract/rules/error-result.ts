import { isBlock, isKnownBlockType, typeOf } from '@/lib/protocol/blocks';
import { asList, isList, type Json } from '@/lib/protocol/json';
import { call, exchange, IMAGE, result } from '../examples';
import { replaceWith } from '../fixes';
import { blockPath } from '../path';
import { apiPath } from '../phrases';
import { moveOutOfResult } from '../results';
import type { Rule } from '../rule';

const isNotText = (block: Json): boolean => typeOf(block) !== 'text' && isKnownBlockType(typeOf(block));
const isEmptyText = (block: Json): boolean => isBlock(block, 'text') && block.text === '';

export const errorResult: Rule = {
  id: 'error-result',
  severity: 'error',
  summary: 'A result with `is_error` has content, and all of it is text.',
  cause: 'The exception had an empty message, or the tool had already produced an image when it failed.',
  wording: ['if is_error is true'],
  example: exchange(
    [call()],
    [result({ is_error: true, content: [{ type: 'text', text: 'Timed out.' }, IMAGE] })],
  ),

  block: {
    tool_result(site, round) {
      const { is_error, status, content } = site.block;
      if (is_error !== true && status !== 'failed') return undefined;
      const where = apiPath(blockPath(site), 'tool_result');
      if (content == null || content === '' || (isList(content) && content.every(isEmptyText))) {
        return {
          path: blockPath(site),
          message: 'This result is an error, but does not say what went wrong.',
          apiError: `${where}: content cannot be empty if \`is_error\` is true`,
          fix: () =>
            replaceWith(
              'Add placeholder text',
              blockPath(site, 'content'),
              'Placeholder added by Loopstep: the tool failed without a message.',
            ),
        };
      }
      const index = asList(content).findIndex(isNotText);
      return (
        index >= 0 && {
          path: blockPath(site, 'content', index),
          message: `An error result holds only text, and this block is \`${typeOf(asList(content)[index])}\`.`,
          apiError: `${where}: all content must be type \`text\` if \`is_error\` is true`,
          fix: () => moveOutOfResult(site, round, isNotText),
        }
      );
    },
  },
};
