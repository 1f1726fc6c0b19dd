import type { ReactNode } from 'react';
import { useChapter } from './chapter';
import { HistoryBlock } from './HistoryBlock';
import type { RowOf } from './rows';
import { historyOf } from '@/lib/conversation/history';
import t from '@/lib/messages/en/timeline';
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
        {row.iteration > 0 && `${t.iteration({ count: row.iteration })} · `}
        <code>{pathOf(row)}</code>
      </p>
      <HistoryBlock {...{ conversation, selection, entry, group }} />
    </>
  );
}
