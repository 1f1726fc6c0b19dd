import type { Json } from '@/lib/protocol/json';

/** What a tool gives back: a `tool_result` without its ids. */
export interface ToolResult {
  readonly content?: Json;
  readonly isError?: boolean;
  /** An async tool has started, and a later result will end the call. */
  readonly running?: boolean;
}

/** The producer of a result that the user typed. */
export const BY_HAND = 'you';

/** Names a tool of a tool server: an MCP server, or a module. What that name stands for is up to the command line. */
export interface ToolBinding {
  readonly server: string;
  readonly tool: string;
  readonly isModule?: boolean;
}

/** How a tool's calls get their results. `kind` chooses; the other kinds' settings are kept for a switch back. */
export type ResultSourceConfig = { readonly rules?: readonly MockRule[]; readonly mcp?: ToolBinding } & (
  | { readonly kind: 'manual' }
  /** The tool's own executor, as when there is no source at all. */
  | { readonly kind: 'executor' }
  /** A mock. The first rule that matches and has a reply answers; failing that, `otherwise` or the user. */
  | { readonly kind: 'rules'; readonly rules: readonly MockRule[]; readonly otherwise?: 'sandbox' }
  /** Any tool server. Files hold this word from when all of them spoke MCP. */
  | { readonly kind: 'mcp'; readonly mcp: ToolBinding }
);

export interface MockRule {
  /** Ties the rule to its place in its sequence while rules are reordered. By default, its index. */
  readonly id?: string;
  /** For a toolset, the one member that the rule answers. */
  readonly member?: string;
  /** All must hold. With none, every input matches. */
  readonly when?: readonly InputCondition[];
  /** One for each call that the rule answers, in turn. */
  readonly replies: readonly MockReply[];
  /** By default, `repeat-last`. */
  readonly afterLast?: 'repeat-last' | 'start-over' | 'next-rule';
}

export interface InputCondition {
  /** Dotted, as in `items.0.sku`; empty for the whole input. */
  readonly path: string;
  readonly test: 'is' | 'is-not' | 'contains' | 'starts-with' | 'above' | 'below' | 'present' | 'absent';
  readonly value?: Json;
}

export type MockReply = {
  readonly delayMs?: number;
  /** The call is first answered with `status: "running"`, and gets this reply when the model waits for it. */
  readonly async?: boolean;
} & (
  | { readonly kind: 'fixed'; readonly output: ToolResult }
  /** `{{path.in.input}}` in the text is replaced. */
  | { readonly kind: 'template'; readonly text: string; readonly isError?: boolean }
  /** Data that fits a JSON Schema, which is kept as typed. One seed and one input give one result. */
  | { readonly kind: 'fake'; readonly schema: string; readonly seed: number }
  /** JavaScript that defines `respond(input, state, call)`. */
  | { readonly kind: 'function'; readonly code: string }
  | { readonly kind: 'oversized'; readonly characters: number }
);
