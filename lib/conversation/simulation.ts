import type { Json, JsonObject } from '@/lib/protocol/json';

/** What the simulator is asked to play in this conversation. */
export interface Simulation {
  readonly seed?: number;
  /** Played for the next response only. Whoever drives the loop clears it afterwards. */
  readonly next?: Scenario;
  readonly script?: Script;
}

export type Scenario =
  | 'parallel_calls'
  | 'server_tool'
  | 'pause_turn'
  | 'mixed_turn'
  | 'programmatic_call'
  | 'max_tokens'
  | 'broken_json'
  | 'empty_turn'
  | 'stop_sequence'
  | 'refusal'
  | 'model_context_window_exceeded'
  | 'schema_enforcement_failed'
  | 'compaction'
  | 'server_timeout'
  | 'rate_limit'
  | 'overloaded'
  | 'stream_error'
  | 'stream_dropped';

/**
 * The model's side of an example. It holds while the prompt, the tools and the results are the ones that it
 * was written for; after that the simulator improvises. Where its moves run out, the results are summed up.
 */
export interface Script {
  readonly prompt: string;
  readonly moves: readonly Move[];
}

/** What the model writes in one go. After server calls alone, the next move follows in the same response. */
export interface Move {
  /** Shown only where the request turns thinking on. */
  readonly think?: string;
  readonly say?: string;
  /** `say` cites the first result of the latest web search. */
  readonly cites?: boolean;
  readonly calls?: readonly PlannedCall[];
  /** The response stops with `pause_turn` before these server calls run. */
  readonly pause?: boolean;
}

/** Without `returns`, `includes` or `fails`, a script goes on after any result that is not an error. */
export interface PlannedCall {
  readonly name: string;
  readonly input: JsonObject;
  /** For a member of a toolset: `browser` or `computer`. */
  readonly toolset?: string;
  /** Made by code in a container, not by the model directly. */
  readonly fromCode?: boolean;
  /** The result that later moves rely on. A server tool is made to give it: titles for a search, else text. */
  readonly returns?: Json;
  /** Later moves rely only on the result holding this text, and not as part of a longer word or number. */
  readonly includes?: string;
  /** Later moves rely on the result being an error. */
  readonly fails?: boolean;
}
