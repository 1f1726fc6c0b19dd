import { insert, remove } from '../edits';
import { assistant, QUESTION, SEARCH_RESULT, serverCall, user, WEB_SEARCH } from '../examples';
import { blockPath, dotted } from '../path';
import { dropBlocks, strayResultOf, unexpectedResultError } from '../results';
import type { Rule } from '../rule';

export const misplacedServerResult: Rule = {
  id: 'misplaced-server-result',
  severity: 'error',
  summary: 'A server result follows its call in the same assistant turn.',
  cause:
    'One response was stored in pieces and something was saved between them, or its blocks were reordered. Keep each response whole.',
  wording: ['must have a corresponding server_tool_use block'],
  example: {
    tools: [WEB_SEARCH],
    messages: [
      QUESTION,
      assistant(serverCall()),
      user('Be brief.'),
      assistant(SEARCH_RESULT, 'Rain.'),
      user('Thanks.'),
    ],
  },

  round: ({ stranded, pending }) =>
    [...stranded, ...pending].map((call) => ({ pairing }) => {
      const stray = strayResultOf(call, pairing);
      if (!stray || (!stranded.includes(call) && stray.side === 'server' && stray.owner.role === 'assistant'))
        return undefined;
      const isAnswered = stray.side === 'client';
      return {
        path: blockPath(stray),
        message: isAnswered
          ? `\`${call.id}\` is a server call. The API runs it, so it takes no \`tool_result\`.`
          : `This result is cut off from its call, at ${dotted(blockPath(call))}. It must follow the call in the same assistant turn.`,
        apiError: unexpectedResultError(stray),
        fix: () =>
          isAnswered
            ? dropBlocks('Remove the result, which the server did not give', [stray])
            : {
                title: 'Move the result to follow its call',
                edits: [
                  remove(blockPath(stray)),
                  insert(blockPath({ owner: call.owner, index: call.index + 1 }), [stray.block]),
                ],
              },
      };
    }),
};
