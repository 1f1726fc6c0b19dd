import { typeOf } from './blocks';
import { asObject, asString, type Json } from './json';
import { modelFacts, type ModelFacts, type ModelLine } from './models';
import { BUILT_IN_TOOLS, builtInOf, familyOf, providesCodeExecution, type BuiltInType } from './tools';

// Which model takes which of Anthropic's tools.

export interface Unsupported {
  /** What the model does not take: this version of the tool, its being called from code, or its advisor. */
  readonly what: 'type' | 'callers' | 'advisor';
  /** The refusal is on record. Otherwise the documentation just does not list the pair. */
  readonly isCertain: boolean;
  /** The type, or the advisor, that the model takes in its place. */
  readonly instead?: string;
}

type Support = 'yes' | 'unlisted' | 'no';

const between =
  (first: number, last = Infinity) =>
  ({ generation }: ModelFacts): Support =>
    generation >= first && generation <= last ? 'yes' : 'no';

/** Listed from one generation on, and seen refused up to another. */
const listedFrom =
  (first: number, refusedUpTo = 0) =>
  ({ generation }: ModelFacts): Support =>
    generation >= first ? 'yes' : generation <= refusedUpTo ? 'no' : 'unlisted';

/** A tool that is not here goes with every model. */
const SUPPORT: Partial<Record<BuiltInType, (model: ModelFacts) => Support>> = {
  bash_20250124: between(3.7),
  bash_20241022: between(3.5, 3.5),
  text_editor_20250728: between(4),
  text_editor_20250429: between(4, 4.1),
  text_editor_20250124: between(3.7, 4.1),
  text_editor_20241022: between(3.5, 3.5),
  computer_20251124: (model) => between(model.line === 'opus' ? 4.5 : 4.6, 5.1)(model),
  computer_20250124: (model) => (between(4.6, 5.1)(model) === 'yes' ? 'unlisted' : between(3.7, 4.5)(model)),
  computer_20241022: between(3.5, 3.5),
  computer_toolset_20260801: listedFrom(4.8, 4.5),
  browser_toolset_20260801: listedFrom(4.8, 4.5),
  wait_20261101: listedFrom(4.8),
  memory_20250818: listedFrom(4),
  advisor_20260301: (model) => listedFrom(model.line === 'haiku' ? 4.5 : 4.6)(model),
};

const supportOf = (type: string, model: ModelFacts): Support =>
  SUPPORT[type as BuiltInType]?.(model) ?? 'yes';

/** Undefined where the model takes the definition, as far as is known. */
export function whyUnsupported(definition: Json, model: ModelFacts): Unsupported | undefined {
  const support = builtInOf(definition) ? supportOf(typeOf(definition), model) : 'yes';
  if (support !== 'yes')
    return { what: 'type', isCertain: support === 'no', instead: versionFor(definition, model) };
  const family = familyOf(definition);
  if (family === 'advisor') return weakAdvisor(modelFacts(asString(asObject(definition).model)), model);
  const callsFromCode = model.generation >= (model.line === 'haiku' ? 4.6 : 4.5);
  if (!callsFromCode && family !== 'code_execution' && providesCodeExecution(definition))
    return { what: 'callers', isCertain: true };
  return undefined;
}

/** The newest version that the model takes. The computer tool's successor is a toolset. */
function versionFor(definition: Json, model: ModelFacts): string | undefined {
  const family = familyOf(definition);
  const [type] = Object.entries(BUILT_IN_TOOLS).find(
    ([other, tool]) => tool.family === family && supportOf(other, model) === 'yes',
  ) ?? [family === 'computer' ? 'computer_toolset_20260801' : undefined];
  return type && supportOf(type, model) === 'yes' ? type : undefined;
}

const TIERS: Record<ModelLine, number> = { haiku: 0, sonnet: 1, opus: 2, fable: 3, mythos: 3 };
const WEAKEST_ADVISOR = 'claude-sonnet-4-6';

/** An advisor is Sonnet 4.6 or better, and at least as capable as the model that it advises. */
function weakAdvisor(advisor: ModelFacts | undefined, model: ModelFacts): Unsupported | undefined {
  if (!advisor) return undefined;
  const tier = TIERS[advisor.line] - TIERS[model.line];
  // Opus 4.7 and 4.8 are equals.
  const isOlder = advisor.generation < (model.generation === 4.8 ? 4.7 : model.generation);
  const isCertain =
    advisor.generation < 4.6 ||
    (tier < 0 && advisor.generation <= model.generation) ||
    (isOlder && advisor.generation === 4.6 && model.line !== 'haiku');
  if (!isCertain && tier >= 0 && !(tier === 0 && isOlder)) return undefined;
  return { what: 'advisor', isCertain, instead: model.generation < 4.6 ? WEAKEST_ADVISOR : model.id };
}
