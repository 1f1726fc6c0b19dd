import { isKnownBlockType, typeOf } from '@/lib/protocol/blocks';
import type { Call, Result } from '@/lib/protocol/pairing';
import { exchange, SEARCH_RESULT } from '../examples';
import { setField } from '../fixes';
import { serverMismatches } from '../mismatches';
import { blockPath } from '../path';
import { continuesThread, type CheckedRequest } from '../request';
import { dropBlocks, makeResultOf, unexpectedResultError } from '../results';
import type { RuleFinding, Rule } from '../rule';
import { callsByCaller } from '../tool-uses';

export const orphanServerResult: Rule = {
  id: 'orphan-server-result',
  severity: 'error',
  summary: 'Every server result has its `server_tool_use` before it.',
  cause:
    'The code keeps only the block types that it knows or stores every call as `tool_use`, or trimming cut between the call and its result.',
  wording: ['must have a corresponding server_tool_use block'],
  example: exchange([SEARCH_RESULT, 'It is raining.'], ['Thanks.']),

  message: ({ results }, round) =>
    results.some(isOrphan) &&
    ((request) => {
      if (continuesThread(request)) return undefined;
      const meant = new Map(serverMismatches(round, request).map(({ call, result }) => [result, call]));
      return results.filter(isOrphan).map((orphan) => orphaned(orphan, meant.get(orphan), request));
    }),
};

const isOrphan = ({ side, call, block }: Result): boolean =>
  side === 'server' && call?.side !== 'server' && isKnownBlockType(typeOf(block));

function orphaned(orphan: Result, meant: Call | undefined, request: CheckedRequest): RuleFinding | undefined {
  const { pairing } = request;
  const type = typeOf(orphan.block);
  const apiError = unexpectedResultError(orphan);
  const [namesake] = pairing.callsWithId(orphan.id);
  if (namesake?.side === 'client' && namesake === orphan.call) {
    const path = blockPath(namesake, 'type');
    const kind = type === 'mcp_tool_result' ? 'mcp_tool_use' : 'server_tool_use';
    return {
      path,
      message: `A \`${type}\` answers this call, so its type must be \`${kind}\`, not \`tool_use\`.`,
      apiError,
      fix: () => setField(path, kind),
    };
  }
  const isMisplaced = namesake?.side === 'server' && pairing.resultsOf(namesake).length === 0;
  // The loss of code that made calls is reported at the first of them.
  if (isMisplaced || callsByCaller(request).has(orphan.id)) return undefined;
  return {
    path: blockPath(orphan),
    message: meant
      ? `This result names \`${orphan.id}\`, but the \`${meant.name}\` call before it has the id \`${meant.id}\`.`
      : `No server call before this \`${type}\` has the id \`${orphan.id}\`.`,
    apiError,
    fix: () => (meant ? makeResultOf(orphan, meant) : dropBlocks('Remove the result', [orphan])),
  };
}
