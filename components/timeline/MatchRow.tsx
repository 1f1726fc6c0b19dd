import type { ReactNode } from 'react';
import { useChapter } from './chapter';
import { HistoryBlock } from './HistoryBlock';
import type { RowOf } from './rows';
import { formatCount } from '@/components/ui/format';
import { historyOf } from '@/lib/conversation/history';
import { blocksOf } from '@/lib/protocol/blocks';
import { pathOf } from '@/lib/store/location';

/** A block shown without its neighbours, so it says where it is from. */
export default function MatchRow({ row }: { row: RowOf<'match'> }): ReactNode {
  const { conversation, selection } = useChapter();
  const entry = historyOf(conversation).pairing.entries[row.message];
  if (!entry) return null;
  const group = { index: row.block, blocks: blocksOf(entry.message).slice(row.block, row.block + 1) };
  return (
    <>
      <p className="py-0.5 text-xs text-muted">
        {row.iteration > 0 && `Iteration ${formatCount(row.iteration)} · `}
        <code>{pathOf(row)}</code>
      </p>
      <HistoryBlock {...{ conversation, selection, entry, group }} />
    </>
  );
}
