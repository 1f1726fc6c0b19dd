import { sameJson } from '@/lib/protocol/json';
import type { Call } from '@/lib/protocol/pairing';
import type { Fix } from '../edits';
import { call, exchange, result } from '../examples';
import { blockPath, dotted } from '../path';
import type { CheckedRequest } from '../request';
import { changeId, dropBlocks } from '../results';
import type { Rule } from '../rule';

export const duplicateCallId: Rule = {
  id: 'duplicate-call-id',
  severity: 'error',
  summary: 'Calls in one assistant turn have different ids. An id that returns in a later turn only warns.',
  cause:
    'Stream assembly stored a block both when it started and when it stopped, a response was appended twice, or ids were made up from a counter.',
  wording: ['tool_use ids must be unique'],
  example: exchange([call(), call()], [result()]),

  message: ({ calls, role }) =>
    role === 'assistant' &&
    calls.map((repeat) => {
      const { id, namesake, side } = repeat;
      if (!namesake || !id) return undefined;
      const isSameTurn = namesake.owner.turnStart === repeat.owner.turnStart;
      const complaint =
        side === 'client'
          ? '`tool_use` ids must be unique'
          : '`server_tool_use` ids must be unique per assistant turn';
      return {
        path: blockPath(repeat),
        severity: isSameTurn ? 'error' : 'warning',
        message: `The id \`${id}\` is already used at ${dotted(blockPath(namesake))}.${isSameTurn ? '' : ' Across turns, the API has both accepted and refused this.'}`,
        apiError: `${dotted(blockPath(repeat))}: ${complaint}`,
        fix: (request) => separate(repeat, namesake, request),
      };
    }),
};

function separate(repeat: Call, namesake: Call, { pairing }: CheckedRequest): Fix {
  const calls = pairing.callsWithId(repeat.id);
  let copy = calls.indexOf(repeat) + 1;
  while (pairing.callsWithId(`${repeat.id}_${copy}`).length > 0) copy++;
  const id = `${repeat.id}_${copy}`;
  if (namesake.owner.turnStart !== repeat.owner.turnStart)
    return changeId(repeat, pairing.resultsOf(repeat), id);

  // Within a turn, the nth result belongs to the nth call.
  const twins = calls.filter(({ owner }) => owner.turnStart === repeat.owner.turnStart);
  const answers = twins.flatMap((twin) => pairing.resultsOf(twin));
  const own = answers.slice(twins.indexOf(repeat)).slice(0, 1);
  const isCopy =
    twins
      .slice(0, twins.indexOf(repeat))
      .some(({ name, block }) => name === repeat.name && sameJson(block.input, repeat.block.input)) &&
    own.every(({ block }) => sameJson(block.content, answers[0]?.block.content));
  return isCopy ? dropBlocks('Remove the repeated call', [repeat, ...own]) : changeId(repeat, own, id);
}
