import type { BetaOutputConfig, BetaThinkingConfigParam } from '@anthropic-ai/sdk/resources/beta/messages';
import type { Model } from '@anthropic-ai/sdk/resources/messages';

export const API_VERSION = '2026-10-21';
export const DEFAULT_MODEL: KnownModel = 'claude-sonnet-5-6';

type Literals<Union> = Union extends string ? (string extends Union ? never : Union) : never;

/** The SDK's model ids, less the dated snapshots, which share the facts of their alias. */
export type KnownModel = Exclude<Literals<Model>, `${string}-202${string}`>;
export type ThinkingType = BetaThinkingConfigParam['type'];
export type Effort = NonNullable<BetaOutputConfig['effort']>;

export type ModelLine = 'haiku' | 'sonnet' | 'opus' | 'fable' | 'mythos';

export interface ModelFacts {
  /** The API's own id for the model, without a date: `claude-opus-4-6`. */
  readonly id: string;
  readonly line: ModelLine;
  /** The API no longer serves it, though traces and cloud platforms still name it. */
  readonly isRetired: boolean;
  /** 4.6 for `claude-opus-4-6`: several rules begin or end at a generation. */
  readonly generation: number;
  readonly contextWindow: number;
  readonly maxOutput: number;
  readonly thinking: readonly ThinkingType[];
  /** Whether it thinks where a request has no `thinking`. */
  readonly thinksUnasked: boolean;
  /** Whether it leaves the text of its thinking out unless `display` asks for it. */
  readonly hidesThinking: boolean;
  /** In tokens. A shorter prefix is not cached, and no error says so. */
  readonly shortestCached: number;
  /** From the least to the most. Empty where the model takes no `effort`. */
  readonly efforts: readonly Effort[];
  /** Whether `tool_choice` may be `any` or `tool`. */
  readonly forcing: 'yes' | 'no';
  /** Whether thinking is bound to the prefix before it. `maybe` depends on the account. */
  readonly binding: 'yes' | 'no' | 'maybe';
}

const ADAPTIVE: ThinkingType[] = ['adaptive'];
const OPTIONAL: ThinkingType[] = ['adaptive', 'disabled'];
const EITHER: ThinkingType[] = ['adaptive', 'enabled', 'disabled'];
const BUDGETED: ThinkingType[] = ['enabled', 'disabled'];
const NEVER: ThinkingType[] = ['disabled'];

/** What cannot be read from a model's id. */
type Row = Omit<ModelFacts, 'id' | 'line' | 'efforts' | 'thinksUnasked' | 'hidesThinking' | 'shortestCached'>;

function model(
  generation: number,
  thinking: ThinkingType[],
  forcing: ModelFacts['forcing'],
  binding: ModelFacts['binding'],
): Row {
  const [contextWindow, maxOutput] = generation > 4.5 ? [1_000_000, 128_000] : [200_000, 64_000];
  return { generation, isRetired: false, contextWindow, maxOutput, thinking, forcing, binding };
}

function retired(generation: number, maxOutput: number, thinking: ThinkingType[]): Row {
  return {
    generation,
    isRetired: true,
    contextWindow: 200_000,
    maxOutput,
    thinking,
    forcing: 'yes',
    binding: 'no',
  };
}

function effortsOf(line: ModelLine, generation: number): Effort[] {
  if (generation >= 4.7) return ['low', 'medium', 'high', 'xhigh', 'max'];
  if (generation === 4.6) return ['low', 'medium', 'high', 'max'];
  return generation === 4.5 && line === 'opus' ? ['low', 'medium', 'high'] : [];
}

/** No figure is published yet for the 5.6 models, which are taken to follow 5.5. */
function shortestCachedOf(line: ModelLine, generation: number): number {
  if (generation >= 5) return line === 'sonnet' && generation === 5 ? 1024 : 512;
  if (line === 'haiku') return generation === 4.5 ? 4096 : 2048;
  if (line === 'opus' && generation === 4.7) return 2048;
  return line === 'opus' && (generation === 4.5 || generation === 4.6) ? 4096 : 1024;
}

const LINE = /haiku|sonnet|opus|fable|mythos/;

