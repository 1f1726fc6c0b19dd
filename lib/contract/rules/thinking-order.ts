import { isBlock, isThinking } from '@/lib/protocol/blocks';
import { sameJson } from '@/lib/protocol/json';
import { groupBy } from '@/lib/util/group';
import { exchange, THINKING } from '../examples';
import { blockPath, dotted, messagePath } from '../path';
import { dropBlocks } from '../results';
import { repeatsCall } from '../rounds';
import type { Rule } from '../rule';

export const thinkingOrder: Rule = {
  id: 'thinking-order',
  severity: 'error',
  summary:
    'An assistant turn does not end on thinking, and the latest one’s thinking goes back exactly as it came.',
  cause:
    'A response that was cut off while thinking was kept, or blocks were repeated, merged or filtered when the stream was put together.',
  wording: [
    'final block in an assistant message cannot be thinking',
    'in the latest assistant message cannot be modified',
  ],
  example: exchange([THINKING], ['Go on.']),

  round(round) {
    const thinking = round.turnBlocks.filter(
      ({ block }) => isThinking(block) && (block.signature || block.data),
    );
    const last = thinking.at(-1);
    const hasLostCalls = round.calls.length === 0 && round.results.some(({ call }) => !call);
    if (!last || hasLostCalls || repeatsCall(round)) return undefined;
    const ending = round.followUp.length === 0;
    if (last === round.turnBlocks.at(-1) && isBlock(last.block, 'thinking')) {
      return {
        path: blockPath(last),
        message: 'This assistant turn ends on thinking.',
        apiError: `${dotted(messagePath(last.owner))}: The final block in an assistant message cannot be \`thinking\`.`,
        ending,
        fix: () => dropBlocks('Remove the thinking', [last]),
      };
    }
    return [...groupBy(thinking, ({ block }) => block.signature ?? block.data).values()]
      .flatMap(([first, ...others]) => others.filter(({ block }) => sameJson(block, first?.block)))
      .map((repeat) => ({ rounds }) => ({
        path: blockPath(repeat),
        severity: round === rounds.at(-1) ? 'error' : 'warning',
        message: 'This thinking block is in the turn twice.',
        apiError: `${dotted(blockPath(repeat))}: \`thinking\` or \`redacted_thinking\` blocks in the latest assistant message cannot be modified.`,
        fix: () => dropBlocks('Remove the repeat', [repeat]),
      }));
  },
};
