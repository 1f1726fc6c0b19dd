import { plural } from '@/lib/util/count';
import { bindingOf, thinkingFrom } from '../binding';
import { exchange, THINKING } from '../examples';
import { blockPath, dotted } from '../path';
import { dropBlocks } from '../results';
import type { Rule } from '../rule';

export const thinkingBinding: Rule = {
  id: 'thinking-binding',
  severity: 'warning',
  summary:
    'On newer models, thinking is bound to the `system`, `tools` and messages before it. After an edit to those, all later thinking must go. A body alone does not show this.',
  cause:
    'Something earlier changed between requests: a date in the system prompt, a tool added, an old result trimmed. Keep the prefix as it was, or set `thinking.block_binding.prefix_mismatch_behavior` to `drop_block` under the `thinking-binding-controls-2026-08-01` header.',
  wording: ['The block is bound to a different conversation'],
  example: {
    model: 'claude-opus-5-6',
    system: 'Edited since the last response.',
    ...exchange([THINKING, 'Rain.'], ['Thanks.']),
  },

  request(request) {
    const from = request.live?.editedFrom;
    const binding = bindingOf(request);
    if (from === undefined || binding === 'no') return undefined;
    const stale = thinkingFrom(request, from);
    const [first] = stale;
    return (
      first && {
        path: blockPath(first),
        message: `What comes before this thinking has changed since it was written, or was never recorded, so the API ${binding === 'yes' ? 'will' : 'may, depending on the account,'} refuse it.`,
        apiError: `${dotted(blockPath(first))}: Invalid \`signature\` in \`thinking\` block. The block is bound to a different conversation.`,
        fix: () => dropBlocks(`Remove ${plural(stale.length, 'thinking block')} from the edit onward`, stale),
      }
    );
  },
};
