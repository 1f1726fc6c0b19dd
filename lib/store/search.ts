import { useEffect, useState } from 'react';
import type { BlockFilter } from '@/lib/conversation/block-filter';
import { patternOf, search, type Hit } from '@/lib/conversation/search';
import { beginSlice, nextTask } from '@/lib/util/next-task';
import { goToBranch, showEverything, useNavigation } from './navigation';
import { showPane, showTool, useUi } from './ui';
import { currentConversation, useWorkbench } from './workbench';

export interface Found {
  readonly hits: readonly Hit[];
  readonly done: boolean;
}

const NOTHING: Found = { hits: [], done: true };

/** Searches a slice at a time, and again when the tree or a note changes. Going to a hit leaves the list as it is. */
export function useSearch(query: string, filter: BlockFilter): Found {
  const tree = useWorkbench((state) => state.conversation.tree);
  const notes = useWorkbench((state) => state.conversation.notes);
  const [found, setFound] = useState({ ...NOTHING, query, filter });
  useEffect(() => {
    if (!query) return undefined;
    const steps = search(currentConversation(), query, filter);
    const hits: Hit[] = [];
    let isWanted = true;
    const searchSlice = (): void => {
      if (!isWanted) return;
      const hasTime = beginSlice();
      let step = steps.next();
      for (; !step.done; step = steps.next()) {
        hits.push(...step.value);
        if (!hasTime()) break;
      }
      setFound({ hits: [...hits], done: step.done === true, query, filter });
      if (!step.done) void nextTask().then(searchSlice);
    };
    void nextTask().then(searchSlice);
    return () => void (isWanted = false);
  }, [query, filter, tree, notes]);
  if (!query) return NOTHING;
  return found.query === query && found.filter === filter ? found : { hits: found.hits, done: false };
}

export function goToHit({ branch, place, label }: Hit): void {
  if (label === 'note') showEverything();
  useNavigation.setState(({ query }) => ({ sought: patternOf(query) }));
  if (place.message !== undefined) return goToBranch(branch, place);
  goToBranch(branch);
  if (place.tool) return showTool(place.tool);
  useUi.setState({ setupTab: 'request' });
  showPane('setup');
}
