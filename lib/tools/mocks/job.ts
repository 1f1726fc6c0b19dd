import type { ToolResult } from '@/lib/conversation/result-source';
import type { Json } from '@/lib/protocol/json';
import type { ToolCall } from '../source';

export const MOCK_TIME_LIMIT_MS = 2000;
export const MOCK_MEMORY_LIMIT_MB = 64;
/** About a million tokens, which is more than any model's context holds. */
export const MAX_RESULT_CHARACTERS = 4_000_000;

export interface FunctionJob {
  readonly kind: 'function';
  readonly code: string;
  readonly call: ToolCall;
  readonly state: Json;
  readonly shared: Json;
}

export interface FakeJob {
  readonly kind: 'fake';
  readonly schema: string;
  readonly seed: number;
  readonly input: Json;
}

/** The work whose cost a mock's author decides, and which therefore never runs on the page's thread. */
export type MockJob = FunctionJob | FakeJob;

export interface MockJobResult {
  /** Absent where a function returned nothing. */
  readonly output?: ToolResult;
  readonly state?: Json;
  readonly shared?: Json;
  readonly logs?: readonly string[];
}

export type RunMockJob = (job: MockJob, signal: AbortSignal) => Promise<MockJobResult>;
