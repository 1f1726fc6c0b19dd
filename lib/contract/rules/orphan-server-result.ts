import { exchange, SEARCH_RESULT } from '../examples';
import { blockPath } from '../path';
import { continuesThread } from '../request';
import { dropBlocks, unexpectedResultError } from '../results';
import { isKnownBlockType, typeOf } from '@/lib/protocol/blocks';
import type { Rule } from '../rule';
import { callsByCaller } from '../tool-uses';

export const orphanServerResult: Rule = {
  id: 'orphan-server-result',
  severity: 'error',
  summary: 'Every server result has its `server_tool_use` before it.',
  cause:
    'The code keeps only the block types that it knows, or trimming cut between the call and its result.',
  wording: ['must have a corresponding server_tool_use block'],
  example: exchange([SEARCH_RESULT, 'It is raining.'], ['Thanks.']),

  message: ({ results }) =>
    results.map(
      (orphan) =>
        orphan.side === 'server' &&
        !orphan.call &&
        isKnownBlockType(typeOf(orphan.block)) &&
        ((request) => {
          const [later] = request.pairing.callsWithId(orphan.id);
          const isMisplaced = later?.side === 'server' && request.pairing.resultsOf(later).length === 0;
          // The loss of code that made calls is reported at the first of them.
          const madeCalls = callsByCaller(request).has(orphan.id);
          return (
            !isMisplaced &&
            !madeCalls &&
            !continuesThread(request) && {
              path: blockPath(orphan),
              message: `No server call before this \`${typeOf(orphan.block)}\` has the id \`${orphan.id}\`.`,
              apiError: unexpectedResultError(orphan),
              fix: () => dropBlocks('Remove the result', [orphan]),
            }
          );
        }),
    ),
};
