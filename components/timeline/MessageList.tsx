import { useVirtualizer } from '@tanstack/react-virtual';
import clsx from 'clsx';
import { memo, useCallback, useEffectEvent, useLayoutEffect, useRef } from 'react';
import type { KeyboardEvent, ReactNode } from 'react';
import { Boundary } from '@/components/ui/Boundary';
import { lazy } from '@/components/ui/lazy';
import { Empty } from '@/components/ui/Note';
import { OtherChapter } from '@/components/ui/other-chapter';
import { Sought } from '@/components/ui/sought';
import { isFiltering } from '@/lib/conversation/block-filter';
import { storyOf } from '@/lib/conversation/story';
import t from '@/lib/messages/en/timeline';
import { useNavigation } from '@/lib/store/navigation';
import { selectInChapter } from '@/lib/store/story';
import { useWorkbench } from '@/lib/store/workbench';
import { AttemptRow } from './AttemptRow';
import { COLUMN } from './BlockCard';
import { Frontier } from './Frontier';
import { MessageRow } from './MessageRow';
import { moveSelection } from './move-selection';
import { nodeOf, rowOfSelection, rowsOf, type Row } from './rows';
import { useFollowEnd } from './use-follow-end';
import { Welcome } from './Welcome';

const IterationRow = lazy(() => import('./IterationRow'));
const MatchRow = lazy(() => import('./MatchRow'));
const MissingResults = lazy(() => import('./MissingResults'));
const RewriteRow = lazy(() => import('./RewriteRow'));
const SubAgentRow = lazy(() => import('./SubAgentRow'));
const Wires = lazy(() => import('./Wires'));

const ESTIMATED_ROW_PX = { full: 180, compact: 28 };
/** The selection's bar floats over this much of the bottom. */
const COVERED_PX = 64;

/** Only the rows in view are on the page, however long the history. */
export function MessageList(): ReactNode {
  const compact = useNavigation((state) => state.compact);
  const filter = useNavigation((state) => state.filter);
  const rows = useWorkbench((state) => rowsOf(state.conversation, { compact, filter }));
  const selection = useWorkbench((state) => state.selection);
  const branch = useWorkbench((state) => state.conversation.current);
  const isAtEnd = useWorkbench(({ conversation }) => storyOf(conversation).end === conversation.current);
  const scroller = useRef<HTMLDivElement>(null);
  const rowPx = ESTIMATED_ROW_PX[compact ? 'compact' : 'full'];
  const virtualizer = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: useCallback(() => rowPx, [rowPx]),
    initialOffset: () => (selection ? rowOfSelection(rows, selection) : rows.length) * rowPx,
    overscan: 3,
    paddingStart: 4,
    scrollPaddingEnd: COVERED_PX,
    useFlushSync: false,
  });
  useFollowEnd(virtualizer);

  const reveal = useEffectEvent(() => {
    const view = scroller.current;
    if (!selection || !view) return undefined;
    const card = (): Element | null => view.querySelector('[aria-current="true"]');
    if (!card()) {
      const isStepping = selection.block === undefined;
      virtualizer.scrollToIndex(rowOfSelection(rows, selection), { align: isStepping ? 'auto' : 'center' });
    }
    const frame = requestAnimationFrame(() => bringIntoView(card(), view));
    return () => cancelAnimationFrame(frame);
  });
  useLayoutEffect(() => reveal(), [selection, filter, branch]);

  const items = virtualizer.getVirtualItems();
  return (
    <div
      ref={scroller}
      data-timeline
      tabIndex={0}
      className="min-h-0 flex-1 scroll-pt-2 scroll-pb-16 overflow-y-auto outline-none [overflow-anchor:none]"
      onKeyDown={moveByArrows}
    >
      <div className={clsx('relative pb-16', compact ? 'mx-auto max-w-5xl px-3 @lg:px-4' : COLUMN)}>
        <Boundary>{!compact && !isFiltering(filter) && <Wires />}</Boundary>
        <div style={{ height: virtualizer.getTotalSize() }}>
          <div style={{ transform: `translateY(${items[0]?.start ?? 0}px)` }}>
            {items.map(({ index, key }) => (
              <div
                key={key}
                ref={virtualizer.measureElement}
                data-index={index}
                className={clsx(rows[index]?.kind !== 'iteration' && 'pb-1.5')}
                onClickCapture={() => openChapterOf(rows[index])}
              >
                {rows[index] && (
                  <PlacedRow row={rows[index]} isLast={isAtEnd && index === rows.length - 1} rowPx={rowPx} />
                )}
              </div>
            ))}
          </div>
        </div>
        {isFiltering(filter) ? (
          rows.length === 0 && <Empty>{t.nothingPasses}</Empty>
        ) : process.env.LOOPSTEP_REPORT ? (
          isAtEnd && <MissingResults />
        ) : (
          <Boundary key={branch}>
            {isAtEnd && <Frontier />}
            <Welcome />
          </Boundary>
        )}
      </div>
    </div>
  );
}

function PlacedRow({ row, isLast, rowPx }: { row: Row; isLast: boolean; rowPx: number }): ReactNode {
  const messageId = useWorkbench(
    ({ conversation }) => conversation.tree.nodes[nodeOf(conversation, row) ?? -1]?.message,
  );
  const isSelected = useWorkbench(
    ({ selection }) => row.chapter === undefined && row.message === selection?.message,
  );
  const sought = useNavigation((state) => (isSelected ? state.sought : undefined));
  return (
    <Boundary key={messageId} loading={<div style={{ height: rowPx }} />}>
      <OtherChapter value={row.chapter}>
        <Sought value={sought}>
          <TimelineRow row={row} isLast={isLast} />
        </Sought>
      </OtherChapter>
    </Boundary>
  );
}

/** A click's own handler selects, forks or edits by the index in its row's chapter, so that is opened first. */
function openChapterOf(row: Row | undefined): void {
  if (row?.chapter === undefined || row.kind === 'rewrite' || row.kind === 'sub-agent') return;
  const { chapter, message } = row;
  selectInChapter(
    chapter,
    row.kind === 'attempt' ? { message, attempt: row.exchange } : { message, block: 0 },
  );
}

const TimelineRow = memo(({ row, isLast }: { row: Row; isLast: boolean }): ReactNode => {
  switch (row.kind) {
    case 'message':
      return <MessageRow row={row} />;
    case 'match':
      return <MatchRow row={row} />;
    case 'iteration':
      return <IterationRow row={row} />;
    case 'attempt':
      return <AttemptRow row={row} isLast={isLast} />;
    case 'sub-agent':
      return <SubAgentRow row={row} />;
    case 'rewrite':
      return <RewriteRow row={row} />;
  }
});

function moveByArrows(event: KeyboardEvent<HTMLElement>): void {
  const direction = ({ ArrowDown: 1, ArrowUp: -1 } as const)[event.key];
  const isOnRows = event.target === event.currentTarget || (event.target as Element).closest('[data-index]');
  if (!direction || !isOnRows || event.altKey || event.metaKey) return;
  event.preventDefault();
  // A card that holds the focus may be about to leave the page.
  event.currentTarget.focus();
  moveSelection(direction);
}

/** A card too tall to fit is left alone while some of it shows, so that a click in it does not move it. */
function bringIntoView(card: Element | null, view: Element): void {
  if (!card) return;
  const [inner, outer] = [card.getBoundingClientRect(), view.getBoundingClientRect()];
  const overlaps = inner.top < outer.bottom - COVERED_PX && inner.bottom > outer.top + 16;
  if (!overlaps || inner.height < outer.height / 2) card.scrollIntoView({ block: 'nearest' });
}
