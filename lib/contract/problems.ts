import type { StoryHistory } from '@/lib/conversation/story-history';
import type { ExchangeId, Tree } from '@/lib/conversation/tree';
import { isFailedResult } from '@/lib/protocol/blocks';
import type { Finding } from './rule';

/** A place in a story that is worth a look: a block, or a request that ended with this message and failed. */
export interface Problem {
  readonly message: number;
  readonly block?: number;
  readonly attempt?: ExchangeId;
}

/** A failed request comes after the blocks of its last message. */
function inOrder(a: Problem, b: Problem): number {
  return a.message - b.message || (a.attempt ?? -1) - (b.attempt ?? -1) || (a.block ?? 0) - (b.block ?? 0);
}

/** Failed results, failed requests and the checker's errors and warnings, in the timeline's order and each once. */
export function problemsIn(
  tree: Tree,
  { events, pairing, indexOf }: StoryHistory,
  findings: readonly Finding[] = [],
): Problem[] {
  const places: Problem[] = [];
  for (const { kind, after, exchange = -1 } of events) {
    if (kind === 'attempt' && tree.exchanges[exchange]?.failure?.type !== 'stopped')
      places.push({ message: after, attempt: exchange });
  }
  for (const { index: message, results } of pairing.entries) {
    for (const { block, index } of results) if (isFailedResult(block)) places.push({ message, block: index });
  }
  for (const { severity, path } of findings) {
    const [field, message, part, block] = path;
    if (severity === 'advice' || field !== 'messages' || typeof message !== 'number') continue;
    places.push({
      message: indexOf(message),
      block: part === 'content' && typeof block === 'number' ? block : 0,
    });
  }
  return places.sort(inOrder).filter((place, index) => {
    const before = places[index - 1];
    return !before || inOrder(before, place) !== 0;
  });
}

export function indexOfProblem(problems: readonly Problem[], place: Problem | undefined): number {
  return place ? problems.findIndex((problem) => inOrder(problem, place) === 0) : -1;
}

/** The problem after or before a place, going round at either end. */
export function problemBeside(
  problems: readonly Problem[],
  place: Problem | undefined,
  direction: 1 | -1,
): Problem | undefined {
  const ahead = direction > 0 ? problems : problems.toReversed();
  return ahead.find((problem) => place && inOrder(problem, place) * direction > 0) ?? ahead[0];
}
