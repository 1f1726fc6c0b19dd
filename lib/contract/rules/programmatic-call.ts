import { callerIdOf, typeOf } from '@/lib/protocol/blocks';
import { asList, type Json } from '@/lib/protocol/json';
import { remove } from '../edits';
import { call, CODE_EXECUTION, exchange, FROM_CODE, result, tool } from '../examples';
import { blockPath, dotted } from '../path';
import { continuesThread } from '../request';
import { dropFromResult } from '../results';
import { resultsFor, isBefore, isProgrammatic } from '../rounds';
import type { Rule } from '../rule';
import { callsByCaller } from '../tool-uses';

const isNotText = (block: Json): boolean => typeOf(block) !== 'text' && typeOf(block) !== '';

export const programmaticCall: Rule = {
  id: 'programmatic-call',
  severity: 'error',
  summary:
    'A call made from code names an earlier `server_tool_use` as its `caller`, and gets only text back.',
  cause:
    'Pruning removed the code execution but kept the calls that it made, or the tool returns images to code.',
  wording: ['not found for tool use block', 'only text content'],
  example: {
    tools: [CODE_EXECUTION, tool({ allowed_callers: ['code_execution_20260120'] })],
    ...exchange([call(FROM_CODE)], [result()]),
  },

  call: (made, round) =>
    made.side === 'client' &&
    made.owner.role === 'assistant' &&
    isProgrammatic(made) && [
      (request) => {
        const source = callerIdOf(made.block) ?? '';
        const siblings = callsByCaller(request).get(source) ?? [];
        if (made !== siblings[0] || continuesThread(request)) return undefined;
        return (
          !request.pairing.callsWithId(source).some((code) => isBefore(code, made)) && {
            path: blockPath(made, 'caller'),
            message: `The caller \`${source}\` is not in the history before this call.`,
            apiError: `source tool \`${source}\` not found for tool use block \`${made.id}\``,
            fix: () => ({
              title: `Make ${siblings.length > 1 ? 'all its calls direct ones' : 'it a direct call'}`,
              edits: siblings.map((sibling) => remove(blockPath(sibling, 'caller'))),
              dropped: siblings.map(({ id }) => `the \`caller\` of \`${id}\``),
            }),
          }
        );
      },
      resultsFor(round, made.id).map(
        (answer) =>
          asList(answer.block.content).some(isNotText) && {
            path: blockPath(answer, 'content', asList(answer.block.content).findIndex(isNotText)),
            message: 'This result goes back to running code, which takes only text.',
            apiError: `${dotted(blockPath(answer))}: only text content is allowed in the result of a call made by code execution`,
            fix: () => dropFromResult(answer, isNotText),
          },
      ),
    ],
};
