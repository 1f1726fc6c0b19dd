import t from '@/lib/messages/en/findings';
import { remove } from '../edits';
import { assistant, call, QUESTION, result, user } from '../examples';
import { blockPath, dotted } from '../path';
import { insertResults, strayResultOf, unansweredError } from '../results';
import type { Rule } from '../rule';

export const misplacedResult: Rule = {
  id: 'misplaced-result',
  severity: 'error',
  get summary() {
    return t.misplacedSummary;
  },
  get cause() {
    return t.misplacedCause;
  },
  wording: ['ids were found without tool_result blocks'],
  example: {
    messages: [QUESTION, assistant(call()), user('Hello?'), assistant('One moment.'), user(result())],
  },

  round: (round) =>
    round.unanswered.length > 0 &&
    (({ pairing }) => {
      const strays = round.unanswered.flatMap((call) => {
        const stray = strayResultOf(call, pairing);
        return stray?.owner.role === 'user' ? [{ call, stray }] : [];
      });
      const [first] = strays;
      if (!first) return undefined;
      const moved = [...new Set(strays.map(({ stray }) => stray))];
      return {
        path: blockPath(first.call),
        message: t.resultElsewhere({ id: first.call.id, path: dotted(blockPath(first.stray)) }),
        apiError: unansweredError(
          round,
          strays.map(({ call }) => call),
        ),
        fix: () => ({
          title: t.moveResult({ path: dotted(blockPath(first.stray)) }),
          edits: [
            ...moved.map((stray) => remove(blockPath(stray))),
            insertResults(
              round,
              moved.map(({ block }) => block),
            ),
          ],
        }),
      };
    }),
};
