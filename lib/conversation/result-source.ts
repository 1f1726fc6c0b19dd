import type { Json } from '@/lib/protocol/json';

/** What a tool gives back: a `tool_result` without its ids. */
export interface ToolOutput {
  readonly content?: Json;
  readonly isError?: boolean;
  /** An async tool has started, and a later result will end the call. */
  readonly running?: boolean;
}

/** How a tool's calls get their results. */
export type ResultSourceConfig =
  { readonly kind: 'manual' } | { readonly kind: 'rules'; readonly rules: readonly MockRule[] };

export interface MockRule {
  readonly replies: readonly MockReply[];
}

export type MockReply =
  | { readonly kind: 'fixed'; readonly output: ToolOutput }
  /** `{{path.in.input}}` in the text is replaced. */
  | { readonly kind: 'template'; readonly text: string; readonly isError?: boolean };
