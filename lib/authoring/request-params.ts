import { asNumber, asObject, isList, tryParseJson, withFields, type JsonObject } from '@/lib/protocol/json';
import { modelFacts, type Effort, type ThinkingType } from '@/lib/protocol/models';
import { objectFault, type FaultFinder } from './text';

export const EFFORTS: readonly Effort[] = ['low', 'medium', 'high', 'xhigh', 'max'];
export const THINKING_TYPES: readonly ThinkingType[] = ['adaptive', 'enabled', 'between_tools', 'disabled'];

const SMALLEST_BUDGET = 1024;

// What a model accepts. One that is not in the table is taken to accept anything.

export function acceptsThinking({ model }: JsonObject, type: unknown): boolean {
  return modelFacts(model)?.thinking.some((accepted) => accepted === type) ?? true;
}

export function acceptsForcing({ model, thinking }: JsonObject): boolean {
  return (modelFacts(model)?.forcing ?? 'yes') === 'yes' && asObject(thinking).type !== 'enabled';
}

export function acceptsEffort({ model, thinking }: JsonObject, effort: unknown): boolean {
  if (modelFacts(model)?.efforts.every((accepted) => accepted !== effort)) return false;
  return asObject(thinking).type !== 'disabled' || (effort !== 'xhigh' && effort !== 'max');
}

export function withThinking(params: JsonObject, type: ThinkingType | undefined): JsonObject {
  if (type !== 'adaptive' && type !== 'enabled') return withFields(params, { thinking: type && { type } });
  const half = Math.floor(asNumber(params.max_tokens) / 2);
  const budget_tokens = type === 'enabled' ? Math.max(half, SMALLEST_BUDGET) : undefined;
  return {
    ...params,
    ...(budget_tokens && half < SMALLEST_BUDGET && { max_tokens: 2 * SMALLEST_BUDGET }),
    thinking: withFields(asObject(params.thinking), { type, budget_tokens }),
  };
}

export function withEffort(params: JsonObject, effort: Effort | undefined): JsonObject {
  const config = withFields(asObject(params.output_config), { effort });
  return withFields(params, { output_config: Object.keys(config).length > 0 ? config : undefined });
}

/** `auto` with parallel use is the API's default, and is left unsaid. */
export function withToolChoice(params: JsonObject, fields: JsonObject): JsonObject {
  const choice = withFields({ type: 'auto', ...asObject(params.tool_choice) }, fields);
  const isDefault = choice.type === 'auto' && Object.keys(choice).length === 1;
  return withFields(params, {
    tool_choice: isDefault ? undefined : choice.type === 'none' ? { type: 'none' } : choice,
  });
}

type Mend = (params: JsonObject) => JsonObject;

const MENDS: readonly Mend[] = [
  (params) => {
    const limit = modelFacts(params.model)?.maxOutput ?? Infinity;
    if (asNumber(params.max_tokens) <= limit) return params;
    const lowered = { ...params, max_tokens: limit };
    return asNumber(asObject(params.thinking).budget_tokens) < limit
      ? lowered
      : withThinking(lowered, 'enabled');
  },
  (params) => {
    const { type } = asObject(params.thinking);
    if (type === undefined || acceptsThinking(params, type)) return params;
    return withThinking(params, type === 'disabled' ? undefined : modelFacts(params.model)?.thinking[0]);
  },
  (params) => {
    const { type } = asObject(params.tool_choice);
    const isRefused = (type === 'any' || type === 'tool') && !acceptsForcing(params);
    return isRefused ? withToolChoice(params, { type: 'auto', name: undefined }) : params;
  },
  (params) => {
    const { effort } = asObject(params.output_config);
    if (effort == null || acceptsEffort(params, effort)) return params;
    return withEffort(params, acceptsEffort(params, 'high') ? 'high' : undefined);
  },
];

/** Changes the model, and the settings that it would refuse. `mended` names those. */
export function withModel(params: JsonObject, model: string): { changed: JsonObject; mended: string[] } {
  const changed = MENDS.reduce<JsonObject>((current, mend) => mend(current), { ...params, model });
  const keys = Object.keys({ ...params, ...changed });
  return { changed, mended: keys.filter((key) => key !== 'model' && params[key] !== changed[key]) };
}

const heldElsewhere = (params: JsonObject): string[] =>
  ['tools', 'messages'].filter((key) => isList(params[key]));

/** The parameters without the empty lists that keep the places of `tools` and `messages`. */
export function editableParams(params: JsonObject): JsonObject {
  return withFields(params, Object.fromEntries(heldElsewhere(params).map((key) => [key, undefined])));
}

export function withEditedParams(params: JsonObject, edited: JsonObject): JsonObject {
  const entries = Object.entries(edited);
  Object.keys(params).forEach((key, index) => {
    if (heldElsewhere(params).includes(key) && !(key in edited)) entries.splice(index, 0, [key, []]);
  });
  return Object.fromEntries(entries);
}

export const paramsFault: FaultFinder = (text) => {
  const [key] = heldElsewhere(asObject(tryParseJson(text)));
  if (!key) return objectFault(text);
  return `\`${key}\` cannot be set here. Tools have their own tab, and Open trace takes a whole request.`;
};
