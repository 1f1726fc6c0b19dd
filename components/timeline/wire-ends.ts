import { isFailedResult } from '@/lib/protocol/blocks';
import type { Call, Pairing } from '@/lib/protocol/pairing';

/** What a card tells `Wires` about itself, as data attributes. Either card of a pair may be off the page. */
export interface WireEnd {
  /** `awaited` is the place where a result will go. */
  readonly 'data-wire': 'call' | 'result' | 'awaited';
  readonly 'data-call': string;
  /** The call's place among those that were made at once, from 0, and how many they are. */
  readonly 'data-order': number;
  readonly 'data-of': number;
  /** The result comes after other turns, whose own lines it must pass. */
  readonly 'data-late': true | undefined;
  readonly 'data-answered': true | undefined;
  readonly 'data-failed': true | undefined;
}

const clientCalls = new WeakMap<object, readonly Call[]>();

export function wireEnd(pairing: Pairing, call: Call, end: WireEnd['data-wire']): WireEnd {
  const turn = pairing.turnAt(call.owner.index);
  const last = turn.at(-1) ?? call.owner;
  const together =
    clientCalls.get(last) ?? turn.flatMap(({ calls }) => calls.filter(({ side }) => side === 'client'));
  clientCalls.set(last, together);
  const isClient = call.side === 'client';
  const result = pairing.resultsOf(call).at(-1);
  const isLate = result && result.owner.turnStart > last.index + 1;
  return {
    'data-wire': end,
    'data-call': call.id,
    'data-order': isClient ? together.indexOf(call) : 0,
    'data-of': isClient ? together.length : 1,
    'data-late': isLate || result?.block.status === 'running' || undefined,
    'data-answered': result && true,
    'data-failed': isFailedResult(result?.block) || undefined,
  };
}
