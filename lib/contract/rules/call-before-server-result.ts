import { partOf } from '@/lib/protocol/blocks';
import { insert, remove } from '../edits';
import { call, exchange, result, SEARCH_RESULT, serverCall } from '../examples';
import { blockPath } from '../path';
import { unansweredError } from '../results';
import { isBefore, isProgrammatic, repeatsCall } from '../rounds';
import type { Rule } from '../rule';

export const callBeforeServerResult: Rule = {
  id: 'call-before-server-result',
  severity: 'error',
  summary: 'A client call is not followed, in its own turn, by a server call and that call’s result.',
  cause:
    'The blocks of a response were regrouped by kind, or two responses were merged into one message. Send each response back in the order in which it came.',
  wording: ['ids were found without tool_result blocks'],
  example: exchange([call(), serverCall(), SEARCH_RESULT], [result()]),

  round(round) {
    if (!round.turnBlocks.some(({ block }) => partOf(block) === 'server-result')) return undefined;
    const last = round.turn.flatMap(({ results }) => results).findLast(({ call }) => call?.side === 'server');
    const server = last?.call;
    if (!last || !server || repeatsCall(round)) return undefined;
    const early = round.calls.filter((call) => !isProgrammatic(call) && isBefore(call, server));
    const [first] = early;
    if (!first) return undefined;
    return {
      path: blockPath(first),
      message: `A finished \`${server.name}\` call follows \`${first.id}\` in the same turn, so the API no longer pairs this call with its result.`,
      apiError: unansweredError(round, early),
      ending: round.followUp.length === 0,
      fix: () => ({
        title: 'Move the client call after the server’s result',
        edits: [
          ...early.map((call) => remove(blockPath(call))),
          insert(
            blockPath({ owner: last.owner, index: last.index + 1 }),
            early.map(({ block }) => block),
          ),
        ],
      }),
    };
  },
};
