import { useVirtualizer } from '@tanstack/react-virtual';
import clsx from 'clsx';
import { useEffect, useRef, type ReactNode } from 'react';

interface VirtualListProps<Item> {
  readonly label: string;
  readonly items: readonly Item[];
  readonly rowPx: number;
  /** The index of the item to keep in view. */
  readonly active: number;
  /** Gives the list its greatest height. */
  readonly className: string;
  readonly children: (item: Item, index: number) => ReactNode;
}

/** Rows of one height, of which only those in view are on the page. */
export function VirtualList<Item>(props: VirtualListProps<Item>): ReactNode {
  const { label, items, rowPx, active, className, children } = props;
  const scroller = useRef<HTMLDivElement>(null);
  const virtualizer = useVirtualizer({
    count: items.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => rowPx,
    overscan: 6,
    useFlushSync: false,
  });
  useEffect(() => {
    // A list in a menu has no size until the menu is on screen.
    const frame = requestAnimationFrame(() => virtualizer.scrollToIndex(Math.max(active, 0)));
    return () => cancelAnimationFrame(frame);
  }, [virtualizer, active]);
  return (
    <div ref={scroller} className={clsx('overflow-y-auto', className)}>
      <ul aria-label={label} className="relative" style={{ height: virtualizer.getTotalSize() }}>
        {virtualizer.getVirtualItems().map(({ index, start }) => (
          <li
            key={index}
            aria-posinset={index + 1}
            aria-setsize={items.length}
            className="absolute inset-x-0 flex items-center"
            style={{ top: start, height: rowPx }}
          >
            {children(items[index] as Item, index)}
          </li>
        ))}
      </ul>
    </div>
  );
}
