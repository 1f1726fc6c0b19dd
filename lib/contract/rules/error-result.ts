import t from '@/lib/messages/en/findings';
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
  get summary() {
    return t.errorResultSummary;
  },
  get cause() {
    return t.errorResultCause;
  },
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
          message: t.errorUnexplained,
          apiError: `${where}: content cannot be empty if \`is_error\` is true`,
          fix: () => replaceWith(t.addPlaceholderText, blockPath(site, 'content'), t.placeholderError),
        };
      }
      const index = asList(content).findIndex(isNotText);
      return (
        index >= 0 && {
          path: blockPath(site, 'content', index),
          message: t.errorNotText({ type: typeOf(asList(content)[index]) }),
          apiError: `${where}: all content must be type \`text\` if \`is_error\` is true`,
          fix: () => moveOutOfResult(site, round, isNotText),
        }
      );
    },
  },
};
