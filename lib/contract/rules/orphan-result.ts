import { changeId, hasForeignMessage, keepAsText, mismatchIn, unexpectedResultError } from '../results';
import { set } from '../edits';
import { result, user } from '../examples';
import { together } from '../fixes';
import { blockPath } from '../path';
import { continuesThread } from '../request';
import type { Rule } from '../rule';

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
      const mismatch = mismatchIn(round, request);
      if (mismatch) {
        const [call, orphan] = mismatch;
        return {
          path: blockPath(call.id ? orphan : call),
          message: `The result names ${orphan.id ? `\`${orphan.id}\`` : 'no call'}, but the call that waits for one has ${call.id ? `the id \`${call.id}\`` : 'no id'}.`,
          apiError: unexpectedResultError(orphan),
          fix: () =>
            call.id
              ? {
                  title: `Make it answer \`${call.id}\``,
                  edits: [set(blockPath(orphan, 'tool_use_id'), call.id)],
                }
              : changeId(call, [], orphan.id),
        };
      }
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
          fix: () => keepAsText(orphan, round, 'Result of a call that is not in the history'),
        })),
      );
    };
  },
};
