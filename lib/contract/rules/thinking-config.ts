import { asObject, asString, textOrJson, withFields } from '@/lib/protocol/json';
import { MODELS } from '@/lib/protocol/models';
import { dropField, setField } from '../fixes';
import { listed, wrongKind } from '../phrases';
import { hasBeta, type CheckedRequest } from '../request';
import type { RuleFindings, Rule } from '../rule';

const MIN_BUDGET = 1024;
const KNOWN_TYPES = new Set<string>(Object.values(MODELS).flatMap((model) => model.thinking));

export const thinkingConfig: Rule = {
  id: 'thinking-config',
  severity: 'error',
  summary:
    'The model supports the `thinking.type` and the effort. A budget is at least 1,024 and below `max_tokens`.',
  cause: 'The model was changed and its thinking settings were not.',
  wording: [
    '"thinking.type',
    'adaptive thinking is not supported',
    'budget_tokens',
    'must be greater than thinking.budget_tokens',
    'does not support effort level',
  ],
  example: { model: 'claude-opus-5-6', thinking: { type: 'enabled', budget_tokens: 2048 } },

  request: (request) => [checkType(request) || checkBudget(request), checkEffort(request)],
};

function checkType({ params, model }: CheckedRequest): RuleFindings {
  const thinking = asObject(params.thinking);
  const type = asString(thinking.type);
  if (!model || !KNOWN_TYPES.has(type) || model.thinking.some((supported) => supported === type))
    return undefined;
  const canAdapt = type !== 'disabled' && model.thinking.includes('adaptive');
  return {
    path: ['thinking', 'type'],
    message: `\`${textOrJson(params.model)}\` takes only ${listed(model.thinking)}.`,
    apiError:
      type === 'adaptive'
        ? 'adaptive thinking is not supported on this model'
        : `"thinking.type.${type}" is not supported for this model.`,
    fix: () =>
      canAdapt
        ? setField(['thinking'], withFields(thinking, { type: 'adaptive', budget_tokens: undefined }))
        : dropField(['thinking']),
  };
}

function checkBudget(request: CheckedRequest): RuleFindings {
  const { max_tokens: limit, thinking } = request.params;
  const { type, budget_tokens: budget } = asObject(thinking);
  const path = ['thinking', 'budget_tokens'];
  if (type !== 'enabled') return undefined;
  if (typeof budget !== 'number' || budget < MIN_BUDGET) {
    return {
      ...wrongKind(path, budget, 'a number', 'thinking.enabled.budget_tokens'),
      message: `\`budget_tokens\` must be at least ${MIN_BUDGET}.`,
      ...(typeof budget === 'number' && {
        apiError: `thinking.enabled.budget_tokens: Input should be greater than or equal to ${MIN_BUDGET}`,
      }),
      fix: () => setField(path, MIN_BUDGET),
    };
  }
  // Interleaved thinking spreads its budget over the whole turn.
  if (typeof limit !== 'number' || limit === 0 || budget < limit || hasBeta(request, 'interleaved-thinking'))
    return undefined;
  return {
    path,
    message: `The budget of ${budget} is not below \`max_tokens\`, ${limit}, which includes it.`,
    apiError: '`max_tokens` must be greater than `thinking.budget_tokens`.',
    fix: () =>
      limit > MIN_BUDGET
        ? setField(path, Math.max(MIN_BUDGET, Math.floor(limit / 2)))
        : setField(['max_tokens'], budget + limit),
  };
}

function checkEffort({ params, model }: CheckedRequest): RuleFindings {
  const effort = asString(asObject(params.output_config).effort);
  const path = ['output_config', 'effort'];
  const isOff = asObject(params.thinking).type === 'disabled' && (effort === 'xhigh' || effort === 'max');
  const isTooOld = effort === 'xhigh' && model?.generation === 4.6;
  if (!isOff && !isTooOld) return undefined;
  const isCertain = isTooOld ? asString(params.model).includes('opus') : model !== undefined;
  return {
    path,
    severity: isCertain ? 'error' : 'warning',
    message: `Effort \`${effort}\` is not available ${isTooOld ? 'on this model' : 'while thinking is disabled'}.`,
    apiError: `This model does not support effort level '${effort}'${isTooOld ? '' : ' when thinking is disabled'}.`,
    fix: () => setField(path, 'high'),
  };
}
