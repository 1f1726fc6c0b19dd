import { isFailedResult, isKnownBlockType, typeOf } from '@/lib/protocol/blocks';
import { asList, asString, type Json } from '@/lib/protocol/json';
import { call, exchange, result } from '../examples';
import { dropField, setField } from '../fixes';
import { blockPath } from '../path';
import { moveOutOfResult } from '../results';
import type { Rule } from '../rule';

const ALLOWED = new Set(['text', 'image', 'browser_state']);
const isForbidden = (block: Json): boolean => !ALLOWED.has(typeOf(block)) && isKnownBlockType(typeOf(block));

export const toolsetResult: Rule = {
  id: 'toolset-result',
  severity: 'error',
  summary:
    'A result echoes its call’s `toolset_name`, and has none otherwise. A toolset’s result holds only text, images and `browser_state`.',
  cause: 'The code that builds results copies only the call’s id.',
  wording: ['toolset_name'],
  example: {
    tools: [{ type: 'computer_toolset_20260801' }],
    ...exchange([call({ name: 'screenshot', input: {}, toolset_name: 'computer' })], [result()]),
  },

  result(answer, round) {
    const expected = asString(answer.call?.block.toolset_name);
    if (answer.call && expected !== asString(answer.block.toolset_name)) {
      const path = blockPath(answer, 'toolset_name');
      return {
        path: answer.block.toolset_name == null ? blockPath(answer) : path,
        message: expected
          ? `The call belongs to the \`${expected}\` toolset, so its result needs that \`toolset_name\`.`
          : 'The call belongs to no toolset, so its result takes no `toolset_name`.',
        fix: () => (expected ? setField(path, expected) : dropField(path)),
      };
    }
    const index =
      expected && !isFailedResult(answer.block) ? asList(answer.block.content).findIndex(isForbidden) : -1;
    return (
      index >= 0 && {
        path: blockPath(answer, 'content', index),
        message: 'A result with `toolset_name` holds only text, images and `browser_state`.',
        fix: () => moveOutOfResult(answer, round, isForbidden),
      }
    );
  },
};
