import { asList, asString } from '@/lib/protocol/json';
import { remove } from '../edits';
import { listed } from '../phrases';
import type { Rule } from '../rule';

/** An SDK's arguments and a cloud platform's fields, each with the header that the Claude API takes in its place. */
const HEADERS = {
  betas: 'anthropic-beta',
  anthropic_beta: 'anthropic-beta',
  anthropic_version: 'anthropic-version',
  workspace_id: 'anthropic-workspace-id',
  user_profile_id: 'anthropic-user-profile-id',
};

export const headerInBody: Rule = {
  id: 'header-in-body',
  severity: 'error',
  summary: `To the Claude API, ${listed(Object.keys(HEADERS))} are headers, not fields. This is an error only in a request that is bound for it.`,
  cause:
    'An SDK’s arguments, or a body for Bedrock or Vertex, were saved as the request. They are right there, but not when the body is sent as it is.',
  wording: Object.keys(HEADERS).map((key) => `${key}: Extra inputs are not permitted`),
  example: { betas: ['context-management-2025-06-27'] },

  request({ params, setup, live }) {
    const given = Object.entries(HEADERS).filter(([key]) => params[key] !== undefined);
    const keys = given.map(([key]) => key);
    const [first] = keys;
    // In a cloud platform's own trace they are as they should be.
    const isForCloud = /^(?:bedrock|vertex)-/.test(asString(params.anthropic_version));
    if (first === undefined || (isForCloud && !live)) return undefined;
    const betas = [...asList(params.betas), ...asList(params.anthropic_beta)].map(asString);
    return {
      path: [first],
      severity: live ? 'error' : 'warning',
      message: `The Claude API takes no ${listed(keys)} in the body. Send ${listed(given.map(([, header]) => header))} in the headers.`,
      apiError: `${first}: Extra inputs are not permitted`,
      fix: () => ({
        title: `Take ${listed(keys)} out of the body${betas.length > 0 ? ', and send the betas as a header' : ''}`,
        edits: keys.map((key) => remove([key])),
        ...(betas.length > 0 && { betas: [...new Set([...(setup.betas ?? []), ...betas])] }),
        dropped: keys.filter((key) => key.endsWith('_id')),
      }),
    };
  },
};
