import type { BetaContextManagementConfig } from '@anthropic-ai/sdk/resources/beta/messages';
import { blocksOf, isBlock, typeOf } from '@/lib/protocol/blocks';
import { asList, asObject, isList, isObject, textOrJson, type Json } from '@/lib/protocol/json';
import { insert, remove, type Fix } from '../edits';
import { dropField, replaceWith, setField } from '../fixes';
import { dotted, type Path } from '../path';
import { listed, wrongKind } from '../phrases';
import type { CheckedRequest } from '../request';
import type { RuleFindings, Rule } from '../rule';

type EditType = NonNullable<BetaContextManagementConfig['edits']>[number]['type'];

/** A setting of the form `{ type, value }`: the units that it may count in, and its least value. */
type Amount = readonly [units: readonly string[], least: number];

interface Strategy {
  /** The first generation of models that has it. */
  readonly since: number;
  readonly amounts: Readonly<Record<string, Amount>>;
}

const STRATEGIES: Record<EditType, Strategy> = {
  clear_thinking_20251015: { since: 4, amounts: { keep: [['thinking_turns', 'all'], 1] } },
  clear_tool_uses_20250919: {
    since: 4,
    amounts: {
      trigger: [['input_tokens', 'tool_uses'], 1],
      keep: [['tool_uses'], 0],
      clear_at_least: [['input_tokens'], 0],
    },
  },
  compact_20260112: { since: 4.6, amounts: { trigger: [['input_tokens'], 50_000] } },
};

const ROOT = 'context_management';

export const contextManagement: Rule = {
  id: 'context-management',
  severity: 'error',
  summary:
    'The model has each strategy in `context_management.edits`. `clear_thinking` comes first and needs thinking on. Compaction triggers at 50,000 tokens or more, and does not mix with the `compaction` parameter.',
  cause:
    'The same `context_management` goes with every request, while the model or the thinking settings vary from one to the next.',
  wording: [
    'strategy requires `thinking` to be enabled',
    'context management strategy',
    'context_management.edits',
    'context_management: Input should be a valid dictionary',
    'must be the first strategy',
    'trigger.value must be at least',
    'cannot be combined with `context_management`',
    'compaction_incomplete_turn',
    'compaction_nothing_to_summarize',
  ],
  example: { context_management: { edits: [{ type: 'clear_thinking_20251015' }] } },

  request(request) {
    const { context_management: config, compaction } = request.params;
    if (config == null) return undefined;
    if (compaction != null) {
      return {
        path: [ROOT],
        message: 'A request for `compaction` takes no `context_management`.',
        apiError: '`compaction` cannot be combined with `context_management`.',
        fix: () => dropField([ROOT]),
      };
    }
    if (!isObject(config)) {
      return {
        ...wrongKind([ROOT], config, 'an object'),
        fix: () =>
          isList(config)
            ? replaceWith('Put the list under `edits`', [ROOT], { edits: config })
            : dropField([ROOT]),
      };
    }
    const edits = asList(config.edits);
    return edits.map((edit, index) => checkEdit(edit, index, edits.length, request));
  },
};

function checkEdit(edit: Json, index: number, count: number, request: CheckedRequest): RuleFindings {
  const { model, params, pairing } = request;
  const type = typeOf(edit);
  const path = [ROOT, 'edits', index];
  const fix = (): Fix => dropField(count === 1 ? [ROOT] : path);
  if (!Object.hasOwn(STRATEGIES, type)) {
    const message = `Loopstep does not know the strategy \`${type}\`. Unless it is new, the API will refuse it.`;
    return { path, severity: 'warning', message, fix };
  }
  const { since, amounts } = STRATEGIES[type as EditType];
  if (model && model.generation < since) {
    const apiError = `'${textOrJson(params.model)}' does not support the '${type}' context management strategy.`;
    return { path, message: `\`${textOrJson(params.model)}\` does not have \`${type}\`.`, apiError, fix };
  }
  const [opening] = blocksOf(pairing.messages[0]);
  if (type === 'compact_20260112' && isBlock(opening, 'compaction') && opening.signature) {
    const message =
      'Compaction at a threshold does not run on a history that opens with a signed `compaction` block.';
    return { path, severity: 'warning', message, fix };
  }
  if (type === 'clear_thinking_20251015') {
    // From generation 5 on, a model thinks unless it is told not to.
    const isOff =
      params.thinking == null ? model && model.generation < 5 : typeOf(params.thinking) === 'disabled';
    const apiError = `\`${type}\` strategy requires \`thinking\` to be enabled or adaptive`;
    if (isOff) return { path, message: `\`${type}\` needs thinking, which is off.`, apiError, fix };
    if (index > 0) {
      return {
        path,
        message: `\`${type}\` must be the first of the edits.`,
        apiError: `${ROOT}: \`${type}\` must be the first strategy in \`context_management.edits\` when provided`,
        fix: () =>
          typeOf(asList(asObject(params[ROOT]).edits)[0]) === type
            ? fix()
            : { title: 'Move it to the front', edits: [remove(path), insert([ROOT, 'edits', 0], [edit])] },
      };
    }
  }
  return Object.entries(amounts).map(([key, amount]) =>
    checkAmount(asObject(edit)[key], amount, [...path, key]),
  );
}

function checkAmount(given: Json | undefined, [units, least]: Amount, path: Path): RuleFindings {
  if (given == null || (units.includes('all') && (given === 'all' || typeOf(given) === 'all')))
    return undefined;
  const { value } = asObject(given);
  if (!units.includes(typeOf(given)) || typeof value !== 'number') {
    return {
      path,
      severity: typeOf(given) && typeof value === 'number' ? 'warning' : 'error',
      message: `\`${path.at(-1)}\` is an object with a number as its \`value\`, and a \`type\` among ${listed(units)}.`,
      fix: () =>
        typeof given === 'number' ? setField(path, { type: units[0], value: given }) : dropField(path),
    };
  }
  const field = [...path, 'value'];
  return (
    value < least && {
      path: field,
      message: `This \`${path.at(-1)}\` is ${value}. It must be at least ${least}.`,
      cause: 'The value was set low to try the feature out, or was worked out from a small window.',
      apiError: `${dotted(field)} must be at least ${least}`,
      fix: () => setField(field, least),
    }
  );
}