function table<Id extends string>(rows: Record<Id, Row>): Record<Id, ModelFacts> {
  const entries = Object.entries<Row>(rows).map(([id, row]) => {
    const line = LINE.exec(id)?.[0] as ModelLine;
    const { generation } = row;
    const facts: ModelFacts = {
      id,
      line,
      efforts: effortsOf(line, generation),
      thinksUnasked: generation >= 5,
      hidesThinking: generation >= 4.7,
      shortestCached: shortestCachedOf(line, generation),
      ...row,
    };
    return [id, facts];
  });
  return Object.fromEntries(entries) as Record<Id, ModelFacts>;
}

/** The models that the API serves. */
export const MODELS = table<KnownModel>({
  'claude-opus-5-6': model(5.6, ADAPTIVE, 'no', 'yes'),
  'claude-sonnet-5-6': model(5.6, ADAPTIVE, 'no', 'yes'),
  'claude-fable-5-2': model(5.2, ADAPTIVE, 'no', 'yes'),
  'claude-mythos-5-2': model(5.2, ADAPTIVE, 'no', 'yes'),
  'claude-haiku-5-5': model(5.5, OPTIONAL, 'yes', 'maybe'),
  'claude-opus-5-5': model(5.5, ADAPTIVE, 'no', 'maybe'),
  'claude-sonnet-5-5': model(5.5, ['adaptive', 'between_tools'], 'no', 'maybe'),
  'claude-fable-5-1': model(5.1, ADAPTIVE, 'no', 'maybe'),
  'claude-mythos-5-1': model(5.1, ADAPTIVE, 'no', 'yes'),
  'claude-fable-5': model(5, ADAPTIVE, 'yes', 'no'),
  'claude-mythos-5': model(5, ADAPTIVE, 'yes', 'no'),
  'claude-opus-5': model(5, OPTIONAL, 'yes', 'no'),
  'claude-sonnet-5': model(5, OPTIONAL, 'yes', 'no'),
  'claude-opus-4-8': model(4.8, OPTIONAL, 'yes', 'no'),
  'claude-opus-4-7': model(4.7, OPTIONAL, 'yes', 'no'),
  'claude-opus-4-6': model(4.6, EITHER, 'yes', 'no'),
  'claude-sonnet-4-6': model(4.6, EITHER, 'yes', 'no'),
  'claude-opus-4-5': model(4.5, BUDGETED, 'yes', 'no'),
  'claude-haiku-4-5': model(4.5, BUDGETED, 'yes', 'no'),
});

const RETIRED_MODELS = table({
  'claude-sonnet-4-5': retired(4.5, 64_000, BUDGETED),
  'claude-opus-4-1': retired(4.1, 32_000, BUDGETED),
  'claude-opus-4': retired(4, 32_000, BUDGETED),
  'claude-sonnet-4': retired(4, 64_000, BUDGETED),
  'claude-3-7-sonnet': retired(3.7, 64_000, BUDGETED),
  'claude-3-5-sonnet': retired(3.5, 8192, NEVER),
  'claude-3-5-haiku': retired(3.5, 8192, NEVER),
  'claude-3-opus': retired(3, 4096, NEVER),
  'claude-3-sonnet': retired(3, 4096, NEVER),
  'claude-3-haiku': retired(3, 4096, NEVER),
});

export type RetiredModel = keyof typeof RETIRED_MODELS;

const ALL_MODELS = new Map<string, ModelFacts>(Object.entries({ ...MODELS, ...RETIRED_MODELS }));

/** A model's name and date, within what Bedrock, Vertex, a gateway or Claude Code puts round them. */
const WRAPPED_ID =
  /(?:^|[./:])(claude-[a-z\d.-]+?)(?:-v\d+(?::\w+){0,2})?(?:[-@](\d{8}))?(?:-v\d+(?::\w+){0,2}|@[a-z]+|\[1m\])?$/;

/**
 * How the API itself spells an id: `claude-haiku-4-5-20251001` for `claude-haiku-4-5@20251001` and for
 * `us.anthropic.claude-haiku-4-5-20251001-v1:0`. Undefined where the id names no Claude model.
 */
export function apiModelId(id: unknown): string | undefined {
  const [, name, date] = (typeof id === 'string' && WRAPPED_ID.exec(id.slice(-200))) || [];
  return name && name.replaceAll('.', '-') + (date ? `-${date}` : '');
}

/** Takes an id in any platform's spelling. Undefined for a model that is not in the tables: new or misspelt. */
export function modelFacts(id: unknown): ModelFacts | undefined {
  return ALL_MODELS.get(apiModelId(id)?.replace(/-(?:\d{8}|latest|0)$/, '') ?? '');
}
