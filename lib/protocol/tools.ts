import type {
  BetaBrowserMemberName,
  BetaComputerMemberName,
  BetaToolUnion,
} from '@anthropic-ai/sdk/resources/beta/messages';
import { typeOf } from './blocks';
import { asList, asObject, asString, type Json } from './json';

/** Who writes a tool's schema and who runs it. */
export type ToolKind = 'user-defined' | 'anthropic-schema' | 'server';

export type ToolFamily =
  | 'memory'
  | 'bash'
  | 'text_editor'
  | 'computer'
  | 'computer_toolset'
  | 'browser_toolset'
  | 'wait'
  | 'web_search'
  | 'web_fetch'
  | 'code_execution'
  | 'tool_search'
  | 'advisor'
  | 'mcp_toolset';

export type BuiltInType = Exclude<BetaToolUnion['type'], 'custom' | null | undefined>;

export interface BuiltInTool {
  readonly family: ToolFamily;
  /** The `name` that the definition must have. Toolsets have none. */
  readonly name?: string;
  readonly beta?: string;
}

const textEditor = (name: string, beta?: string): BuiltInTool => ({ family: 'text_editor', name, beta });
const named = (family: ToolFamily, beta?: string): BuiltInTool => ({ family, name: family, beta });

/** Every tool that Anthropic defines, newest first within a family. */
export const BUILT_IN_TOOLS: Record<BuiltInType, BuiltInTool> = {
  memory_20250818: named('memory'),
  bash_20250124: named('bash'),
  bash_20241022: named('bash', 'computer-use-2024-10-22'),
  text_editor_20250728: textEditor('str_replace_based_edit_tool'),
  text_editor_20250429: textEditor('str_replace_based_edit_tool'),
  text_editor_20250124: textEditor('str_replace_editor'),
  text_editor_20241022: textEditor('str_replace_editor', 'computer-use-2024-10-22'),
  browser_toolset_20260801: { family: 'browser_toolset' },
  computer_toolset_20260801: { family: 'computer_toolset' },
  computer_20251124: named('computer', 'computer-use-2025-11-24'),
  computer_20250124: named('computer', 'computer-use-2025-01-24'),
  computer_20241022: named('computer', 'computer-use-2024-10-22'),
  wait_20261101: named('wait'),
  web_search_20260318: named('web_search'),
  web_search_20260209: named('web_search'),
  web_search_20250305: named('web_search'),
  web_fetch_20260318: named('web_fetch'),
  web_fetch_20260309: named('web_fetch'),
  web_fetch_20260209: named('web_fetch'),
  web_fetch_20250910: named('web_fetch'),
  code_execution_20260521: named('code_execution'),
  code_execution_20260120: named('code_execution'),
  code_execution_20250825: named('code_execution'),
  code_execution_20250522: named('code_execution', 'code-execution-2025-05-22'),
  tool_search_tool_regex_20251119: { family: 'tool_search', name: 'tool_search_tool_regex' },
  tool_search_tool_regex: { family: 'tool_search', name: 'tool_search_tool_regex' },
  tool_search_tool_bm25_20251119: { family: 'tool_search', name: 'tool_search_tool_bm25' },
  tool_search_tool_bm25: { family: 'tool_search', name: 'tool_search_tool_bm25' },
  advisor_20260301: named('advisor', 'advisor-tool-2026-03-01'),
  mcp_toolset: { family: 'mcp_toolset', beta: 'mcp-client-2026-11-21' },
};

export const FAMILY_KINDS: Record<ToolFamily, ToolKind> = {
  memory: 'anthropic-schema',
  bash: 'anthropic-schema',
  text_editor: 'anthropic-schema',
  computer: 'anthropic-schema',
  computer_toolset: 'anthropic-schema',
  browser_toolset: 'anthropic-schema',
  wait: 'anthropic-schema',
  web_search: 'server',
  web_fetch: 'server',
  code_execution: 'server',
  tool_search: 'server',
  advisor: 'server',
  mcp_toolset: 'server',
};

