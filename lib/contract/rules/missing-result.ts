import t from '@/lib/messages/en/findings';
import { call, exchange } from '../examples';
import { clientMismatches } from '../mismatches';
import { blockPath } from '../path';
import { listed } from '../phrases';
import {
  hasForeignMessage,
  isResultMalformed,
  strayResultOf,
  supplyResults,
  unansweredError,
} from '../results';
import { holdsOnlyResults } from '../rounds';
import type { Rule } from '../rule';

export const missingResult: Rule = {
  id: 'missing-result',
  severity: 'error',
  get summary() {
    return t.missingSummary;
  },
  get cause() {
    return t.missingCause;
  },
  wording: [
    'ids were found without tool_result blocks',
    'must have a corresponding tool_result block',
    'did not find tool_result block',
    'expected toolResult blocks',
  ],
  example: exchange([call()], ['Never mind.']),

  round(round) {
    if (round.unanswered.length === 0 || hasForeignMessage(round)) return undefined;
    return (request) => {
      // Of calls that share an id, a result is tied to the last.
      const calls = [...new Map(round.unanswered.map((made) => [made.id, made])).values()].filter(
        (made) => made.id && !strayResultOf(made, request.pairing) && !isResultMalformed(made, round),
      );
      const [first] = calls;
      if (!first || clientMismatches(round, request).length > 0) return undefined;
      // A transcript writes each result as it comes, so it may stop between two of them.
      const isMidway = request.as === 'record' && request.lacksSetup && holdsOnlyResults(round);
      const ending = round === request.rounds.at(-1) && (round.followUp.length === 0 || isMidway);
      const subject = `${listed(calls.map(({ id }) => id))} (${listed([...new Set(calls.map(({ name }) => name))])})`;
      return {
        path: blockPath(first),
        message: ending ? t.endsWaiting({ subject, count: calls.length }) : t.noResult({ subject }),
        apiError: unansweredError(round, calls),
        ending,
        fix: (_, recorded) => supplyResults(round, calls, recorded),
      };
    };
  },
};
