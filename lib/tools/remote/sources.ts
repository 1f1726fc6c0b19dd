import type { McpBinding, ToolResult } from '@/lib/conversation/result-source';
import { asObject, type Json, type JsonObject } from '@/lib/protocol/json';
import { toolsetNameOf } from '@/lib/protocol/tools';
import { RESULT_SOURCES } from '@/lib/tools/kinds';
import type { ResultSources, ToolCall } from '@/lib/tools/source';
import { BROWSER_PATH, MCP_PATH } from '@/lib/local-api/remote-tools';

export interface RemoteHost {
  /** Resolves to `undefined` where the local server cannot take the call, and the user is asked instead. */
  post(call: ToolCall, path: string, body: JsonObject, signal: AbortSignal): Promise<ToolResult | undefined>;
  /** Each conversation has a Chromium of its own. */
  conversationId(): string;
  /** Whether the user lets this call go to its server. Asking uses up an approval given for one call. */
  takeApproval(binding: McpBinding, call: ToolCall): boolean;
}

/** The tools that the local server runs. */
export function remoteSources(host: RemoteHost): Record<'mcp' | 'chromium', ResultSources> {
  return {
    mcp:
      ({ source }) =>
      async (call, _state, signal) => {
        if (!source?.mcp || !host.takeApproval(source.mcp, call)) return undefined;
        const result = await host.post(call, MCP_PATH, { ...source.mcp, input: call.input }, signal);
        return result && { output: result, producer: RESULT_SOURCES.mcp.producer };
      },
    chromium:
      ({ definition }) =>
      async (call, _state, signal) => {
        const body = { conversation: host.conversationId(), ...browserCall(definition, call) };
        const result = await host.post(call, BROWSER_PATH, body, signal);
        return result && { output: result, producer: RESULT_SOURCES.chromium.producer };
      },
  };
}

/** An older `computer_*` tool names the member in its input, and sets the size of the screen. */
function browserCall(definition: Json, { name, input }: ToolCall): JsonObject {
  const toolset = toolsetNameOf(definition);
  if (toolset) return { toolset, member: name, input };
  const { display_width_px: width, display_height_px: height } = asObject(definition);
  return { toolset: 'computer', member: asObject(input).action ?? '', input, viewport: { width, height } };
}
