import { problemBeside, problemsIn } from '@/lib/contract/problems';
import { historyOf } from '@/lib/conversation/history';
import { useFindings } from './findings';
import { clearFilter } from './navigation';
import { notify } from './notices';
import { showPane } from './ui';
import { select, useWorkbench } from './workbench';

/** Selects the next or the previous problem, going round at either end. */
export function goToProblem(direction: 1 | -1): void {
  const { conversation, selection } = useWorkbench.getState();
  const problems = problemsIn(
    conversation.tree,
    historyOf(conversation),
    useFindings.getState().report?.findings,
  );
  const next = problemBeside(problems, selection, direction);
  if (!next) return notify('No message in this branch has a problem.');
  clearFilter();
  select(next);
  showPane('loop');
}
