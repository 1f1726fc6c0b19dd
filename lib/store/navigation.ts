import { create } from 'zustand';
import {
  blocksPassing,
  isFiltering,
  passesAttempts,
  type BlockFilter,
} from '@/lib/conversation/block-filter';
import type { BranchId } from '@/lib/conversation/conversation';
import { historyOf } from '@/lib/conversation/history';
import { changeBranch } from './activity';
import { showPane } from './ui';
import { currentConversation, select, useWorkbench, type Selection } from './workbench';

/** How the timeline is being looked at. */
interface NavigationState {
  /** One row an iteration. */
  readonly compact: boolean;
  /** Zero while the search bar is closed. Each request for it counts, so that it takes the focus again. */
  readonly searchRequests: number;
  readonly query: string;
  readonly filter: BlockFilter;
  /** The query as it was when a match was last gone to. */
  readonly sought?: RegExp;
}

const NOT_SEARCHING = { searchRequests: 0, query: '', filter: {}, sought: undefined };

export const useNavigation = create<NavigationState>(() => ({ compact: false, ...NOT_SEARCHING }));

export function tieSearchToConversation(): () => void {
  return useWorkbench.subscribe(({ conversation, activity, selection }, before) => {
    if (conversation.id !== before.conversation.id) closeSearch();
    // A filter would hide what the step brings, and whatever the loop then asks of the user.
    else if (activity && !before.activity) clearFilter();
    else if (selection && selection !== before.selection && isFilteredOut(selection)) clearFilter();
  });
}

/** A compact row stands for several blocks, and is there if any of them passes. */
function isFilteredOut({ message, block, attempt }: Selection): boolean {
  const { filter, compact } = useNavigation.getState();
  if (!isFiltering(filter) || compact) return false;
  if (attempt !== undefined) return !passesAttempts(filter);
  const entry = historyOf(currentConversation()).pairing.entries[message];
  return entry !== undefined && block !== undefined && !blocksPassing(filter, entry).includes(block);
}

/** The compact view folds the blocks away, so what leads to one leaves it. */
function unfoldFor(selection: Selection | undefined): void {
  if (selection?.block !== undefined) useNavigation.setState({ compact: false });
}

/** Selects what a link or a finding leads to, and makes sure that it shows. */
export function reveal(selection: Selection | undefined): void {
  unfoldFor(selection);
  select(selection);
}

export function toggleCompact(): void {
  useNavigation.setState(({ compact }) => ({ compact: !compact }));
  showPane('loop');
}

export function openSearch(change: Partial<Pick<NavigationState, 'query' | 'filter'>> = {}): void {
  useNavigation.setState(({ searchRequests }) => ({ searchRequests: searchRequests + 1, ...change }));
  showPane('loop');
}

export function clearFilter(): void {
  if (isFiltering(useNavigation.getState().filter)) useNavigation.setState({ filter: {} });
}

/** Shows the timeline with nothing folded or filtered away. */
export function showEverything(): void {
  useNavigation.setState({ compact: false });
  clearFilter();
  showPane('loop');
}

export function closeSearch(): void {
  useNavigation.setState(NOT_SEARCHING);
}

/** Shows a place in any branch, by default its end. */
export function goToBranch(branch: BranchId, selection?: Selection): void {
  // First, so that the browser's Back finds the view that was left on the branch that it showed.
  showPane('loop');
  unfoldFor(selection);
  if (branch === currentConversation().current) select(selection);
  else changeBranch((conversation) => ({ ...conversation, current: branch }), selection);
}
