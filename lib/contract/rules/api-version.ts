import { asList } from '@/lib/protocol/json';
import { remove } from '../edits';
import { dropField } from '../fixes';
import { blockPath } from '../path';
import { listed } from '../phrases';
import type { CheckedRequest } from '../request';
import { dropBlocks } from '../results';
import type { RuleFinding, RuleFindings, Rule } from '../rule';

const SINCE = '2026-10-21';
const SAMPLING = ['temperature', 'top_p', 'top_k'];

/** A body does not say its version, so this is an error only where the header is known. */
function fromThatVersion({ setup: { version } }: CheckedRequest, finding: RuleFinding): RuleFindings {
  if (version !== undefined && version < SINCE) return undefined;
  return {
    ...finding,
    severity: version ? 'error' : 'warning',
    message: `From version ${SINCE}, ${finding.message}`,
  };
}

export const apiVersion: Rule = {
  id: 'api-version',
  severity: 'error',
  summary: `Version ${SINCE} takes no \`temperature\`, \`top_p\` or \`top_k\`, no document in an assistant message and no citations on user text.`,
  cause: 'The code was written for version 2023-06-01, and a newer SDK sends the newer header.',
  wording: [
    'is not supported in this API version',
    'temperature: Extra inputs',
    'top_p: Extra inputs',
    'top_k: Extra inputs',
  ],
  example: { temperature: 0.7 },

  request(request) {
    const keys = SAMPLING.filter((key) => request.params[key] !== undefined);
    const [first] = keys;
    return (
      first !== undefined &&
      fromThatVersion(request, {
        path: [first],
        message: `the API takes no ${listed(keys)}, at any value.`,
        apiError: `${first}: Extra inputs are not permitted`,
        fix: () => ({
          title: `Remove ${listed(keys)}`,
          edits: keys.map((key) => remove([key])),
          dropped: keys,
        }),
      })
    );
  },

  block: {
    document: (site) =>
      site.owner.role === 'assistant' &&
      ((request) =>
        fromThatVersion(request, {
          path: blockPath(site),
          message: 'an assistant message holds no document.',
          fix: () => dropBlocks('Remove the document', [site]),
        })),
    text: (site) =>
      site.owner.role === 'user' &&
      asList(site.block.citations).length > 0 &&
      ((request) =>
        fromThatVersion(request, {
          path: blockPath(site, 'citations'),
          message: 'user text has no `citations`.',
          fix: () => dropField(blockPath(site, 'citations')),
        })),
  },
};
