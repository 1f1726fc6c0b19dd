import { branchOf, withBranch, type Branch, type WrittenTurn } from '@/lib/conversation/conversation';
import { newId } from '@/lib/conversation/id';
import { textBlock } from '@/lib/protocol/blocks';
import { isObject, tryParseJson, type Json } from '@/lib/protocol/json';
import type { StopReason } from '@/lib/protocol/stop-reasons';
import { updateConversation } from './workbench';

export const BLANK_TURN: WrittenTurn = { text: '', calls: [] };

export function editTurn(change: Partial<WrittenTurn>): void {
  updateConversation((conversation) =>
    withBranch(conversation, { reply: { ...(branchOf(conversation).reply ?? BLANK_TURN), ...change } }),
  );
}

/** The assistant's turn as the user has written it. Throws where it is not finished. */
export function authoredTurn({ reply = BLANK_TURN }: Pick<Branch, 'reply'>): {
  content: Json[];
  stopReason?: StopReason;
} {
  const calls = reply.calls.map(({ name, toolset, input: text }) => {
    const input = tryParseJson(text);
    if (!isObject(input)) throw new Error(`The input of your call to \`${name}\` is not a JSON object.`);
    return {
      type: 'tool_use',
      id: `toolu_${newId()}`,
      name,
      input,
      ...(toolset && { toolset_name: toolset }),
    };
  });
  const content = [...(reply.text.trim() ? [textBlock(reply.text)] : []), ...calls];
  if (content.length === 0) throw new Error("Write the assistant's turn first: some text, a call, or both.");
  return { content, stopReason: reply.stopReason };
}
