import { typeOf } from '@/lib/protocol/blocks';
import { builtInOf } from '@/lib/protocol/tools';
import { hasBeta } from '../request';
import type { Rule } from '../rule';

const DATE = /-\d{4}-?\d\d-?\d\d$/;

/** How the names begin of the betas that allow each field. */
const BETA_FIELDS = {
  context_management: ['context-management', 'compact'],
  compaction: ['compact'],
  thread: ['message-threads'],
};

export const betaHeader: Rule = {
  id: 'beta-header',
  severity: 'warning',
  summary:
    'Each value of `anthropic-beta` is a dated name that the API knows, and a beta tool or field is sent with its own. Checked where the header is known.',
  cause: 'The name is misspelt, retired or meant for another platform, or a proxy dropped the header.',
  wording: ['Unexpected value(s)', 'anthropic-beta', 'context_management: Extra inputs are not permitted'],
  example: { tools: [{ type: 'advisor_20260301', name: 'advisor', model: 'claude-opus-5-6' }] },

  request: (request) => [
    request.setup.betas?.map(
      (beta) =>
        !DATE.test(beta) && {
          path: ['betas'],
          message: `\`${beta}\` is not shaped like the name of a beta.`,
          apiError: `Unexpected value(s) \`${beta}\` for the \`anthropic-beta\` header.`,
        },
    ),
    Object.entries(BETA_FIELDS).map(
      ([key, prefixes]) =>
        request.params[key] != null &&
        prefixes.every((prefix) => hasBeta(request, prefix) === false) && {
          path: [key],
          message: `\`${key}\` needs its beta in the header \`anthropic-beta\`.`,
          apiError: `${key}: Extra inputs are not permitted`,
        },
    ),
    request.tools.map((definition, index) => {
      const beta = builtInOf(definition)?.beta;
      return (
        beta !== undefined &&
        hasBeta(request, beta.replace(DATE, '')) === false && {
          path: ['tools', index, 'type'],
          message: `\`${typeOf(definition)}\` needs the header \`anthropic-beta: ${beta}\`.`,
        }
      );
    }),
  ],
};
