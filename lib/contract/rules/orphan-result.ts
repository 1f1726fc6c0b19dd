import { rename, type Fix } from '../edits';
import { result, user } from '../examples';
import { together } from '../fixes';
import { clientMismatches, fieldNaming, type Mismatch } from '../mismatches';
import { blockPath } from '../path';
import { continuesThread } from '../request';
import { changeId, hasForeignMessage, keepAsText, makeResultOf, unexpectedResultError } from '../results';
import type { Round } from '../rounds';
import type { RuleFinding, Rule } from '../rule';

const LABEL = 'Result of a call that is not in the history';
/** Two ids from the API that agree this far are one id, damaged. */
const TELLING_LENGTH = 18;

export const orphanResult: Rule = {
  id: 'orphan-result',
  severity: 'error',
  summary: 'Every `tool_result` names a `tool_use` of the assistant turn before it.',
  cause:
    'Trimming or summarising cut between a call and its result, only the text of the response was appended, or the id was changed. Append the whole `content` of each response, and trim calls and results together.',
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
          message: orphan.call
            ? `\`${orphan.id}\` is a server call. The API runs it itself, so it takes no \`tool_result\`.`
            : `No \`tool_use\` before this result has the id \`${orphan.id}\`.`,
          apiError: unexpectedResultError(orphan),
          fix: () => keepAsText(orphan, round, LABEL),
        })),
      );
    };
  },
};

function mismatched(mismatch: Mismatch, round: Round): RuleFinding {
  const { call, result: orphan } = mismatch;
  return {
    path: blockPath(call.id ? orphan : call),
    message: `The result ${orphan.id ? `names \`${orphan.id}\`` : 'has no `tool_use_id`'}, but the call that waits for one has ${call.id ? `the id \`${call.id}\`` : 'no id'}.`,
    apiError: unexpectedResultError(orphan),
    fix: () => reunite(mismatch, round),
  };
}

function reunite({ call, result: orphan }: Mismatch, round: Round): Fix {
  if (!call.id) return changeId(call, [], orphan.id);
  const field = orphan.block.tool_use_id === undefined && fieldNaming({ call, result: orphan });
  if (field)
    return {
      title: `Rename \`${field}\` to \`tool_use_id\``,
      edits: [rename(blockPath(orphan, field), 'tool_use_id')],
    };
  // Trimming the middle of a history joins one call to another's result, which must not pass for its own.
  const isAnothers =
    [call, orphan].every(({ id }) => id.startsWith('toolu_')) &&
    !call.id.startsWith(orphan.id.slice(0, TELLING_LENGTH));
  return isAnothers ? keepAsText(orphan, round, LABEL) : makeResultOf(orphan, call);
}
