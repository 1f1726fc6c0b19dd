import type { BetaOutputConfig, BetaThinkingConfigParam } from '@anthropic-ai/sdk/resources/beta/messages';
import type { Model } from '@anthropic-ai/sdk/resources/messages';

export const API_VERSION = '2026-10-21';
export const DEFAULT_MODEL: KnownModel = 'claude-sonnet-5-6';
export const PRICES_DATED = '2026-12-21';

type Literals<Union> = Union extends string ? (string extends Union ? never : Union) : never;

/** The SDK's model ids, less the dated snapshots, which share the facts of their alias. */
export type KnownModel = Exclude<Literals<Model>, `${string}-202${string}`>;
export type ThinkingType = BetaThinkingConfigParam['type'];
export type Effort = NonNullable<BetaOutputConfig['effort']>;

/** US dollars per million tokens. */
export interface Prices {
  readonly input: number;
  readonly output: number;
  readonly cacheRead: number;
  readonly longPrompt?: { readonly above: number; readonly factor: number };
}

export interface ModelFacts {
  /** 4.6 for `claude-opus-4-6`: several rules begin or end at a generation. */
  readonly generation: number;
  readonly prices: Prices;
  readonly contextWindow: number;
  readonly maxOutput: number;
  readonly thinking: readonly ThinkingType[];
  /** Whether `tool_choice` may be `any` or `tool`. */
  readonly forcing: 'yes' | 'no' | 'unconfirmed';
  /** Whether thinking is bound to the prefix before it. `maybe` depends on the account. */
  readonly binding: 'yes' | 'no' | 'maybe';
}

const ADAPTIVE: ThinkingType[] = ['adaptive'];
const OPTIONAL: ThinkingType[] = ['adaptive', 'disabled'];
const EITHER: ThinkingType[] = ['adaptive', 'enabled', 'disabled'];
const BUDGETED: ThinkingType[] = ['enabled', 'disabled'];

function model(
  generation: number,
  [input, output, cacheRead, longPrompt]: [number, number, number, Prices['longPrompt']?],
  thinking: ThinkingType[],
  forcing: ModelFacts['forcing'],
  binding: ModelFacts['binding'],
): ModelFacts {
  const [contextWindow, maxOutput] = generation > 4.5 ? [1_000_000, 128_000] : [200_000, 64_000];
  const prices = { input, output, cacheRead, longPrompt };
  return { generation, prices, contextWindow, maxOutput, thinking, forcing, binding };
}

export const MODELS: Record<KnownModel, ModelFacts> = {
  'claude-opus-5-6': model(5.6, [4, 20, 0.2], ADAPTIVE, 'no', 'yes'),
  'claude-sonnet-5-6': model(5.6, [2, 10, 0.1], ADAPTIVE, 'unconfirmed', 'yes'),
  'claude-fable-5-2': model(5.2, [8, 40, 0.2], ADAPTIVE, 'no', 'yes'),
  'claude-mythos-5-2': model(5.2, [8, 40, 0.2], ADAPTIVE, 'no', 'yes'),
  'claude-haiku-5-5': model(5.5, [0.1, 0.5, 0.01, { above: 100_000, factor: 5 }], OPTIONAL, 'yes', 'maybe'),
  'claude-opus-5-5': model(5.5, [4, 20, 0.2], ADAPTIVE, 'no', 'maybe'),
  'claude-sonnet-5-5': model(5.5, [2, 10, 0.1], ['adaptive', 'between_tools'], 'no', 'maybe'),
  'claude-fable-5-1': model(5.1, [10, 50, 0.25], ADAPTIVE, 'no', 'maybe'),
  'claude-mythos-5-1': model(5.1, [10, 50, 0.25], ADAPTIVE, 'no', 'yes'),
  'claude-fable-5': model(5, [10, 50, 1], ADAPTIVE, 'yes', 'no'),
  'claude-mythos-5': model(5, [10, 50, 1], ADAPTIVE, 'yes', 'no'),
  'claude-opus-5': model(5, [5, 25, 0.5], OPTIONAL, 'yes', 'no'),
  'claude-sonnet-5': model(5, [2, 10, 0.2], OPTIONAL, 'yes', 'no'),
  'claude-opus-4-8': model(4.8, [5, 25, 0.5], OPTIONAL, 'yes', 'no'),
  'claude-opus-4-7': model(4.7, [5, 25, 0.5], OPTIONAL, 'yes', 'no'),
  'claude-opus-4-6': model(4.6, [5, 25, 0.5], EITHER, 'yes', 'no'),
  'claude-sonnet-4-6': model(4.6, [3, 15, 0.3], EITHER, 'yes', 'no'),
  'claude-opus-4-5': model(4.5, [5, 25, 0.5], BUDGETED, 'yes', 'no'),
  'claude-haiku-4-5': model(4.5, [1, 5, 0.1], BUDGETED, 'yes', 'no'),
};

/** Undefined for a model that is not in the table: new, retired or misspelt. */
export function modelFacts(id: unknown): ModelFacts | undefined {
  const alias = typeof id === 'string' ? id.replace(/-\d{8}$/, '') : '';
  return Object.hasOwn(MODELS, alias) ? MODELS[alias as KnownModel] : undefined;
}
