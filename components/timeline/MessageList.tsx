import { useVirtualizer } from '@tanstack/react-virtual';
import { memo, useCallback, useEffect, useEffectEvent, useMemo, useRef, type ReactNode } from 'react';
import { Boundary } from '@/components/ui/Boundary';
import { useHistory, useWorkbench } from '@/lib/store/workbench';
import { AttemptRow } from './AttemptRow';
import { Frontier } from './Frontier';
import { MessageRow } from './MessageRow';
import { rowOfSelection, rowsOf, type Row } from './rows';
import { useFollowEnd } from './use-follow-end';
import { Welcome } from './Welcome';

const ESTIMATED_ROW_PX = 180;

/** Only the rows in view are on the page, however long the history. */
export function MessageList(): ReactNode {
  const tree = useWorkbench((state) => state.conversation.tree);
  const selection = useWorkbench((state) => state.selection);
  const history = useHistory();
  const rows = useMemo(() => rowsOf(tree, history), [tree, history]);
  const scroller = useRef<HTMLDivElement>(null);
  const virtualizer = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: useCallback(() => ESTIMATED_ROW_PX, []),
    overscan: 3,
    paddingStart: 4,
    scrollPaddingEnd: 64,
    useFlushSync: false,
  });
  useFollowEnd(scroller);

  const reveal = useEffectEvent(() => {
    const index = selection ? rowOfSelection(rows, selection) : -1;
    if (!selection || index < 0) return undefined;
    const card = (): Element | null | undefined => scroller.current?.querySelector('[aria-current="true"]');
    if (!card())
      virtualizer.scrollToIndex(index, { align: selection.block === undefined ? 'auto' : 'start' });
    const frame = requestAnimationFrame(() => {
      const selected = card();
      if (selected && scroller.current && !overlap(selected, scroller.current))
        selected.scrollIntoView({ block: 'nearest' });
    });
    return () => cancelAnimationFrame(frame);
  });
  useEffect(() => reveal(), [selection]);

  const items = virtualizer.getVirtualItems();
  return (
    <div
      ref={scroller}
      data-timeline
      tabIndex={0}
      className="min-h-0 flex-1 scroll-pb-16 overflow-y-auto outline-none [overflow-anchor:none]"
    >
      <div className="mx-auto max-w-5xl px-3 pb-16 @lg:px-4">
        <div style={{ height: virtualizer.getTotalSize() }}>
          <div style={{ transform: `translateY(${items[0]?.start ?? 0}px)` }}>
            {items.map(({ index, key }) => (
              <div key={key} ref={virtualizer.measureElement} data-index={index} className="pb-1.5">
                {rows[index] && <TimelineRow row={rows[index]} isLast={index === rows.length - 1} />}
              </div>
            ))}
          </div>
        </div>
        <Boundary>
          <Frontier />
          <Welcome />
        </Boundary>
      </div>
    </div>
  );
}

const TimelineRow = memo(({ row, isLast }: { row: Row; isLast: boolean }): ReactNode => (
  <Boundary>
    {row.kind === 'message' ? <MessageRow row={row} /> : <AttemptRow row={row} isLast={isLast} />}
  </Boundary>
));

function overlap(first: Element, second: Element): boolean {
  const [a, b] = [first.getBoundingClientRect(), second.getBoundingClientRect()];
  return a.top < b.bottom - 64 && a.bottom > b.top + 16;
}
