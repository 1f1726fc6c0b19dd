import type { ToolResult } from '@/lib/conversation/result-source';
import type { ToolListing } from '@/lib/local-api/remote-tools';
import type { ToolCall } from '@/lib/tools/source';

/** The user's real tools: an MCP server, or a module. It starts on first use, and reports failure without throwing. */
export interface ToolServer {
  readonly isModule: boolean;
  list(): Promise<ToolListing>;
  call(call: ToolCall, signal: AbortSignal): Promise<ToolResult>;
  restart(): Promise<void>;
  close(): Promise<void>;
}
