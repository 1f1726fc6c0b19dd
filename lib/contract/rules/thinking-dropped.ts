import { isThinking, typeOf } from '@/lib/protocol/blocks';
import { call, exchange, result } from '../examples';
import { blockPath, dotted } from '../path';
import type { Rule } from '../rule';

export const thinkingDropped: Rule = {
  id: 'thinking-dropped',
  severity: 'warning',
  summary:
    'With `thinking.type: "enabled"`, a tool loop that is under way begins with its thinking block. Without it the API once refused, and is now said to switch thinking off.',
  cause: 'The code keeps only text and calls from each response. Append the whole `content`.',
  wording: ['Expected thinking or redacted_thinking, but found', 'must start with a thinking block'],
  example: { thinking: { type: 'enabled', budget_tokens: 1024 }, ...exchange([call()], [result()]) },

  request({ params, rounds }) {
    if (typeOf(params.thinking) !== 'enabled') return undefined;
    const start =
      rounds.findLastIndex(({ results, followUp }) => followUp.length > 0 && results.length === 0) + 1;
    const opening = rounds[start];
    const first = opening?.turnBlocks[0];
    if (!first || opening.results.length === 0 || opening.turnBlocks.some(({ block }) => isThinking(block)))
      return undefined;
    return {
      path: blockPath(first),
      message:
        'Thinking is enabled, but the turn that opened this tool loop has none. The API may refuse this, or go on without thinking.',
      apiError: `${dotted(blockPath(first))}.type: Expected \`thinking\` or \`redacted_thinking\`, but found \`${typeOf(first.block)}\`.`,
    };
  },
};
