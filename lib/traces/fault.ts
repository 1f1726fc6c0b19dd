import { checkBranch } from '@/lib/contract/conversation';
import { BRANCHES_SEARCHED, placeOfRefusal, type ErrorPlace } from '@/lib/contract/error-place';
import { isFault } from '@/lib/contract/rebuilt';
import type { Finding } from '@/lib/contract/rule';
import type { Problem } from '@/lib/contract/problems';
import type { BranchId, Conversation } from '@/lib/conversation/conversation';
import { historyTo } from '@/lib/conversation/history';
import { runOf, type RunRequest } from '@/lib/conversation/run';
import { pathTo, rowAt } from '@/lib/conversation/tree';
import { isFailedResult } from '@/lib/protocol/blocks';
import { failureOf, nameOfFailure } from '@/lib/protocol/failure';
import { keyOfCause } from './summary';
import type { Filter } from './table';

/** A finding, or else a failed request or a block. */
export type Fault = ErrorPlace | { readonly branch: BranchId; readonly problem: Problem };

/** Where a row opens: on what the table is filtered by, or else on the gravest thing that went wrong. */
export function faultOf(conversation: Conversation, { cause, tool }: Filter = {}): Fault | undefined {
  const { tree, branches, current } = conversation;
  const { requests } = runOf(conversation);
  const failed = requests.filter(({ exchange }) => failureOf(exchange));
  const likeliest = [current, ...failed.map(({ branch }) => branch), ...branches.keys()];
  const searched = [...new Set(likeliest)]
    .filter((id) => !rowAt(branches, id).deleted)
    .slice(0, BRANCHES_SEARCHED);
  const search = (find: (branch: BranchId) => Fault | undefined): Fault | undefined =>
    searched.reduce<Fault | undefined>((found, branch) => found ?? find(branch), undefined);

  const finding = (test: (finding: Finding) => boolean): Fault | undefined =>
    search((branch) => {
      const found = checkBranch({ ...conversation, current: branch }).findings.find(test);
      return found && { branch, path: found.path, finding: found };
    });
  const attempt = (request: RunRequest | undefined): Fault | undefined =>
    request && {
      branch: request.branch,
      problem: { message: pathTo(tree, request.exchange.parent).length - 1, attempt: request.id },
    };
  const block = (side: 'calls' | 'results', name?: string): Fault | undefined =>
    search((branch) => {
      for (const { index: message, calls, results } of historyTo(tree, rowAt(branches, branch).head).pairing
        .entries) {
        const found =
          side === 'calls'
            ? calls.find((call) => call.name === name)
            : results.find((result) => isFailedResult(result.block) && (!name || result.call?.name === name));
        if (found) return { branch, problem: { message, block: found.index } };
      }
      return undefined;
    });
  const isCause = ({ exchange: { failure } }: RunRequest): boolean =>
    failure !== undefined && keyOfCause({ kind: 'failure', name: nameOfFailure(failure) }) === cause;

  const asked = cause
    ? (attempt(failed.findLast(isCause)) ?? finding(({ rule }) => cause.endsWith(` ${rule}`)))
    : tool
      ? (block('results', tool) ?? block('calls', tool))
      : undefined;
  return (
    asked ?? placeOfRefusal(conversation) ?? finding(isFault) ?? attempt(failed.at(-1)) ?? block('results')
  );
}
