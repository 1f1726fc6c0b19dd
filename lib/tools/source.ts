import type { ToolResult } from '@/lib/conversation/result-source';
import type { ToolEntry } from '@/lib/conversation/setup';
import type { StateChanges, ToolState } from '@/lib/conversation/tree';
import type { Json } from '@/lib/protocol/json';

export interface ToolCall {
  readonly id: string;
  readonly name: string;
  readonly input: Json;
  /** The call is async and already `running`: this asks for its next result. */
  readonly resumed?: boolean;
}

export interface ProducedResult {
  readonly output: ToolResult;
  /** Shown beside the result: its kind's `producer`, to which a mock may add its rule. */
  readonly producer: string;
  readonly changes?: StateChanges;
}

/** A source has no result, but has changed the state in finding that out. */
export interface PassedCall {
  readonly output?: undefined;
  readonly changes: StateChanges;
}

/**
 * Sets what is to count as the call's result if no other ever comes, or with `undefined` takes that back. A source
 * whose work cannot be undone calls it first, so that a Stop or a reload does not leave the call looking unsent.
 */
type StandIn = (result: ProducedResult | undefined) => void;

/** Where it has no result, the user is asked instead. */
export type ResultSource = (
  call: ToolCall,
  state: ToolState,
  signal: AbortSignal,
  standIn?: StandIn,
) => Promise<ProducedResult | PassedCall | undefined>;

/** The source that answers a tool's calls, or `undefined` where the user does. */
export type ResultSources = (tool: ToolEntry) => ResultSource | undefined;
