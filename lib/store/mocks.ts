import { withBranch } from '@/lib/conversation/conversation';
import type { ResultSourceConfig } from '@/lib/conversation/result-source';
import type { ToolEntry } from '@/lib/conversation/setup';
import type { ToolState } from '@/lib/conversation/tree';
import t from '@/lib/messages/en/setup';
import { runMockJob } from '@/lib/platform/mock-browser';
import { mocksFromRun } from '@/lib/tools/mocks/from-trace';
import { mockSource, type MockResult } from '@/lib/tools/mocks/mock';
import type { ToolCall } from '@/lib/tools/source';
import { notify } from './notices';
import { updateTool } from './tools';
import { withUndo } from './undo';
import { currentConversation, updateConversation } from './workbench';

export function setResultSource(tool: ToolEntry, source: ResultSourceConfig): void {
  updateTool(tool.key, { source });
}

/** For a change that throws something away. */
export function replaceResultSource(tool: ToolEntry, source: ResultSourceConfig, what: string): void {
  withUndo(what, () => setResultSource(tool, source));
}

export function makeMocksFromTrace(): void {
  const { setup, rules, drafted, edits } = mocksFromRun(currentConversation());
  if (rules + drafted === 0) return notify(t.nothingToMock);
  const definitions = drafted > 0 ? t.drafted({ tools: drafted }) : '';
  withUndo(t.rulesMade({ rules, definitions }), () =>
    updateConversation((latest) => withBranch(latest, { setup, edits })),
  );
}

/** Asks a tool's mock without the loop, and changes nothing. An async reply is waited for. */
export async function tryMock(
  tool: ToolEntry,
  call: Pick<ToolCall, 'name' | 'input'>,
  state: ToolState,
  signal: AbortSignal,
): Promise<MockResult | undefined> {
  return mockSource(tool, runMockJob)({ ...call, id: 'toolu_try', resumed: true }, state, signal);
}
