import { storyHistoryOf } from '@/lib/conversation/story-history';
import { blocksOf } from '@/lib/protocol/blocks';
import { useNavigation } from '@/lib/store/navigation';
import { selectInChapter, selectInStory } from '@/lib/store/story';
import { showPane } from '@/lib/store/ui';
import { currentConversation, select, useWorkbench, type Selection } from '@/lib/store/workbench';
import { groupBlocks, rowOfSelection, rowsOf, type Row } from './rows';

const shownRows = (): readonly Row[] => rowsOf(currentConversation(), useNavigation.getState());

/** What can be selected in a row, from top to bottom. */
function stopsIn(row: Row | undefined): Selection[] {
  if (!row) return [];
  const { message } = row;
  switch (row.kind) {
    case 'message': {
      const blocks = blocksOf(storyHistoryOf(currentConversation()).messages[row.inStory ?? message]).slice(
        row.from,
        row.to,
      );
      if (blocks.length === 0) return [{ message, block: 0 }];
      return groupBlocks(blocks, row.from).map(({ index }) => ({ message, block: index }));
    }
    case 'match':
      return [{ message, block: row.block }];
    case 'iteration':
      return [{ message, block: 0 }];
    case 'attempt':
      return [{ message, attempt: row.exchange }];
    default:
      return [];
  }
}

/** Selects the first stop at or beyond a row. False where there is none. */
function selectFrom(rows: readonly Row[], start: number, direction: 1 | -1): boolean {
  for (let index = start; rows[index]; index += direction) {
    const stop = stopsIn(rows[index]).at(direction > 0 ? 0 : -1);
    if (!stop) continue;
    selectInChapter(rows[index]?.chapter, stop);
    return true;
  }
  return false;
}

/** To the next or previous card that is shown. Past the last one, the timeline follows the end again. */
export function moveSelection(direction: 1 | -1): void {
  const { selection } = useWorkbench.getState();
  const rows = shownRows();
  if (!selection) {
    if (direction < 0) selectFrom(rows, rows.length - 1, -1);
    return;
  }
  const index = rowOfSelection(rows, selection);
  const stops = stopsIn(rows[index]);
  const isBeyond = ({ message, block = 0 }: Selection): boolean =>
    (message - selection.message || block - (selection.block ?? 0)) * direction > 0;
  const within =
    rows[index]?.kind === 'iteration' ? undefined : (direction > 0 ? stops : stops.reverse()).find(isBeyond);
  if (within) select(within);
  else if (!selectFrom(rows, index + direction, direction) && direction > 0) selectInStory(undefined);
}

export function goToStart(): void {
  selectFrom(shownRows(), 0, 1);
  showPane('loop');
}

export function goToEnd(): void {
  // The selection may be at the end already, with the timeline scrolled away from it.
  selectFrom(shownRows(), shownRows().length - 1, -1);
  selectInStory(undefined);
  showPane('loop');
}
