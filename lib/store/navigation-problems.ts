import { problemBeside, problemsIn } from '@/lib/contract/problems';
import { storyHistoryOf } from '@/lib/conversation/story-history';
import t from '@/lib/messages/en/search';
import { useFindings } from './findings';
import { clearFilter } from './navigation';
import { notify } from './notices';
import { selectInStory, selectionInStory } from './story';
import { showPane } from './ui';
import { useWorkbench } from './workbench';

/** Selects the next or the previous problem, going round at either end. */
export function goToProblem(direction: 1 | -1): void {
  const { conversation } = useWorkbench.getState();
  const problems = problemsIn(
    conversation.tree,
    storyHistoryOf(conversation),
    useFindings.getState().report?.findings,
  );
  const next = problemBeside(problems, selectionInStory(useWorkbench.getState()), direction);
  if (!next) return notify(t.noProblem);
  clearFilter();
  selectInStory(next);
  showPane('loop');
}
