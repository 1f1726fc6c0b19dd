import { branchOf, withBranch, type WrittenTurn } from '@/lib/conversation/conversation';
import { updateConversation } from './workbench';

export const BLANK_TURN: WrittenTurn = { text: '', calls: [] };

export function editTurn(change: Partial<WrittenTurn>): void {
  updateConversation((conversation) =>
    withBranch(conversation, { reply: { ...(branchOf(conversation).reply ?? BLANK_TURN), ...change } }),
  );
}
