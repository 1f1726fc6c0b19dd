import { textBlock } from '@/lib/protocol/blocks';
import { asString } from '@/lib/protocol/json';
import { remove, set } from '../edits';
import { assistant, QUESTION } from '../examples';
import { blockPath, dotted } from '../path';
import { apiPath } from '../phrases';
import type { Rule } from '../rule';

export const compactionBlock: Rule = {
  id: 'compaction-block',
  severity: 'error',
  summary:
    'A `compaction` block’s content is a summary or null, never empty. One with a `signature` is sent first and alone, unchanged, in place of the messages that it summarises.',
  cause:
    'The block was appended like any other response. One that was asked for with the `compaction` parameter replaces the history.',
  wording: [
    'compaction.content: content',
    '`compaction` block must be sent first',
    'more than one `compaction` block',
    'compaction_block_misplaced',
    'compaction_block_ambiguous',
    'compaction_content_mismatch',
    'compaction_signature_invalid',
    'compaction_tool_changes_mismatch',
    'Invalid `signature` in `compaction` block',
  ],
  example: { messages: [QUESTION, assistant({ type: 'compaction', content: '' }, 'Rain.'), QUESTION] },

  block: {
    compaction(site) {
      const { block, owner, index } = site;
      const path = blockPath(site);
      if (block.content === '') {
        return {
          path: [...path, 'content'],
          message: 'This `compaction` block is empty.',
          cause:
            'The stream’s `compaction_delta` was not read, or a failed compaction’s null was stored as an empty string.',
          apiError: `${apiPath(path, 'compaction', 'content')}: content cannot be empty`,
          fix: () => ({ title: 'Remove the empty block', edits: [remove(path)] }),
        };
      }
      const summary = asString(block.content);
      const isFirst = owner.index === 0 && index === 0;
      if (!summary || (owner.role !== 'system' && (!block.signature || isFirst))) return undefined;
      return ({ pairing }) => ({
        path,
        message:
          owner.role === 'system'
            ? 'A system message holds no `compaction` block.'
            : 'A signed `compaction` block comes first, in place of the messages that it summarises.',
        apiError: `${dotted(path)}: \`compaction\` block must be sent first, in place of the messages it summarizes; remove those messages`,
        // There it is the response to a request for compaction.
        ending: owner === pairing.entries.at(-1),
        // Nothing says which of the messages before it were summarised, so all of them stay.
        fix: () => ({
          title: 'Keep the summary as text',
          edits: [set(path, textBlock(summary))],
          dropped: ['the compaction: the messages before it are sent in full'],
        }),
      });
    },
  },
};
