import { asObject } from '@/lib/protocol/json';
import { plural } from '@/lib/util/count';
import { allAttachments, type Attachment } from '../attachments';
import { set, type Fix } from '../edits';
import { schema, user } from '../examples';
import type { Rule } from '../rule';
import { outputFormats } from '../schemas';

const isCited = ({ block }: Attachment): boolean => asObject(block.citations).enabled === true;

const switchAll = (attachments: readonly Attachment[], enabled: boolean): Fix => ({
  title: `Switch citations ${enabled ? 'on' : 'off'} for ${plural(attachments.length, 'block')}`,
  edits: attachments.map(({ path }) => set([...path, 'citations'], { enabled })),
  dropped: enabled ? [] : ['the citations in the response'],
});

export const citations: Rule = {
  id: 'citations',
  severity: 'error',
  summary:
    'Citations are on for all documents or for none, and likewise for search results. They cannot be combined with an output format.',
  cause: 'Documents are attached in one place with `citations`, and the request is put together in another.',
  wording: [
    'Citations cannot be enabled when output format',
    'Citations must be either enabled or disabled on all',
  ],
  example: {
    messages: [
      user({
        type: 'document',
        source: { type: 'text', media_type: 'text/plain', data: 'It rains in Oslo.' },
        citations: { enabled: true },
      }),
    ],
    output_config: { format: { type: 'json_schema', schema: schema({ additionalProperties: false }) } },
  },

  request(request) {
    const attachments = allAttachments(request);
    const cited = attachments.filter(isCited);
    if (!cited[0]) return undefined;
    if (outputFormats(request.params).length > 0) {
      return {
        path: [...cited[0].path, 'citations'],
        message: 'Citations are on, and the request also asks for an output format.',
        apiError: 'Citations cannot be enabled when output format is set.',
        fix: () => switchAll(cited, false),
      };
    }
    return ['document', 'search_result'].map((type) => {
      const plain = attachments.filter(
        (attachment) => attachment.block.type === type && !isCited(attachment),
      );
      return (
        plain[0] &&
        cited.some(({ block }) => block.type === type) && {
          path: plain[0].path,
          message: `Citations are off for this \`${type}\` block, and on for another.`,
          apiError: `Citations must be either enabled or disabled on all \`${type}\` blocks. A mixture of enabling and disabling is not supported at this time.`,
          fix: () => switchAll(plain, true),
        }
      );
    });
  },
};
