// From recorded turns to the simulator's script, and whether it played them.
import type { Move, PlannedCall } from '@/lib/conversation/simulation';
import { blocksOf, isFailedResult, textOf } from '@/lib/protocol/blocks';
import { asObject, asString, type Json } from '@/lib/protocol/json';
import type { Call, PairedMessage, Pairing } from '@/lib/protocol/pairing';
import { SIMULATED } from '@/lib/protocol/simulated';
import { resultText } from '@/lib/simulator/situation';

/** The model goes on within one turn after each result of a server tool. */
export function movesOf({ message, calls, results }: PairedMessage, pairing: Pairing): Move[] {
  const blocks = blocksOf(message);
  const isResult = (at: number): boolean => results.some(({ index }) => index === at);
  const starts = [...blocks.keys()].filter((at) => at === 0 || (isResult(at - 1) && !isResult(at)));
  const moves = starts.map((from, nth): Move => {
    const to = starts[nth + 1] ?? blocks.length;
    const planned = calls
      .filter(({ index }) => index >= from && index < to)
      .map((call) => plannedCall(call, pairing));
    const say = blocks
      .slice(from, to)
      .map((block) => textOf([block]))
      .join('');
    return { say: say || undefined, calls: planned.length > 0 ? planned : undefined };
  });
  const isPaused =
    calls.length > 0 &&
    calls.every(({ side }) => side === 'server') &&
    calls.at(-1)?.index === blocks.length - 1;
  return moves
    .filter((move) => move.say ?? move.calls)
    .map((move, nth, { length }) => (isPaused && nth === length - 1 ? { ...move, pause: true } : move));
}

function plannedCall(call: Call, pairing: Pairing): PlannedCall {
  const result = pairing.resultsOf(call).at(-1)?.block;
  const found = call.side === 'server' ? resultText({ result }) : '';
  return {
    name: call.name,
    toolset: asString(call.block.toolset_name) || undefined,
    input: asObject(call.block.input),
    returns:
      found && call.name === 'web_search'
        ? found.replaceAll(` (${SIMULATED})`, '').split('\n')
        : found || undefined,
    fails: isFailedResult(result) || undefined,
  };
}

/** What a message says and does, apart from its ids, its thinking, its spacing and the order of its results. */
export const gistOf = ({ message, calls, results }: PairedMessage): Json => [
  textOf(blocksOf(message)).replace(/\s/g, ''),
  calls.map(({ name, block }) => [name, block.input ?? null]),
  results.map(({ block }) => `${isFailedResult(block)} ${textOf(block.content)}`).sort(),
];
