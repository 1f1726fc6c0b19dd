import { pendingResultOf, branchOf, withPendingResult, withSetup } from '@/lib/conversation/conversation';
import { BY_HAND, type ToolResult } from '@/lib/conversation/result-source';
import { toolFor, withTool } from '@/lib/conversation/setup';
import { nextStep } from '@/lib/loop/next-step';
import type { Call } from '@/lib/protocol/pairing';
import { isAnsweredByHand } from '@/lib/tools/kinds';
import { stepWithReadyResults } from './controls';
import { notify } from './notices';
import { inPlace } from './place';
import { currentConversation, updateConversation } from './workbench';

const resultFor = (call: Call): ToolResult =>
  pendingResultOf(branchOf(currentConversation()), call.id)?.output ?? { content: '' };

export function editResult(call: Call, change: ToolResult): void {
  updateConversation((conversation) => {
    const before = pendingResultOf(branchOf(conversation), call.id);
    const output = { ...before?.output, ...change };
    const isBlank = !output.content && !output.isError && !output.running && !before?.changes;
    const pending = { changes: before?.changes, output, producer: BY_HAND, ready: false };
    return withPendingResult(conversation, call.id, isBlank ? undefined : pending);
  });
}

export function setResultReady(call: Call, ready: boolean): void {
  updateConversation((conversation) => {
    const before = pendingResultOf(branchOf(conversation), call.id);
    return withPendingResult(conversation, call.id, {
      producer: BY_HAND,
      ...before,
      output: resultFor(call),
      ready,
    });
  });
}

/** Once no other call is left to the user, the results are collected and appended. */
export async function confirmResult(call: Call): Promise<void> {
  setResultReady(call, true);
  const branch = branchOf(currentConversation());
  const next = nextStep(currentConversation());
  const isLeftToUser = (other: Call): boolean => {
    const pending = pendingResultOf(branch, other.id);
    return pending ? !pending.ready : isAnsweredByHand(branch.setup, other);
  };
  if (next.kind === 'run-tools' && !next.calls.some(isLeftToUser)) await stepWithReadyResults();
}

/** Makes the result its tool's mock, and uses it for this call too. */
export async function saveAsMock(call: Call): Promise<void> {
  const { withSavedMock } = await inPlace(import('@/lib/tools/mocks/save'));
  const tool = toolFor(branchOf(currentConversation()).setup, call.block);
  if (!tool) return;
  const source = withSavedMock(tool, call.block.input ?? {}, resultFor(call), call.name);
  updateConversation((conversation) =>
    withSetup(conversation, (setup) => withTool(setup, tool.key, { source })),
  );
  notify(`Saved. The mock answers \`${call.name}\` from now on.`);
  await confirmResult(call);
}
