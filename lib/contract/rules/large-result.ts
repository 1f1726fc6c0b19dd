import { CHARACTERS_PER_TOKEN } from '@/lib/protocol/usage';
import { formatCount } from '@/lib/util/count';
import { call, exchange, result } from '../examples';
import { blockPath } from '../path';
import type { Rule } from '../rule';
import { textLength } from '../size';

const LARGE_TOKENS = 25_000;

export const largeResult: Rule = {
  id: 'large-result',
  severity: 'advice',
  summary: 'A result stays under about 25,000 tokens, since it is sent again with every later request.',
  cause:
    'The tool returns everything that it has. Add paging or a filter, and say where the rest can be found.',
  example: exchange([call()], [result({ content: '(more than 100,000 characters)' })]),

  block: {
    tool_result(site) {
      const tokens = Math.round(textLength(site.block) / CHARACTERS_PER_TOKEN);
      return (
        tokens > LARGE_TOKENS && {
          path: blockPath(site),
          message: `This result holds roughly ${formatCount(tokens)} tokens.`,
        }
      );
    },
  },
};
