import { typeOf } from '@/lib/protocol/blocks';
import { textOrJson } from '@/lib/protocol/json';
import { API_VERSION } from '@/lib/protocol/models';
import { dropField } from '../fixes';
import type { CheckedRequest } from '../request';
import type { RuleFinding, Rule } from '../rule';

/** What each parameter may still be: while the model thinks, and on the models that have no sampling. */
const ALLOWED = {
  temperature: { thinking: 1, fixed: 1, wording: 'may only be set to 1' },
  top_p: { thinking: 0.95, fixed: 0.99, wording: 'must be greater than or equal to 0.95 or unset' },
  top_k: { thinking: Infinity, fixed: Infinity, wording: 'must be unset' },
};

export const sampling: Rule = {
  id: 'sampling',
  severity: 'error',
  summary:
    'With thinking, `temperature` is 1, `top_p` is at least 0.95 and there is no `top_k`. From 4.7 on, models take only the defaults. From 4.1 on, `temperature` and `top_p` exclude each other.',
  cause: 'A framework or a shared default sets sampling for every model. Leave these parameters out.',
  wording: [
    'may only be set to 1 when thinking',
    'or unset when thinking is enabled',
    'must be unset when thinking is enabled',
    '`temperature` is deprecated for this model',
    '`top_p` is deprecated for this model',
    '`top_k` is deprecated for this model',
    '`temperature` and `top_p` cannot both be specified',
  ],
  example: { temperature: 0.2, thinking: { type: 'enabled', budget_tokens: 1024 } },

  request(request) {
    const { setup, params, model } = request;
    // That version takes none of them, which `api-version` reports.
    if (setup.version !== undefined && setup.version >= API_VERSION) return undefined;
    const findings = Object.entries(ALLOWED).flatMap(
      ([key, allowed]) => checkOne(key, allowed, request) ?? [],
    );
    if (findings.length > 0) return findings;
    const hasBoth = params.temperature != null && params.top_p != null;
    return (
      hasBoth &&
      model &&
      model.generation >= 4.1 &&
      refused(
        'top_p',
        `\`${textOrJson(params.model)}\` takes \`temperature\` or \`top_p\`, not both.`,
        '`temperature` and `top_p` cannot both be specified for this model. Please use only one.',
      )
    );
  },
};

function checkOne(
  key: string,
  allowed: (typeof ALLOWED)['top_p'],
  { params, model }: CheckedRequest,
): RuleFinding | undefined {
  const value = params[key];
  if (typeof value !== 'number') return undefined;
  if (model && model.generation >= 4.7 && value < allowed.fixed) {
    const message = `\`${textOrJson(params.model)}\` takes no \`${key}\` of your own.`;
    return refused(key, message, `\`${key}\` is deprecated for this model.`);
  }
  if (!['enabled', 'adaptive'].includes(typeOf(params.thinking)) || value >= allowed.thinking)
    return undefined;
  const rule = `\`${key}\` ${allowed.wording} when thinking is enabled`;
  return refused(key, `${rule}, and it is ${value}.`, `${rule} or in adaptive mode.`);
}

const refused = (key: string, message: string, apiError: string): RuleFinding => ({
  path: [key],
  message,
  apiError,
  explains: ['api-version'],
  fix: () => dropField([key]),
});
