import { mcpContent, type MCPCallToolResultLike } from '@anthropic-ai/sdk/helpers/beta/mcp';
import type { ToolResult } from '@/lib/conversation/result-source';
import { isBlock, textBlock } from '@/lib/protocol/blocks';
import { asString, stringifyJson, type Json } from '@/lib/protocol/json';

type Item = MCPCallToolResultLike['content'][number];

/** An MCP result as a `tool_result` that the API accepts. What cannot be sent is named in its place. */
export function toolResultOf({ content, structuredContent, isError }: MCPCallToolResultLike): ToolResult {
  const blocks = content
    .map((item) => blockOf(item, isError))
    .filter((block) => !isBlock(block, 'text') || asString(block.text).trim());
  if (blocks.length === 0 && structuredContent) blocks.push(textBlock(stringifyJson(structuredContent)));
  return { content: blocks, isError };
}

function blockOf(item: Item, isError = false): Json {
  if (item.type === 'resource_link') return textBlock(`Resource: ${item.name} (${item.uri})`);
  if (isError && item.type !== 'text') return textBlock(`[${item.type} left out: an error holds only text]`);
  try {
    return mcpContent(item) as unknown as Json;
  } catch {
    const { mimeType } = item.type === 'resource' ? item.resource : (item as { mimeType?: string });
    return textBlock(`[${item.type} left out: the API does not take ${mimeType}]`);
  }
}
