import { typeOf } from '@/lib/protocol/blocks';
import { textOrJson } from '@/lib/protocol/json';
import { formatCount } from '@/lib/util/count';
import { setField } from '../fixes';
import { hasBeta, type CheckedRequest } from '../request';
import type { RuleFindings, Rule } from '../rule';

export const parameterRange: Rule = {
  id: 'parameter-range',
  severity: 'error',
  summary:
    '`temperature` and `top_p` are from 0 to 1. `max_tokens` is a whole number within the model’s limit, and 0 only without streaming or a forced tool.',
  cause: 'The value was chosen for another model or provider.',
  wording: [
    'temperature: range',
    'top_p: range',
    'maximum allowed number of output tokens',
    'max_tokens: must be an integer',
  ],
  example: { max_tokens: 500_000 },

  request: (request) => [
    checkFraction('temperature', request),
    checkFraction('top_p', request),
    checkMaxTokens(request),
  ],
};

function checkFraction(key: string, { params }: CheckedRequest): RuleFindings {
  const value = params[key];
  return (
    typeof value === 'number' &&
    (value < 0 || value > 1) && {
      path: [key],
      message: `\`${key}\` is ${value}. It must be from 0 to 1.`,
      apiError: `${key}: range: 0..1`,
      fix: () => setField([key], value < 0 ? 0 : 1),
    }
  );
}

function checkMaxTokens(request: CheckedRequest): RuleFindings {
  const { params, model } = request;
  const { max_tokens: limit } = params;
  const path = ['max_tokens'];
  if (typeof limit !== 'number') return undefined;
  if (model && limit > model.maxOutput && !hasBeta(request, 'output-')) {
    return {
      path,
      message: `\`${textOrJson(params.model)}\` writes at most ${formatCount(model.maxOutput)} tokens.`,
      apiError: `max_tokens: ${limit} > ${model.maxOutput}, which is the maximum allowed number of output tokens for ${textOrJson(params.model)}`,
      fix: () => setField(path, model.maxOutput),
    };
  }
  const needsOutput = params.stream === true || ['any', 'tool'].includes(typeOf(params.tool_choice));
  const least = needsOutput ? 1 : 0;
  return (
    (limit < least || !Number.isInteger(limit)) && {
      path,
      message: `\`max_tokens\` must be a whole number, and here at least ${least}.`,
      apiError: `max_tokens: must be an integer greater than or equal to ${least}`,
      fix: () => setField(path, Math.max(1, Math.ceil(limit))),
    }
  );
}
