import type { ToolBinding, ToolResult } from '@/lib/conversation/result-source';
import { asObject, type Json, type JsonObject } from '@/lib/protocol/json';
import { toolsetNameOf } from '@/lib/protocol/tools';
import { RESULT_SOURCES, resultSourceKindOf, UNANSWERED } from '@/lib/tools/kinds';
import type { ResultSource, ResultSources, ToolCall } from '@/lib/tools/source';
import { BROWSER_PATH, TOOL_SERVERS_PATH } from '@/lib/local-api/remote-tools';

interface RemoteRequest {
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
  takeApproval(binding: ToolBinding, call: ToolCall): boolean;
}

/** The tools that the local server runs. */
export function remoteSources(host: RemoteHost): Record<'mcp' | 'module' | 'chromium', ResultSources> {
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
  const onceApproved: ResultSources = (tool) => {
    const binding = tool.source?.mcp;
    return posting(RESULT_SOURCES[resultSourceKindOf(tool)].producer, TOOL_SERVERS_PATH, (call) =>
      binding && host.takeApproval(binding, call)
        ? { ...binding, id: call.id, input: call.input }
        : undefined,
    );
  };
  const { chromium } = RESULT_SOURCES;
  return {
    mcp: onceApproved,
    module: onceApproved,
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
