import { mcpContent, type MCPCallToolResultLike } from '@anthropic-ai/sdk/helpers/beta/mcp';
import type { ToolResult } from '@/lib/conversation/result-source';
import { isBlock, textBlock } from '@/lib/protocol/blocks';
import { asObject, asString, sameJson, stringifyJson, tryParseJson, type Json } from '@/lib/protocol/json';

type Item = MCPCallToolResultLike['content'][number];

/** An MCP result as a `tool_result` that the API accepts. What cannot be sent is named in its place. */
export function toolResultOf({ content, structuredContent, isError }: MCPCallToolResultLike): ToolResult {
  const blocks = content
    .map((item) => blockOf(item, isError))
    .filter((block) => !isBlock(block, 'text') || asString(block.text).trim());
  const structured = structuredContent as Json | undefined;
  if (structured != null && !blocks.some((block) => repeats(asString(asObject(block).text), structured)))
    blocks.push(textBlock(stringifyJson(structured)));
  return { content: blocks, isError };
}

/** Servers are asked to give their structured content as text too. Python's wrap a plain value as `result`. */
function repeats(text: string, structured: Json): boolean {
  const parsed = tryParseJson(text);
  return [parsed, { result: parsed }, { result: text }].some((said) => sameJson(said, structured));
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
