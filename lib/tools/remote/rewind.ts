import type { ToolEntry } from '@/lib/conversation/setup';
import { executorNameOf, sourceKindOf } from '@/lib/tools/describe';

export const runsInChromium = (tool: ToolEntry): boolean =>
  sourceKindOf(tool) === 'executor' && executorNameOf(tool) === 'Chromium';

/** Whether the tool acts on something outside the conversation, which Back and branches leave as it is. */
export const cannotRewind = (tool: ToolEntry): boolean =>
  runsInChromium(tool) || sourceKindOf(tool) === 'mcp';
