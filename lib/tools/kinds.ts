import { BY_HAND, type ResultSourceConfig, type ToolBinding } from '@/lib/conversation/result-source';
import { toolFor, type Setup, type ToolEntry } from '@/lib/conversation/setup';
import t from '@/lib/messages/en/labels';
import type { Call } from '@/lib/protocol/pairing';
import { familyOf, type ToolFamily } from '@/lib/protocol/tools';

export type ResultSourceKind = 'manual' | 'mock' | 'sandbox' | 'chromium' | 'mcp' | 'module' | 'loop';

interface ResultSourceFacts {
  /** Signs its results. Files hold this word, so it never changes. */
  readonly producer: string;
  /** The stored setting that chooses it. */
  readonly setting: ResultSourceConfig['kind'];
  /** False where it acts on something outside the conversation, which Back and branches leave as it is. */
  readonly rewinds: boolean;
}

export const RESULT_SOURCES: Record<ResultSourceKind, ResultSourceFacts> = {
  manual: { producer: BY_HAND, setting: 'manual', rewinds: true },
  mock: { producer: 'mock', setting: 'rules', rewinds: true },
  sandbox: { producer: 'sandbox', setting: 'executor', rewinds: true },
  chromium: { producer: 'Chromium', setting: 'executor', rewinds: false },
  mcp: { producer: 'MCP', setting: 'mcp', rewinds: false },
  module: { producer: 'module', setting: 'mcp', rewinds: false },
  loop: { producer: 'loop', setting: 'executor', rewinds: true },
};

const EXECUTORS: Partial<Record<ToolFamily, ResultSourceKind>> = {
  memory: 'sandbox',
  bash: 'sandbox',
  text_editor: 'sandbox',
  computer: 'chromium',
  computer_toolset: 'chromium',
  browser_toolset: 'chromium',
  wait: 'loop',
};

/** What could run a tool for real, whatever it is set to. */
export function executorOf({ definition }: ToolEntry): ResultSourceKind | undefined {
  const family = familyOf(definition);
  return family && EXECUTORS[family];
}

/** What answers a tool's calls, with the default worked out. */
export function resultSourceKindOf(tool: ToolEntry): ResultSourceKind {
  const setting = tool.source?.kind ?? 'executor';
  if (setting === 'executor') return executorOf(tool) ?? 'manual';
  if (setting === 'mcp' && tool.source?.mcp?.isModule) return 'module';
  return setting === 'rules' ? 'mock' : setting;
}

/** Stands in for the result of a call that has left the page, until the real one comes. */
export const UNANSWERED =
  'This call was sent, but was interrupted before its result came. It may have taken effect.';

export const cannotRewind = (tool: ToolEntry): boolean => !RESULT_SOURCES[resultSourceKindOf(tool)].rewinds;

export function isAnsweredByHand(setup: Setup, call: Call): boolean {
  const tool = toolFor(setup, call.block);
  return !tool || resultSourceKindOf(tool) === 'manual';
}

export const serverLabelOf = ({ server, isModule }: ToolBinding): string =>
  `${isModule ? 'Module' : 'MCP server'} ${server}`;

export const resultSourceLabel = (kind: ResultSourceKind): string => t[`results:${kind}`];

/** A few words for the list of tools. */
export function describeResultSource(tool: ToolEntry): string {
  const { source } = tool;
  const label = resultSourceLabel(resultSourceKindOf(tool));
  if (source?.kind === 'mcp' && !source.mcp.isModule) return `${label} · ${source.mcp.server}`;
  if (source?.kind === 'rules' && source.rules.length !== 1)
    return `${label} · ${t.rules({ count: source.rules.length })}`;
  return label;
}
