import { use, useMemo } from 'react';
import { OtherChapter } from '@/components/ui/other-chapter';
import { useWorkbench, type WorkbenchState } from '@/lib/store/workbench';

/** The conversation, on the branch that a row belongs to, and the selection if it is on that branch. */
export function useChapter(): Pick<WorkbenchState, 'conversation' | 'selection'> {
  const current = use(OtherChapter);
  const conversation = useWorkbench((state) => state.conversation);
  const selection = useWorkbench((state) => state.selection);
  return useMemo(
    () =>
      current === undefined ? { conversation, selection } : { conversation: { ...conversation, current } },
    [conversation, selection, current],
  );
}
