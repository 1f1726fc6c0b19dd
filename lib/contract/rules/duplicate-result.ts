import t from '@/lib/messages/en/findings';
import { sameJson } from '@/lib/protocol/json';
import type { Result } from '@/lib/protocol/pairing';
import { groupBy } from '@/lib/util/group';
import { call, exchange, result } from '../examples';
import { together } from '../fixes';
import { blockPath, dotted } from '../path';
import type { CheckedRequest } from '../request';
import { dropBlocks, keepAsText, unexpectedResultError } from '../results';
import { isAnsweredInOrder, type Round } from '../rounds';
import type { RuleFinding, Rule } from '../rule';

export const duplicateResult: Rule = {
  id: 'duplicate-result',
  severity: 'error',
  get summary() {
    return t.duplicateSummary;
  },
  get cause() {
    return t.duplicateCause;
  },
  wording: [
    'must have a single result',
    'found multiple tool_result blocks',
    'must have a corresponding tool_use block',
  ],
  example: exchange([call()], [result(), result()]),

  round(round) {
    if (isAnsweredInOrder(round)) return undefined;
    const callsById = groupBy(round.calls, ({ id }) => id);
    const suspects = [...groupBy(round.results, ({ call }) => call).entries()].flatMap(([made, results]) =>
      // Where the call itself is repeated, that is the fault.
      made.side === 'client' ? results.slice(callsById.get(made.id)?.length ?? 0) : [],
    );
    return (
      suspects.length > 0 &&
      ((request) => together(suspects.map((toolResult) => repeated(toolResult, round, request))))
    );
  },
};

function repeated(toolResult: Result, round: Round, { pairing }: CheckedRequest): RuleFinding | undefined {
  const all = toolResult.call ? pairing.resultsOf(toolResult.call) : [];
  const earlier = all[all.indexOf(toolResult) - 1];
  if (!earlier || earlier.block.status === 'running') return undefined;
  const isInPlace = toolResult.call?.owner.turnStart === round.turn[0]?.index;
  return {
    path: blockPath(toolResult),
    message: t.alreadyAnswered({ id: toolResult.id, path: dotted(blockPath(earlier)) }),
    apiError: isInPlace
      ? `${dotted(blockPath(toolResult))}: each tool_use must have a single result. Found multiple \`tool_result\` blocks with id: ${toolResult.id}`
      : unexpectedResultError(toolResult),
    fix: () =>
      sameJson(earlier.block.content, toolResult.block.content)
        ? dropBlocks(t.removeRepeated, [toolResult])
        : keepAsText(toolResult, round, t.furtherResult),
  };
}
