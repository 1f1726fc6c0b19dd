import t from '@/lib/messages/en/findings';
import { rename, type Fix } from '../edits';
import { result, user } from '../examples';
import { together } from '../fixes';
import { clientMismatches, fieldNaming, type Mismatch } from '../mismatches';
import { blockPath } from '../path';
import { continuesThread } from '../request';
import { changeId, hasForeignMessage, keepAsText, makeResultOf, unexpectedResultError } from '../results';
import type { Round } from '../rounds';
import type { RuleFinding, Rule } from '../rule';

/** Two ids from the API that agree this far are one id, damaged. */
const TELLING_LENGTH = 18;

export const orphanResult: Rule = {
  id: 'orphan-result',
  severity: 'error',
  get summary() {
    return t.orphanSummary;
  },
  get cause() {
    return t.orphanCause;
  },
  wording: [
    'unexpected tool_use_id found in tool_result blocks',
    'must have a corresponding tool_use block',
    'tool_use_id: Field required',
    'does not contain any tool_use blocks',
  ],
  example: { messages: [user(result())] },

  round(round) {
    const orphans = round.results.filter(({ call }) => call?.side !== 'client');
    if (orphans.length === 0 || hasForeignMessage(round)) return undefined;
    return (request) => {
      if (continuesThread(request)) return undefined;
      const mismatches = clientMismatches(round, request);
      if (mismatches.length > 0) return together(mismatches.map((mismatch) => mismatched(mismatch, round)));
      // One that comes before its call is misplaced, unless that call has a result of its own.
      const lost = orphans.filter(({ id }) => {
        const call = request.pairing.callsWithId(id).find(({ side }) => side === 'client');
        return !call || request.pairing.resultsOf(call).length > 0;
      });
      return together(
        lost.map((orphan) => ({
          path: blockPath(orphan),
          message: orphan.call ? t.serverCallAnswered({ id: orphan.id }) : t.noSuchCall({ id: orphan.id }),
          apiError: unexpectedResultError(orphan),
          fix: () => keepAsText(orphan, round, t.orphanLabel),
        })),
      );
    };
  },
};

function mismatched(mismatch: Mismatch, round: Round): RuleFinding {
  const { call, result: orphan } = mismatch;
  return {
    path: blockPath(call.id ? orphan : call),
    message: t.idsDiffer({
      result: orphan.id ? t.namesId({ id: orphan.id }) : t.namesNoId,
      call: call.id ? t.hasId({ id: call.id }) : t.hasNoId,
    }),
    apiError: unexpectedResultError(orphan),
    fix: () => reunite(mismatch, round),
  };
}

function reunite({ call, result: orphan }: Mismatch, round: Round): Fix {
  if (!call.id) return changeId(call, [], orphan.id);
  const field = orphan.block.tool_use_id === undefined && fieldNaming({ call, result: orphan });
  if (field)
    return {
      title: t.renameToId({ field }),
      edits: [rename(blockPath(orphan, field), 'tool_use_id')],
    };
  // Trimming the middle of a history joins one call to another's result, which must not pass for its own.
  const isAnothers =
    [call, orphan].every(({ id }) => id.startsWith('toolu_')) &&
    !call.id.startsWith(orphan.id.slice(0, TELLING_LENGTH));
  return isAnothers ? keepAsText(orphan, round, t.orphanLabel) : makeResultOf(orphan, call);
}
