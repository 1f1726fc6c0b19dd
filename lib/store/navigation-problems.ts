import { dotted } from '@/lib/contract/path';
import type { Finding } from '@/lib/contract/rule';
import { failedAttempts } from '@/lib/conversation/attempts';
import { historyOf, type History } from '@/lib/conversation/history';
import type { Tree } from '@/lib/conversation/tree';
import { isFailedResult } from '@/lib/protocol/blocks';
import { useFindings } from './findings';
import { selectionAt } from './location';
import { clearFilter } from './navigation';
import { notify } from './notices';
import { showPane } from './ui';
import { select, useWorkbench, type Selection } from './workbench';

/** A failed request comes after the blocks of its last message. */
function inOrder(a: Selection, b: Selection): number {
  return a.message - b.message || (a.attempt ?? -1) - (b.attempt ?? -1) || (a.block ?? 0) - (b.block ?? 0);
}

/** Failed results, failed requests and the checker's errors and warnings, in the timeline's order and each once. */
export function problemsIn(
  tree: Tree,
  { path, pairing }: History,
  findings: readonly Finding[] = [],
): Selection[] {
  const places: Selection[] = [];
  for (const { message, exchange } of failedAttempts(tree, path)) {
    if (tree.exchanges[exchange]?.failure?.type !== 'stopped') places.push({ message, attempt: exchange });
  }
  for (const { index: message, results } of pairing.entries) {
    for (const { block, index } of results) if (isFailedResult(block)) places.push({ message, block: index });
  }
  for (const finding of findings) {
    const place = finding.severity !== 'advice' && selectionAt(dotted(finding.path));
    if (place) places.push({ ...place, block: place.block ?? 0 });
  }
  return places.sort(inOrder).filter((place, index) => {
    const before = places[index - 1];
    return !before || inOrder(before, place) !== 0;
  });
}

export function indexOfProblem(problems: readonly Selection[], selection: Selection | undefined): number {
  return selection ? problems.findIndex((problem) => inOrder(problem, selection) === 0) : -1;
}

/** Selects the next or the previous problem, going round at either end. */
export function goToProblem(direction: 1 | -1): void {
  const { conversation, selection } = useWorkbench.getState();
  const problems = problemsIn(
    conversation.tree,
    historyOf(conversation),
    useFindings.getState().report?.findings,
  );
  if (direction < 0) problems.reverse();
  const next =
    problems.find((problem) => selection && inOrder(problem, selection) * direction > 0) ?? problems[0];
  if (!next) return notify('No message in this branch has a problem.');
  clearFilter();
  select(next);
  showPane('loop');
}
