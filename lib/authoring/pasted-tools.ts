import { newTool, type ToolEntry } from '@/lib/conversation/setup';
import { typeOf } from '@/lib/protocol/blocks';
import type { McpTokens } from '@/lib/protocol/credentials';
import { asList, asObject, stringifyJson, withFields, type Json, type JsonObject } from '@/lib/protocol/json';
import { isOpenAiTool, toolFromOpenAi } from '@/lib/protocol/openai';
import { familyOf } from '@/lib/protocol/tools';
import { takeTypedTokens } from './tokens';

export interface PastedTools {
  readonly format: 'Anthropic' | 'OpenAI' | 'MCP';
  readonly tools: readonly ToolEntry[];
  readonly tokens: McpTokens;
  /** MCP fields that have no place in a Messages request. */
  readonly leftOut: readonly string[];
  /** How many of the pasted items were something other than a tool. */
  readonly skipped: number;
}

const MCP_FIELDS = new Set(['name', 'description', 'inputSchema']);

const isMcpTool = (tool: Json): boolean => asObject(tool).inputSchema !== undefined;

function convert(tool: Json): JsonObject {
  const { name, description, inputSchema } = asObject(tool);
  if (!isMcpTool(tool)) return asObject(toolFromOpenAi(tool));
  return withFields({}, { name, description, input_schema: inputSchema });
}

/** A tool with a slip in it is still one, and the checker says what to mend. A response or a call is not. */
function isTool(item: Json): boolean {
  const { name, input_schema, inputSchema } = asObject(item);
  const type = typeOf(item);
  if (familyOf(item) || isOpenAiTool(item) || /_\d{8}$/.test(type)) return true;
  return (input_schema ?? inputSchema) !== undefined || (name !== undefined && !type.endsWith('tool_use'));
}

const holderOf = (value: Json): JsonObject => asObject(asObject(value).result ?? value);

function itemsIn(value: Json): readonly Json[] {
  const { type, tools, functions } = holderOf(value);
  const listed = type === 'mcp_toolset' ? undefined : (tools ?? functions);
  return [listed ?? value].flat();
}

/** Each value is one tool, a list of tools, a request body or an MCP `tools/list` response. Throws where none is. */
export function readTools(values: readonly Json[]): PastedTools {
  const all = values.flatMap(itemsIn);
  if (all.length === 0) throw new Error('The list of tools is empty.');
  const found = all.filter(isTool);
  if (found.length === 0)
    throw new Error('There is no tool in this. A tool has a `name`, a schema or a built-in `type`.');
  // Each request of a log repeats the tools of the one before.
  const items = [...new Map(found.map((tool) => [stringifyJson(tool), tool])).values()];

  const mcp_servers = values.flatMap((value) => asList(holderOf(value).mcp_servers));
  const { clean, tokens } = takeTypedTokens({ tools: items.map(convert), mcp_servers });
  const tools = asList(clean.tools).map((definition) => {
    const { mcp_server_name } = asObject(definition);
    const mcpServer = asList(clean.mcp_servers).find((server) => asObject(server).name === mcp_server_name);
    return { ...newTool(definition), ...(mcpServer !== undefined && { mcpServer }) };
  });
  const mcpKeys = items.filter(isMcpTool).flatMap((tool) => Object.keys(asObject(tool)));
  return {
    format: mcpKeys.length > 0 ? 'MCP' : items.some(isOpenAiTool) ? 'OpenAI' : 'Anthropic',
    tools,
    tokens,
    skipped: all.length - found.length,
    leftOut: [...new Set(mcpKeys)].filter((key) => !MCP_FIELDS.has(key)),
  };
}
