import { isBlock, isThinking, partOf, typeOf } from '@/lib/protocol/blocks';
import { asObject, asString, type JsonObject } from '@/lib/protocol/json';
import { insert, set } from '../edits';
import { assistant, QUESTION } from '../examples';
import { CONTINUATION } from '../fixes';
import { blockPath, messagePath } from '../path';
import type { Site } from '../rounds';
import type { Rule } from '../rule';
import { outputFormats } from '../schemas';

const isServerWork = ({ block }: Site): boolean =>
  partOf(block).startsWith('server') || isBlock(block, 'compaction');

/** The retry of a refused request may carry on from the part that came, unless it forces a call or a format. */
const redeemsCredit = (params: JsonObject): boolean =>
  params.fallback_credit_token != null &&
  outputFormats(params).length === 0 &&
  !['any', 'tool'].includes(typeOf(params.tool_choice));

export const prefill: Rule = {
  id: 'prefill',
  severity: 'error',
  summary:
    'From 4.6 on, a request ends with a user message unless it resumes a paused turn or redeems a `fallback_credit_token`. Where a prefill is allowed, the final assistant text has no trailing whitespace.',
  cause:
    'The start of the answer is being written for the model, or the loop sent again after `end_turn` with nothing new.',
  wording: ['does not support assistant message prefill', 'cannot end with trailing whitespace'],
  example: { messages: [QUESTION, assistant('The weather is')] },

  request({ rounds, params, model, pairing, lacksSetup }) {
    if (lacksSetup && !params.model) return undefined;
    const round = rounds.at(-1);
    const last = round?.turnBlocks.at(-1);
    if (!round || !last || round.followUp.length > 0 || round.calls.length > 0 || round.pending.length > 0)
      return undefined;
    const isResumed = isServerWork(last) || asObject(params.resumption).token || params.compaction;
    if (
      isResumed ||
      isThinking(last.block) ||
      last.block.text === '' ||
      asObject(last.owner.message).tool_calls
    )
      return undefined;
    if ((!model || model.generation >= 4.6) && !redeemsCredit(params)) {
      return {
        path: messagePath(last.owner),
        // A turn in which the server has worked may have been paused.
        severity: model && !round.turnBlocks.some(isServerWork) ? 'error' : 'warning',
        message:
          'The history ends on an assistant turn. Sent as it is, that is a prefill, which models refuse from 4.6 on.',
        apiError:
          'This model does not support assistant message prefill. The conversation must end with a user message.',
        ending: true,
        fix: () => ({
          title: 'Add a placeholder user message',
          edits: [insert(['messages', pairing.entries.length], [CONTINUATION])],
        }),
      };
    }
    const text = asString(last.block.text);
    return (
      text !== text.trimEnd() && {
        path: blockPath(last),
        message: 'Sent as it is, this final text is a prefill, which may not end in whitespace.',
        apiError: 'messages: final assistant content cannot end with trailing whitespace',
        ending: true,
        fix: () => ({ title: 'Trim the whitespace', edits: [set(blockPath(last, 'text'), text.trimEnd())] }),
      }
    );
  },
};
