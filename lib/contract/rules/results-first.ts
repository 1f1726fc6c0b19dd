import t from '@/lib/messages/en/findings';
import { partOf, typeOf } from '@/lib/protocol/blocks';
import { remove } from '../edits';
import { call, exchange, result } from '../examples';
import { blockPath, messagePath } from '../path';
import { insertResults, unansweredError } from '../results';
import { resultsFor, holdsOnlyResults, isBefore } from '../rounds';
import type { Rule } from '../rule';

export const resultsFirst: Rule = {
  id: 'results-first',
  severity: 'error',
  get summary() {
    return t.resultsFirstSummary;
  },
  get cause() {
    return t.resultsFirstCause;
  },
  wording: ['ids were found without tool_result blocks', 'at the beginning of this message'],
  example: exchange([call()], ['Here is the result:', result()]),

  round(round) {
    if (holdsOnlyResults(round)) return undefined;
    const intruder = round.followUpBlocks.find(
      ({ block }) => partOf(block) === 'content' && block.text !== '',
    );
    if (!intruder) return undefined;
    const behind = round.calls.flatMap((call) => {
      const toolResult = resultsFor(round, call.id)[0];
      return toolResult && isBefore(intruder, toolResult) ? [{ call, toolResult }] : [];
    });
    const [first] = behind;
    if (!first) return undefined;
    const moved = round.results.filter((toolResult) => isBefore(intruder, toolResult));
    return {
      path: intruder.owner.results.length > 0 ? blockPath(intruder) : messagePath(intruder.owner),
      message: t.comesBeforeResult({ type: typeOf(intruder.block), id: first.call.id }),
      apiError: unansweredError(
        round,
        behind.map(({ call }) => call),
      ),
      fix: () => ({
        title: t.moveResultsFirst,
        edits: [
          ...moved.map((toolResult) => remove(blockPath(toolResult))),
          insertResults(
            round,
            moved.map(({ block }) => block),
          ),
        ],
      }),
    };
  },
};
