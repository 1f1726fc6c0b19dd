import { remove } from '../edits';
import { assistant, call, QUESTION, result, user } from '../examples';
import { blockPath, dotted } from '../path';
import { insertResults, strayResultOf, unansweredError } from '../results';
import type { Rule } from '../rule';

export const misplacedResult: Rule = {
  id: 'misplaced-result',
  severity: 'error',
  summary: 'A result comes in the user turn straight after its call, not in a later or an earlier one.',
  cause:
    'Another turn was appended while the tool was still running, or stored messages were read back in the wrong order. Hold new input until every result is in.',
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
        message: `The result for \`${first.call.id}\` exists, but at ${dotted(blockPath(first.stray))}. It must come in the user turn straight after the call.`,
        apiError: unansweredError(
          round,
          strays.map(({ call }) => call),
        ),
        fix: () => ({
          title: `Move the result at ${dotted(blockPath(first.stray))} to follow its call`,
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
