import { serverResultType } from '@/lib/protocol/blocks';
import type { Call, Result } from '@/lib/protocol/pairing';
import type { CheckedRequest } from './request';
import { strayResultOf } from './results';
import { isBefore, type Round } from './rounds';

// A call without a result, beside a result without a call, is one fault: their ids have come apart.

export interface Mismatch {
  readonly call: Call;
  readonly result: Result;
}

/** The field in which a result has its call's id, such as `id` or `tool_call_id`. */
export const fieldNaming = ({ call, result: { block } }: Mismatch): string | undefined =>
  Object.keys(block).find((key) => key !== 'content' && block[key] === call.id);

/** Where as many client results as calls are left over, they pair by such a field, or else in order. */
export function clientMismatches(round: Round, { pairing }: CheckedRequest): Mismatch[] {
  const calls = round.unanswered.filter((call) => !strayResultOf(call, pairing));
  const results = round.results.filter(({ id }) => pairing.callsWithId(id).length === 0);
  if (calls.length !== results.length) return [];
  const pairs = results.map((result, index) => ({
    call: (!result.id && calls.find((call) => fieldNaming({ call, result }))) || (calls[index] as Call),
    result,
  }));
  return new Set(pairs.map(({ call }) => call)).size === calls.length ? pairs : [];
}

/** Each server result that has no call, with the first call of its kind that has no result. */
export function serverMismatches(round: Round, { pairing }: CheckedRequest): Mismatch[] {
  const calls = new Set(
    [...round.stranded, ...round.pending].filter((call) => !strayResultOf(call, pairing)),
  );
  return round.turn
    .flatMap(({ results }) => results)
    .filter(({ id }) => pairing.callsWithId(id).length === 0)
    .flatMap((result) => {
      const call = [...calls].find(
        (open) => isBefore(open, result) && serverResultType(open.block) === result.block.type,
      );
      return call && calls.delete(call) ? [{ call, result }] : [];
    });
}
