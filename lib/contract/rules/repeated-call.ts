import { sameJson } from '@/lib/protocol/json';
import type { Call } from '@/lib/protocol/pairing';
import { assistant, call, QUESTION, result, user } from '../examples';
import { blockPath, dotted } from '../path';
import { holdsOnlyResults } from '../rounds';
import type { Rule } from '../rule';

/** How many calls back a twin is looked for. */
const REACH = 16;

/** Looking at a screen again, or waiting again, is how those tools are used. */
const isMeantToRepeat = ({ name, block }: Call): boolean =>
  Boolean(block.toolset_name) || name === 'computer' || name === 'wait';

export const repeatedCall: Rule = {
  id: 'repeated-call',
  severity: 'warning',
  summary: 'The same call with the same input, twice running, suggests that the loop is stuck.',
  cause:
    'The result did not tell the model what to do differently. Make errors specific, and cap the loop’s iterations.',
  example: {
    messages: [
      QUESTION,
      assistant(call()),
      user(result()),
      assistant(call({ id: 'toolu_02' })),
      user(result({ tool_use_id: 'toolu_02' })),
    ],
  },

  round({ calls, previous }) {
    // After the user has spoken, asking again may be just what was wanted.
    const earlier = previous && holdsOnlyResults(previous) ? previous.calls : [];
    const recent = earlier.concat(calls);
    return calls.map((made, position) => {
      const end = earlier.length + position;
      const twin = recent
        .slice(Math.max(0, end - REACH), end)
        .findLast(
          ({ id, name, block }) =>
            name === made.name && id !== made.id && sameJson(block.input, made.block.input),
        );
      return (
        twin &&
        !isMeantToRepeat(made) && {
          path: blockPath(made),
          message: `This repeats the \`${made.name}\` call at ${dotted(blockPath(twin))}, with the same input.`,
        }
      );
    });
  },
};
