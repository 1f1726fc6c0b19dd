import t from '@/lib/messages/en/findings';
import { isBlock, isThinking, partOf, typeOf } from '@/lib/protocol/blocks';
import { asObject, asString, type JsonObject } from '@/lib/protocol/json';
import { insert, set } from '../edits';
import { assistant, QUESTION } from '../examples';
import { continuation } from '../fixes';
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
  get summary() {
    return t.prefillSummary;
  },
  get cause() {
    return t.prefillCause;
  },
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
        message: t.endsOnTurn,
        apiError:
          'This model does not support assistant message prefill. The conversation must end with a user message.',
        ending: true,
        fix: () => ({
          title: t.addPlaceholderMessage,
          edits: [insert(['messages', pairing.entries.length], [continuation()])],
        }),
      };
    }
    const text = asString(last.block.text);
    return (
      text !== text.trimEnd() && {
        path: blockPath(last),
        message: t.prefillWhitespace,
        apiError: 'messages: final assistant content cannot end with trailing whitespace',
        ending: true,
        fix: () => ({ title: t.trimWhitespace, edits: [set(blockPath(last, 'text'), text.trimEnd())] }),
      }
    );
  },
};
