import { create } from 'zustand';
import { branchOf, withPendingResult } from '@/lib/conversation/conversation';
import { historyOf } from '@/lib/conversation/history';
import { BY_HAND, type ToolBinding, type ToolResult } from '@/lib/conversation/result-source';
import { INFO_PATH } from '@/lib/local-api/server';
import { messageOf } from '@/lib/protocol/failure';
import { stringifyJson } from '@/lib/protocol/json';
import type { Call } from '@/lib/protocol/pairing';
import type { RemoteHost } from '@/lib/tools/remote/sources';
import type { ToolCall } from '@/lib/tools/source';
import { askLocal, LocalRefusal } from './ask-local';
import { currentConversation, updateConversation } from './workbench';

/** In memory only, so that no file or link can bring an approval with it. */
interface RemoteState {
  /** Keys from `approvalKey`. */
  readonly approvals: readonly string[];
  /** By call id, why the local server did not take it. */
  readonly obstacles: ReadonlyMap<string, string>;
}

export const useRemote = create<RemoteState>(() => ({ approvals: [], obstacles: new Map() }));

/** For one call, or without one for every call to the tool in the open conversation. */
export const approvalKey = ({ server, tool }: ToolBinding, call?: Pick<ToolCall, 'id' | 'input'>): string =>
  stringifyJson([currentConversation().id, server, tool, call?.id, call?.input]);

export function setApproval(key: string, isApproved: boolean): void {
  const others = useRemote.getState().approvals.filter((other) => other !== key);
  useRemote.setState({ approvals: isApproved ? [...others, key] : others });
}

export function denyCall(call: Call): void {
  const result = { content: 'The user did not allow this call.', isError: true };
  updateConversation((conversation) =>
    withPendingResult(conversation, call.id, { output: result, producer: BY_HAND, ready: true }),
  );
}

function setObstacle(callId: string, obstacle: string): void {
  useRemote.setState(({ obstacles }) => ({ obstacles: new Map(obstacles).set(callId, obstacle) }));
}

export const remoteHost: RemoteHost = {
  conversationId: () => currentConversation().id,
  takeApproval(binding, call) {
    const { approvals } = useRemote.getState();
    const once = approvalKey(binding, call);
    setApproval(once, false);
    return approvals.includes(once) || approvals.includes(approvalKey(binding));
  },
  hasResultFrom(producer) {
    const conversation = currentConversation();
    const { nodes } = conversation.tree;
    return (
      Object.values(branchOf(conversation).answers ?? {}).some((pending) => pending.producer === producer) ||
      historyOf(conversation).path.some((id) => Object.values(nodes[id]?.producers ?? {}).includes(producer))
    );
  },
  async post({ call, path, body, signal, onSending }) {
    setObstacle(call.id, '');
    let isSent = false;
    try {
      // A fetch that fails does not say whether it arrived, so a harmless one first shows that the server is there.
      await askLocal('GET', INFO_PATH, undefined, signal);
      onSending();
      isSent = true;
      return await askLocal<ToolResult>('POST', path, body, signal);
    } catch (error) {
      if (isSent && !(error instanceof LocalRefusal)) return 'lost';
      if (!signal.aborted) setObstacle(call.id, messageOf(error));
      return 'refused';
    }
  },
};