const POINTER_AND_KEY_MEMBERS = {
  screenshot: true,
  zoom: true,
  left_click: true,
  right_click: true,
  middle_click: true,
  double_click: true,
  triple_click: true,
  left_click_drag: true,
  left_mouse_down: true,
  left_mouse_up: true,
  mouse_move: true,
  scroll: true,
  type: true,
  key: true,
  hold_key: true,
  wait: true,
};

/** Each toolset's members, and whether each is on by default. */
export const TOOLSET_MEMBERS: {
  readonly computer: Record<BetaComputerMemberName, boolean>;
  readonly browser: Record<BetaBrowserMemberName, boolean>;
} = {
  computer: { ...POINTER_AND_KEY_MEMBERS, cursor_position: true },
  browser: {
    ...POINTER_AND_KEY_MEMBERS,
    navigate: true,
    hover: true,
    scroll_to: true,
    read_page: true,
    find: true,
    get_page_text: true,
    form_input: true,
    new_tab: true,
    list_tabs: true,
    switch_tab: true,
    close_tab: true,
    file_upload: false,
    javascript_exec: false,
    read_console: false,
    read_network: false,
  },
};

export type ToolsetName = keyof typeof TOOLSET_MEMBERS;

export function builtInOf(definition: Json | undefined): BuiltInTool | undefined {
  const type = typeOf(definition);
  return Object.hasOwn(BUILT_IN_TOOLS, type) ? BUILT_IN_TOOLS[type as BuiltInType] : undefined;
}

/** A dated version that is newer than the table still belongs to its family. */
export function familyOf(definition: Json | undefined): ToolFamily | undefined {
  const undated = /^(.+)_\d{8}$/.exec(typeOf(definition))?.[1] ?? '';
  return (
    builtInOf(definition)?.family ??
    (Object.hasOwn(FAMILY_KINDS, undated) ? (undated as ToolFamily) : undefined)
  );
}

export function isCustomTool(definition: Json | undefined): boolean {
  const { type } = asObject(definition);
  return type == null || type === 'custom';
}

export function kindOf(definition: Json | undefined): ToolKind {
  const family = familyOf(definition);
  return family ? FAMILY_KINDS[family] : 'user-defined';
}

export function toolsetNameOf(definition: Json | undefined): ToolsetName | undefined {
  const family = familyOf(definition);
  if (family === 'browser_toolset') return 'browser';
  return family === 'computer_toolset' ? 'computer' : undefined;
}

/** What to call a definition on screen: toolsets have no `name`. */
export function labelOf(definition: Json | undefined): string {
  const { name, mcp_server_name } = asObject(definition);
  return asString(name) || toolsetNameOf(definition) || asString(mcp_server_name) || typeOf(definition);
}

/** Whether a call block is a call to this definition. */
export function isCallTo(call: Json, definition: Json): boolean {
  const { name, toolset_name, server_name } = asObject(call);
  if (typeof toolset_name === 'string') return toolsetNameOf(definition) === toolset_name;
  if (typeOf(call) === 'mcp_tool_use') return asObject(definition).mcp_server_name === server_name;
  if (typeOf(call) === 'server_tool_use' && asString(name).endsWith('code_execution')) {
    return providesCodeExecution(definition);
  }
  return name !== undefined && asObject(definition).name === name;
}

/** The web tools start code execution themselves from 20260209 on, as does a tool that code may call. */
export function providesCodeExecution(definition: Json): boolean {
  const family = familyOf(definition);
  if (family === 'code_execution') return true;
  const callers = asObject(definition).allowed_callers;
  if (callers) return asList(callers).some((caller) => asString(caller).startsWith('code_execution'));
  return (family === 'web_search' || family === 'web_fetch') && typeOf(definition).slice(-8) >= '20260209';
}

/** The result of a toolset's call that follows a failure in its turn, in the words that the API documents. */
export const notExecutedText = (toolset: unknown): string =>
  `Not executed: an earlier ${toolset === 'computer' ? 'computer ' : ''}action in this turn failed.`;
