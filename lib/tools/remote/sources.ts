import type { McpBinding, ToolResult } from '@/lib/conversation/result-source';
import { asObject, type Json, type JsonObject } from '@/lib/protocol/json';
import { toolsetNameOf } from '@/lib/protocol/tools';
import { RESULT_SOURCES, UNANSWERED } from '@/lib/tools/kinds';
import type { ResultSource, ResultSources, ToolCall } from '@/lib/tools/source';
import { BROWSER_PATH, MCP_PATH } from '@/lib/local-api/remote-tools';

export interface RemoteRequest {
  readonly call: ToolCall;
  readonly path: string;
  readonly body: JsonObject;
  readonly signal: AbortSignal;
  /** To be called just before the request leaves. */
  readonly onSending: () => void;
}

export interface RemoteHost {
  /** `refused` where the local server did not take the call, and `lost` where it may have and gave no result. */
  post(request: RemoteRequest): Promise<ToolResult | 'refused' | 'lost'>;
  /** Each conversation has a Chromium of its own. */
  conversationId(): string;
  /** Whether the branch holds a result that this producer gave. */
  hasResultFrom(producer: string): boolean;
  /** Whether the user lets this call go to its server. Asking uses up an approval given for one call. */
  takeApproval(binding: McpBinding, call: ToolCall): boolean;
}

/** The tools that the local server runs. */
export function remoteSources(host: RemoteHost): Record<'mcp' | 'chromium', ResultSources> {
  const posting =
    (producer: string, path: string, bodyOf: (call: ToolCall) => JsonObject | undefined): ResultSource =>
    async (call, _state, signal, standIn) => {
      const body = bodyOf(call);
      if (!body) return undefined;
      const unanswered = { output: { content: UNANSWERED, isError: true }, producer };
      const output = await host.post({ call, path, body, signal, onSending: () => standIn?.(unanswered) });
      if (output !== 'refused') return output === 'lost' ? unanswered : { output, producer };
      standIn?.(undefined);
      return undefined;
    };
  const { mcp, chromium } = RESULT_SOURCES;
  return {
    mcp: ({ source }) =>
      posting(mcp.producer, MCP_PATH, (call) =>
        source?.mcp && host.takeApproval(source.mcp, call) ? { ...source.mcp, input: call.input } : undefined,
      ),
    chromium: ({ definition }) =>
      posting(chromium.producer, BROWSER_PATH, (call) => ({
        conversation: host.conversationId(),
        continues: host.hasResultFrom(chromium.producer),
        ...browserCall(definition, call),
      })),
  };
}

/** An older `computer_*` tool names the member in its input, and sets the size of the screen. */
function browserCall(definition: Json, { name, input }: ToolCall): JsonObject {
  const toolset = toolsetNameOf(definition);
  if (toolset) return { toolset, member: name, input };
  const { display_width_px: width, display_height_px: height } = asObject(definition);
  return { toolset: 'computer', member: asObject(input).action ?? '', input, viewport: { width, height } };
}
