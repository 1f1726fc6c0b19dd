import { ChevronDown, ChevronUp, Rows4, Search, Table2 } from 'lucide-react';
import { useDeferredValue, useMemo, type ReactNode } from 'react';
import { NoteStepper } from '@/components/notes/NoteStepper';
import { Button, IconButton } from '@/components/ui/Button';
import { formatCount } from '@/components/ui/format';
import { indexOfProblem, problemsIn } from '@/lib/contract/problems';
import { contextSizes } from '@/lib/conversation/overview';
import { storyHistoryOf } from '@/lib/conversation/story-history';
import t from '@/lib/messages/en/shell';
import { useFindings } from '@/lib/store/findings';
import { closeSearch, openSearch, toggleCompact, useNavigation } from '@/lib/store/navigation';
import { goToProblem } from '@/lib/store/navigation-problems';
import { selectionInStory } from '@/lib/store/story';
import { openDialog } from '@/lib/store/ui';
import { useWorkbench, type Selection } from '@/lib/store/workbench';
import { Overview } from './Overview';
import { SearchBar } from './SearchBar';

const PRESSED = 'aria-pressed:bg-selected aria-pressed:text-accent';

/** The tools for getting around a history that is too long to take in at a glance. */
export default function Navigator(): ReactNode {
  const compact = useNavigation((state) => state.compact);
  const isSearching = useNavigation((state) => state.searchRequests > 0);
  const tree = useWorkbench((state) => state.conversation.tree);
  const history = useWorkbench((state) => storyHistoryOf(state.conversation));
  const findings = useFindings((state) => state.report?.findings);
  const latest = useMemo(() => ({ tree, history }), [tree, history]);
  // Going over a long history must not hold back its first paint, or that of a step.
  const [shown, found] = [useDeferredValue<typeof latest | null>(latest, null), useDeferredValue(findings)];
  const sizes = useMemo(() => (shown ? contextSizes(shown.tree, shown.history) : []), [shown]);
  const problems = useMemo(() => (shown ? problemsIn(shown.tree, shown.history, found) : []), [shown, found]);
  return (
    <div className="border-b bg-panel">
      <div className="flex h-9 items-center gap-0.5 ps-3 pe-2 @lg:ps-4">
        <Overview sizes={sizes} problems={problems} />
        {problems.length > 0 && <ProblemStepper problems={problems} />}
        <NoteStepper />
        <IconButton
          label={t.search}
          icon={Search}
          aria-pressed={isSearching}
          className={PRESSED}
          onClick={() => (isSearching ? closeSearch() : openSearch())}
        />
        <Button
          small
          variant="quiet"
          icon={Rows4}
          aria-label={t.compactView}
          title={t.compactHint}
          aria-pressed={compact}
          className={PRESSED}
          onClick={toggleCompact}
        >
          {t.compact}
        </Button>
        <Button
          small
          variant="quiet"
          icon={Table2}
          aria-label={t.toolTable}
          title={t.toolTable}
          onClick={() => openDialog('tools')}
        >
          <span className="@max-xl:hidden">{t.byTool}</span>
        </Button>
      </div>
      {isSearching && <SearchBar />}
    </div>
  );
}

function ProblemStepper({ problems }: { problems: readonly Selection[] }): ReactNode {
  const index = useWorkbench((state) => indexOfProblem(problems, selectionInStory(state)));
  return (
    <div className="me-1 flex items-center border-e pe-1">
      <p role="status" className="pe-1 text-xs font-medium whitespace-nowrap text-danger tabular-nums">
        {index >= 0 && t.positionOf({ count: index + 1 })}
        {formatCount(problems.length)}
        <span className="@max-lg:sr-only"> {t.flagged}</span>
      </p>
      <IconButton label={t.previousProblem} icon={ChevronUp} onClick={() => goToProblem(-1)} />
      <IconButton label={t.nextProblem} icon={ChevronDown} onClick={() => goToProblem(1)} />
    </div>
  );
}
