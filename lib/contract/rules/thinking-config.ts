import { asObject, asString, textOrJson, withFields, type Json } from '@/lib/protocol/json';
import { MODELS } from '@/lib/protocol/models';
import { effortOf, hasNoContent } from '../blocks';
import type { Fix } from '../edits';
import { dropField, setField } from '../fixes';
import { messagePath, type Path } from '../path';
import { listed, wrongKind } from '../phrases';
import { hasBeta, type CheckedRequest } from '../request';
import type { RuleFindings, Rule } from '../rule';

const MIN_BUDGET = 1024;
const KNOWN_TYPES = new Set<string>(Object.values(MODELS).flatMap((model) => model.thinking));

export const thinkingConfig: Rule = {
  id: 'thinking-config',
  severity: 'error',
  summary:
    'The model supports the `thinking.type` and the effort, in the request and in any system message. A budget is at least 1,024 and below `max_tokens`.',
  cause: 'The model was changed and its thinking settings were not.',
  wording: [
    '"thinking.type',
    'adaptive thinking is not supported',
    'budget_tokens',
    'must be greater than thinking.budget_tokens',
    'does not support effort level',
    'does not support the effort parameter',
    'output_config.effort',
    'output_config.effort: Input should be',
  ],
  example: { model: 'claude-opus-5-6', thinking: { type: 'enabled', budget_tokens: 2048 } },

  request: (request) => [
    checkType(request) || checkBudget(request),
    checkEffort(request.params, [], request),
  ],
  message: (entry) =>
    entry.role === 'system' && ((request) => checkEffort(entry.message, messagePath(entry), request)),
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

/** `owner` is the request, or a system message that changes the effort from there on. */
function checkEffort(owner: Json, at: Path, { params, model }: CheckedRequest): RuleFindings {
  const effort = effortOf(owner);
  if (effort === undefined) return undefined;
  const name = textOrJson(params.model);
  const path = [...at, 'output_config', 'effort'];
  if (model?.efforts.length === 0) {
    return {
      path,
      message: `\`${name}\` takes no effort.`,
      apiError: 'This model does not support the effort parameter.',
      fix: () => dropEffort(owner, at),
    };
  }
  if (at.length > 0 && model && model.generation <= 4.7) {
    return {
      path,
      message: `\`${name}\` takes one effort for the whole request, not one in a system message.`,
      apiError: 'output_config.effort requires a model that supports per-turn effort; this model does not',
      fix: () => dropEffort(owner, at),
    };
  }
  const level = textOrJson(effort);
  const isHighest = level === 'xhigh' || level === 'max';
  const apiError = `This model does not support effort level '${level}'`;
  if (model?.efforts.every((supported) => supported !== effort)) {
    return {
      path,
      message: `\`${name}\` takes only the efforts ${listed(model.efforts)}.`,
      apiError: `${apiError}.`,
      fix: () => setField(path, ['none', 'minimal'].includes(level) ? 'low' : 'high'),
    };
  }
  return (
    isHighest &&
    asObject(params.thinking).type === 'disabled' && {
      path,
      severity: model ? 'error' : 'warning',
      message: `Effort \`${level}\` is not available while thinking is disabled.`,
      apiError: `${apiError} when thinking is disabled.`,
      fix: () => setField(path, 'high'),
    }
  );
}

/** What held nothing but the effort goes with it. */
function dropEffort(owner: Json, at: Path): Fix {
  if (Object.keys(asObject(asObject(owner).output_config)).length > 1)
    return dropField([...at, 'output_config', 'effort']);
  return dropField(at.length > 0 && hasNoContent(owner) ? at : [...at, 'output_config']);
}
