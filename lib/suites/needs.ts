import { branchOf } from '@/lib/conversation/conversation';
import { enabledTools } from '@/lib/conversation/setup';
import { unboundedPartIn, type BudgetTerms } from '@/lib/experiments/budget';
import { labelOf } from '@/lib/protocol/tools';
import { cannotRewind, resultSourceKindOf } from '@/lib/tools/kinds';
import { inSlices } from '@/lib/util/next-task';
import { objectionToSuite, placesOf } from './run';
import type { Suite } from './suite';

/** What someone should know before a suite runs. */
export interface Needs {
  /** If each case ran once under each variant. */
  readonly mostRequests: number;
  /** Tools that a module or an MCP server answers. */
  readonly realTools: readonly string[];
  readonly isUnbounded: boolean;
  /** Why it cannot run. */
  readonly objection?: string;
}

/** `terms` are given where it is to go to the API. A large suite is looked through in slices, so that the page stays alive. */
export async function needsOf(whole: Suite, terms?: BudgetTerms, signal?: AbortSignal): Promise<Needs> {
  const realTools = new Set<string>();
  let objection = whole.cases.length === 0 ? 'Add a case first.' : undefined;
  let [mostRequests, isUnbounded] = [0, false];
  function lookAt(first: number): void {
    const slice: Suite = {
      ...whole,
      runs: 1,
      cases: whole.cases.slice(first, first + 1),
      trialOf: (cell) => whole.trialOf({ ...cell, case: first + cell.case }),
    };
    for (const cell of placesOf(slice)) {
      const { start, maxRequests } = slice.trialOf(cell);
      mostRequests += maxRequests;
      if (terms) isUnbounded ||= unboundedPartIn(start) !== undefined;
      for (const tool of enabledTools(branchOf(start).setup).filter(cannotRewind)) {
        const name = labelOf(tool.definition);
        if (resultSourceKindOf(tool) !== 'chromium') realTools.add(name);
        else
          objection ??= `\`${name}\` cannot rewind, so each run would act on the page that the others left behind. Mock it or switch it off.`;
      }
    }
    if (terms) objection ??= objectionToSuite(slice, terms);
  }
  function* lookAtEach(): Generator<void> {
    for (const index of whole.cases.keys()) yield lookAt(index);
  }
  await inSlices(lookAtEach(), () => !signal?.aborted);
  return { mostRequests, realTools: [...realTools], isUnbounded, objection };
}
