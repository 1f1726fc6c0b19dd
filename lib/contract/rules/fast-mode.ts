import { textOrJson } from '@/lib/protocol/json';
import { dropField } from '../fixes';
import type { Rule } from '../rule';

export const fastMode: Rule = {
  id: 'fast-mode',
  severity: 'error',
  summary:
    'Only some recent models have `speed: "fast"`. Those before 4.8 may not, and those before 4.6 do not.',
  cause: 'The model was changed and its speed was not.',
  wording: ['does not support the `speed` parameter'],
  example: { model: 'claude-haiku-4-5', speed: 'fast' },

  request: ({ model, params }) =>
    params.speed === 'fast' &&
    model &&
    model.generation < 4.8 && {
      path: ['speed'],
      severity: model.generation < 4.6 ? 'error' : 'warning',
      message: `\`${textOrJson(params.model)}\` ${model.generation < 4.6 ? 'has no' : 'may have no'} fast mode.`,
      apiError: `'${textOrJson(params.model)}' does not support the \`speed\` parameter.`,
      fix: () => dropField(['speed']),
    },
};
