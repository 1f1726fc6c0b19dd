import { asObject, isList } from '@/lib/protocol/json';
import { remove, set } from '../edits';
import { call, exchange, result } from '../examples';
import { dropField } from '../fixes';
import { blockPath, dotted } from '../path';
import { apiPath } from '../phrases';
import type { Site } from '../rounds';
import type { RuleFindings, Rule } from '../rule';

export const cachePlace: Rule = {
  id: 'cache-place',
  severity: 'error',
  summary: '`cache_control` goes on a result itself, not on a block inside it, and never on thinking.',
  cause: 'The code marks the last block that it finds, whatever that is.',
  wording: ['cache_control may not be specified within', 'thinking.cache_control'],
  example: exchange(
    [call()],
    [result({ content: [{ type: 'text', text: 'Rain.', cache_control: { type: 'ephemeral' } }] })],
  ),

  block: {
    thinking: onThinking,
    redacted_thinking: onThinking,
    tool_result(site) {
      if (!isList(site.block.content)) return undefined;
      const marked = site.block.content.flatMap((block, index) => {
        const { cache_control: marker } = asObject(block);
        return marker ? [{ marker, path: blockPath(site, 'content', index, 'cache_control') }] : [];
      });
      const [first] = marked;
      return (
        first && {
          path: first.path,
          message: 'A block inside a result cannot be a cache marker.',
          apiError: `${dotted(blockPath(site))}: cache_control may not be specified within \`tool_result.content\`. Instead, place it directly on \`tool_result\``,
          fix: () => ({
            title: 'Move the marker to the result',
            edits: [
              ...marked.map(({ path }) => remove(path)),
              set(blockPath(site, 'cache_control'), site.block.cache_control ?? first.marker),
            ],
          }),
        }
      );
    },
  },
};

function onThinking(site: Site): RuleFindings {
  if (site.block.cache_control == null) return undefined;
  const path = blockPath(site, 'cache_control');
  return {
    path,
    message: 'Thinking cannot be a cache marker.',
    apiError: `${apiPath(blockPath(site), site.block.type, 'cache_control')}: Extra inputs are not permitted`,
    fix: () => dropField(path),
  };
}
