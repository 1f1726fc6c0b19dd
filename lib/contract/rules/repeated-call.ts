import t from '@/lib/messages/en/findings';
import { sameJson } from '@/lib/protocol/json';
import type { Call } from '@/lib/protocol/pairing';
import { assistant, call, QUESTION, result, user } from '../examples';
import { blockPath, dotted } from '../path';
import { holdsOnlyResults } from '../rounds';
import type { Rule } from '../rule';

/** Among how many of a turn's calls a twin is looked for. */
const REACH = 32;

/** Looking at a screen again, or waiting again, is how those tools are used. */
const isMeantToRepeat = ({ name, block }: Call): boolean =>
  Boolean(block.toolset_name) || name === 'computer' || name === 'wait';

export const repeatedCall: Rule = {
  id: 'repeated-call',
  severity: 'warning',
  get summary() {
    return t.repeatedSummary;
  },
  get cause() {
    return t.repeatedCause;
  },
  example: {
    messages: [
      QUESTION,
      assistant(call()),
      user(result()),
      assistant(call({ id: 'toolu_02' })),
      user(result({ tool_use_id: 'toolu_02' })),
    ],
  },

  call(made, { calls, previous }) {
    if (made.side !== 'client' || isMeantToRepeat(made)) return undefined;
    // After the user has spoken, asking again may be just what was wanted.
    const twin =
      twinAmong(calls, made) ?? (previous && holdsOnlyResults(previous) && twinAmong(previous.calls, made));
    return (
      twin && {
        path: blockPath(made),
        message: t.repeatsCall({ name: made.name, path: dotted(blockPath(twin)) }),
      }
    );
  },
};

function twinAmong(calls: readonly Call[], made: Call): Call | undefined {
  for (const other of calls.length > REACH ? calls.slice(0, REACH) : calls) {
    if (other === made) break;
    if (other.name === made.name && other.id !== made.id && sameJson(other.block.input, made.block.input))
      return other;
  }
  return undefined;
}
