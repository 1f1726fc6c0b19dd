import type {
  BetaContentBlock,
  BetaContentBlockParam,
  BetaToolResultBlockParam,
} from '@anthropic-ai/sdk/resources/beta/messages';
import { asList, asObject, asString, isObject, type Json } from './json';

type SdkBlock =
  | BetaContentBlock
  | BetaContentBlockParam
  | Exclude<BetaToolResultBlockParam['content'], string | undefined>[number];

export type BlockType = SdkBlock['type'];

type KeysOf<Union> = Union extends unknown ? keyof Union : never;

/** A block of a known type. Its keys are the SDK's; its values come from a trace and may be anything. */
export type Block<Type extends BlockType> = { readonly type: Type } & {
  readonly [Key in Exclude<KeysOf<Extract<SdkBlock, { type: Type }>>, 'type'>]?: Json;
};

export type BlockPart = 'client-call' | 'client-result' | 'server-call' | 'server-result' | 'content';

/** The part that each block plays in the loop. */
const BLOCK_PARTS: Record<BlockType, BlockPart> = {
  tool_use: 'client-call',
  tool_result: 'client-result',
  server_tool_use: 'server-call',
  mcp_tool_use: 'server-call',
  web_search_tool_result: 'server-result',
  web_fetch_tool_result: 'server-result',
  code_execution_tool_result: 'server-result',
  bash_code_execution_tool_result: 'server-result',
  text_editor_code_execution_tool_result: 'server-result',
  tool_search_tool_result: 'server-result',
  advisor_tool_result: 'server-result',
  mcp_tool_result: 'server-result',
  text: 'content',
  image: 'content',
  document: 'content',
  search_result: 'content',
  thinking: 'content',
  redacted_thinking: 'content',
  container_upload: 'content',
  compaction: 'content',
  fallback: 'content',
  mcp_tool_listing: 'content',
  tool_addition: 'content',
  tool_removal: 'content',
  tool_reference: 'content',
  browser_state: 'content',
};

/** A `Map` finds a string that was parsed several times sooner than an object does. */
const PARTS_BY_TYPE: ReadonlyMap<string, BlockPart> = new Map(Object.entries(BLOCK_PARTS));

export const typeOf = (block: Json | undefined): string => asString(asObject(block).type);

export const isKnownBlockType = (type: string): type is BlockType => PARTS_BY_TYPE.has(type);

export function isBlock<Type extends BlockType>(block: unknown, type: Type): block is Block<Type> {
  return isObject(block) && block.type === type;
}

export function partOf(block: Json | undefined): BlockPart {
  const type = typeOf(block);
  // A server tool newer than this table still names its result `X_tool_result`.
  return PARTS_BY_TYPE.get(type) ?? (type.endsWith('_tool_result') ? 'server-result' : 'content');
}

export function isThinking(block: Json | undefined): boolean {
  return isBlock(block, 'thinking') || isBlock(block, 'redacted_thinking');
}

export const textBlock = (text: string): Block<'text'> => ({ type: 'text', text });

/** The `content` of a message or a result as blocks. A string is one text block, as the API reads it. */
export function contentBlocks(content: Json | undefined): readonly Json[] {
  return typeof content === 'string' ? [textBlock(content)] : asList(content);
}

export const roleOf = (message: Json | undefined): string => asString(asObject(message).role);

export const blocksOf = (message: Json | undefined): readonly Json[] =>
  contentBlocks(asObject(message).content);

/** The text blocks of some `content`, a line apart. */
export function textOf(content: Json | undefined): string {
  return contentBlocks(content)
    .flatMap((block) => (isBlock(block, 'text') ? [asString(block.text)] : []))
    .join('\n');
}

/** Client results flag a failure; server results report it as their content, with HTTP 200. */
export function isFailedResult(block: Json | undefined): boolean {
  const { is_error, status, content } = asObject(block);
  return is_error === true || status === 'failed' || typeOf(content).endsWith('_error');
}

/** The type of block that answers a server call. */
export function serverResultType(call: Json): string {
  if (isBlock(call, 'mcp_tool_use')) return 'mcp_tool_result';
  const name = asString(asObject(call).name);
  return name.startsWith('tool_search_tool') ? 'tool_search_tool_result' : `${name}_tool_result`;
}

/** The id of the code execution that made this call, where the model did not make it directly. */
export function callerIdOf(call: Json): string | undefined {
  const caller = asObject(call).caller;
  return typeOf(caller).startsWith('code_execution') ? asString(asObject(caller).tool_id) : undefined;
}
