import { insert, remove } from '../edits';
import { assistant, QUESTION, SEARCH_RESULT, serverCall, user, WEB_SEARCH } from '../examples';
import { blockPath, dotted } from '../path';
import { strayResultOf, unexpectedResultError } from '../results';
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
    stranded.length + pending.length > 0 &&
    [...stranded, ...pending].map((call) => ({ pairing }) => {
      const stray = strayResultOf(call, pairing);
      if (stray?.side !== 'server') return undefined;
      const isAwaited = pending.includes(call) && stray.call === call && stray.owner.role === 'assistant';
      return (
        !isAwaited && {
          path: blockPath(stray),
          message: `This result is cut off from its call, at ${dotted(blockPath(call))}. It must follow the call in the same assistant turn.`,
          apiError: unexpectedResultError(stray),
          fix: () => ({
            title: 'Move the result to follow its call',
            edits: [
              remove(blockPath(stray)),
              insert(blockPath({ owner: call.owner, index: call.index + 1 }), [stray.block]),
            ],
          }),
        }
      );
    }),
};
