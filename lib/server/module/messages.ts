// What a module's process and Loopstep say to each other.
import type { ToolResult } from '@/lib/conversation/result-source';
import type { ToolListing } from '@/lib/local-api/remote-tools';
import type { JsonObject } from '@/lib/protocol/json';
import type { ToolCall } from '@/lib/tools/source';

/** A tool of any library, as the module's process holds it. */
export interface OwnTool {
  readonly definition: JsonObject;
  /** What the handler throws becomes an error result, and `onThrow` hears of it. */
  readonly run?: (
    call: ToolCall,
    signal: AbortSignal,
    onThrow: (error: unknown) => void,
  ) => Promise<ToolResult>;
  readonly close?: () => unknown;
}

export type ToHost =
  | { readonly kind: 'warm'; readonly libraries: readonly string[] }
  | { readonly kind: 'load'; readonly path: string }
  | { readonly kind: 'call'; readonly serial: number; readonly call: ToolCall }
  | { readonly kind: 'abort'; readonly serial: number };

export type FromHost =
  /** Files of the user's own that have been imported. A handler may import more later. */
  | { readonly kind: 'files'; readonly paths: readonly string[] }
  /** `libraries` are files that the next version can load ahead: URLs where imported, and paths where required. */
  | { readonly kind: 'loaded'; readonly listing: ToolListing; readonly libraries: readonly string[] }
  | { readonly kind: 'result'; readonly serial: number; readonly result: ToolResult };
