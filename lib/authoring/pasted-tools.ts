import { newTool, type ToolEntry } from '@/lib/conversation/setup';
import type { McpTokens } from '@/lib/protocol/credentials';
import { asList, asObject, isList, withFields, type Json, type JsonObject } from '@/lib/protocol/json';
import { isOpenAiTool, toolFromOpenAi } from '@/lib/protocol/openai';
import { labelOf } from '@/lib/protocol/tools';
import { takeTypedTokens } from './tokens';

export interface PastedTools {
  readonly format: 'Anthropic' | 'OpenAI' | 'MCP';
  readonly tools: readonly ToolEntry[];
  readonly tokens: McpTokens;
  /** MCP fields that have no place in a Messages request. */
  readonly leftOut: readonly string[];
}

const MCP_FIELDS = new Set(['name', 'description', 'inputSchema']);

const isMcpTool = (tool: Json): boolean => asObject(tool).inputSchema !== undefined;

function convert(tool: Json): JsonObject {
  const { name, description, inputSchema } = asObject(tool);
  if (!isMcpTool(tool)) return asObject(toolFromOpenAi(tool));
  return withFields({}, { name, description, input_schema: inputSchema });
}

/** Reads one tool, a list of tools, a request body or an MCP `tools/list` response. Throws on anything else. */
export function readTools(pasted: Json): PastedTools {
  const holder = asObject(asObject(pasted).result ?? pasted);
  const listed = holder.type === 'mcp_toolset' ? undefined : (holder.tools ?? holder.functions);
  const items = isList(pasted) ? pasted : asList(listed ?? [pasted]);
  if (items.length === 0) throw new Error('The list of tools is empty.');

  const { clean, tokens } = takeTypedTokens({ tools: items.map(convert), mcp_servers: holder.mcp_servers });
  const tools = asList(clean.tools).map((definition, index) => {
    if (!labelOf(definition)) throw new Error(`Item ${index + 1} is not a tool: it has no name and no type.`);
    const { mcp_server_name } = asObject(definition);
    const mcpServer = asList(clean.mcp_servers).find((server) => asObject(server).name === mcp_server_name);
    return { ...newTool(definition), ...(mcpServer !== undefined && { mcpServer }) };
  });
  const mcpKeys = items.filter(isMcpTool).flatMap((tool) => Object.keys(asObject(tool)));
  return {
    format: mcpKeys.length > 0 ? 'MCP' : items.some(isOpenAiTool) ? 'OpenAI' : 'Anthropic',
    tools,
    tokens,
    leftOut: [...new Set(mcpKeys)].filter((key) => !MCP_FIELDS.has(key)),
  };
}
