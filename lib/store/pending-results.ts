import { branchOf, withPendingResult, withSetup } from '@/lib/conversation/conversation';
import type { ToolResult } from '@/lib/conversation/result-source';
import { toolFor, withTool } from '@/lib/conversation/setup';
import {
  canCollectResults,
  leaveToUser,
  resultSoFar,
  withEditedResult,
  withResultReady,
} from '@/lib/loop/by-hand';
import t from '@/lib/messages/en/shell';
import type { Call } from '@/lib/protocol/pairing';
import { stepWithReadyResults } from './controls';
import { notify } from './notices';
import { inPlace } from './place';
import { currentConversation, updateConversation } from './workbench';

export function editResult(call: Call, change: ToolResult): void {
  updateConversation((conversation) => withEditedResult(conversation, call, change));
}

export function takeOverCall(call: Call): void {
  updateConversation((conversation) => leaveToUser(conversation, call));
}

export function handBackCall(call: Call): void {
  updateConversation((conversation) => withPendingResult(conversation, call.id, undefined));
}

export function setResultReady(call: Call, ready: boolean): void {
  updateConversation((conversation) => withResultReady(conversation, call, ready));
}

/** Once no other call is left to the user, the results are collected and appended. */
export async function confirmResult(call: Call): Promise<void> {
  setResultReady(call, true);
  if (canCollectResults(currentConversation())) await stepWithReadyResults();
}

/** Drops the call's pending result, and asks its source for another. */
export function sendAgain(call: Call): Promise<void> {
  handBackCall(call);
  return stepWithReadyResults();
}

/** Makes the result its tool's mock, and uses it for this call too. */
export async function saveAsMock(call: Call): Promise<void> {
  // A Step or Run may take the result away while the code loads.
  const { head } = branchOf(currentConversation());
  const output = resultSoFar(currentConversation(), call);
  const { withSavedMock } = await inPlace(import('@/lib/tools/mocks/save'));
  const tool = toolFor(branchOf(currentConversation()).setup, call.block);
  if (!tool) return;
  const source = withSavedMock(tool, call.block.input ?? {}, output, call.name);
  updateConversation((conversation) =>
    withSetup(conversation, (setup) => withTool(setup, tool.key, { source })),
  );
  notify(t.mockSaved({ name: call.name }));
  if (branchOf(currentConversation()).head === head) await confirmResult(call);
}
