import { create } from 'zustand';
import { branchOf } from '@/lib/conversation/conversation';
import { newTool, withTool, type Setup, type ToolEntry } from '@/lib/conversation/setup';
import t from '@/lib/messages/en/setup';
import type { McpTokens } from '@/lib/protocol/credentials';
import { asObject, asString, parseJson, type JsonObject } from '@/lib/protocol/json';
import { labelOf, type BuiltInType } from '@/lib/protocol/tools';
import { builtInDefinition, withVersion } from '@/lib/authoring/catalogue';
import type { PastedTools } from '@/lib/authoring/pasted-tools';
import { draftToStore, objectFault } from '@/lib/authoring/text';
import { takeTypedTokens } from '@/lib/authoring/tokens';
import { copyOf, mcpServerOf, mergeTools, withTools, withUnusedName } from '@/lib/authoring/tool-list';
import { useModel } from './model';
import { showTool, useUi } from './ui';
import { withUndo } from './undo';
import { currentConversation, updateSetup, useSetup, useWorkbench } from './workbench';

export type ToolTab = 'definition' | 'parameters' | 'source';

/** `naming` is the key of a tool that was just made, whose name field takes the focus. */
export const useToolEditor = create<{ tab: ToolTab; naming?: string }>(() => ({ tab: 'definition' }));

export const currentSetup = (): Setup => branchOf(currentConversation()).setup;

/** Tells set-ups apart, since a tool's key is unique only within one. */
export const useBranchId = (): string =>
  useWorkbench(({ conversation }) => `${conversation.id} ${conversation.current}`);

export function useShownTool(): ToolEntry | undefined {
  const { tools } = useSetup();
  const key = useUi((state) => state.tool);
  return tools.find((tool) => tool.key === key) ?? tools[0];
}

export function keepMcpTokens(tokens: McpTokens): void {
  if (Object.keys(tokens).length === 0) return;
  useModel.setState(({ mcpTokens }) => ({ mcpTokens: { ...mcpTokens, ...tokens } }));
}

function updateTools(change: (tools: readonly ToolEntry[]) => readonly ToolEntry[]): void {
  updateSetup((setup) => withTools(setup, change(setup.tools)));
}

export function updateTool(key: string, change: Partial<ToolEntry>): void {
  updateTools(() => withTool(currentSetup(), key, change).tools);
}

export function setDefinition(tool: ToolEntry, typed: JsonObject, draft?: string): void {
  const { clean, tokens } = takeTypedTokens(typed);
  const url = asString(asObject(mcpServerOf(currentSetup(), tool)).url);
  const misplaced = asString(typed.authorization_token);
  keepMcpTokens({ ...tokens, ...(url && misplaced && { [url]: misplaced }) });
  updateTool(tool.key, { definition: clean, draft });
}

/** Text that is not an object is saved, while the last definition that was one stays in force. */
export function editDefinition(tool: ToolEntry, text: string): void {
  if (objectFault(text)) updateTool(tool.key, { draft: draftToStore(text, false) });
  else setDefinition(tool, asObject(parseJson(text)), draftToStore(text, true));
}

function insertTool(tool: ToolEntry, index = Infinity): void {
  updateTools((tools) => tools.toSpliced(index, 0, tool));
  showTool(tool.key);
}

export function addCustomTool(schema: JsonObject = { type: 'object', properties: {} }): void {
  const tool = newTool(
    withUnusedName({ name: 'new_tool', description: '', input_schema: schema }, currentSetup()),
  );
  insertTool(tool);
  useToolEditor.setState({ tab: 'parameters', naming: tool.key });
}

export function addBuiltInTool(type: BuiltInType): void {
  const definition = builtInDefinition(type);
  insertTool(newTool(type === 'mcp_toolset' ? withUnusedName(definition, currentSetup()) : definition));
  useToolEditor.setState({ tab: 'parameters' });
}

export function changeVersion(tool: ToolEntry, type: BuiltInType): void {
  const { changed, dropped } = withVersion(tool.definition, type);
  const change = (): void => setDefinition(tool, changed);
  if (dropped.length === 0) change();
  else withUndo(`Removed ${dropped.join(' and ')}, which ${type} does not take.`, change);
}

export function duplicateTool(tool: ToolEntry): void {
  const setup = currentSetup();
  insertTool(copyOf(tool, setup), setup.tools.indexOf(tool) + 1);
}

export function deleteTool(tool: ToolEntry): void {
  const setup = currentSetup();
  const index = setup.tools.indexOf(tool);
  withUndo(t.toolDeleted({ name: labelOf(tool.definition) }), () =>
    updateTools((tools) => tools.toSpliced(index, 1)),
  );
  useUi.setState({ tool: (setup.tools[index + 1] ?? setup.tools[index - 1])?.key });
}

export function addPastedTools({ tools: incoming, tokens }: PastedTools): void {
  const before = currentSetup().tools;
  const merged = mergeTools(before, incoming);
  const added = merged.length - before.length;
  keepMcpTokens(tokens);
  withUndo(t.toolsAdded({ added, replaced: incoming.length - added }), () => updateTools(() => merged));
  useUi.setState({ tool: merged.find((tool, index) => tool !== before[index])?.key });
}
