import type { ResultSourceConfig } from '@/lib/conversation/result-source';
import type { ToolEntry } from '@/lib/conversation/setup';
import { familyOf, type ToolFamily } from '@/lib/protocol/tools';

const EXECUTORS: Partial<Record<ToolFamily, string>> = {
  memory: 'sandbox',
  bash: 'sandbox',
  text_editor: 'sandbox',
  computer: 'Chromium',
  computer_toolset: 'Chromium',
  browser_toolset: 'Chromium',
  wait: 'the loop',
};

/** What runs a tool for real, where Loopstep can. */
export function executorNameOf({ definition }: ToolEntry): string | undefined {
  const family = familyOf(definition);
  return family && EXECUTORS[family];
}

export const hasSandbox = (tool: ToolEntry): boolean => executorNameOf(tool) === 'sandbox';

/** The kind of source that answers a tool, with the default worked out. */
export function sourceKindOf(tool: ToolEntry): ResultSourceConfig['kind'] {
  const kind = tool.source?.kind ?? 'executor';
  return kind === 'executor' && !executorNameOf(tool) ? 'manual' : kind;
}

/** A few words for the list of tools. */
export function describeSource(tool: ToolEntry): string {
  const { source } = tool;
  if (source?.kind === 'mcp') return `MCP · ${source.mcp.server}`;
  if (source?.kind === 'rules')
    return source.rules.length === 1 ? 'mock' : `mock · ${source.rules.length} rules`;
  return (source?.kind !== 'manual' && executorNameOf(tool)) || 'ask me';
}
