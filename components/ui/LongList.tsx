import { use, useState, type ReactNode } from 'react';
import t from '@/lib/messages/en/shell';
import { InMenu } from './in-menu';

interface LongListProps<Item> {
  readonly items: readonly Item[];
  readonly limit?: number;
  readonly children: (item: Item, index: number) => ReactNode;
}

/** Shows the first items, and more on request. Each item needs its own `key`. */
export function LongList<Item>({ items, limit = 50, children }: LongListProps<Item>): ReactNode {
  const [count, setCount] = useState(limit);
  const inMenu = use(InMenu);
  return (
    <>
      {items.slice(0, count).map(children)}
      {items.length > count && (
        <button
          type="button"
          className="link block font-sans text-xs"
          {...(inMenu && { role: 'menuitem', 'data-item': true })}
          onClick={({ currentTarget }) => {
            // The new items come next after this one, and the button may go.
            if (inMenu) (currentTarget.previousElementSibling as HTMLElement).focus();
            setCount(count + limit * 4);
          }}
        >
          {t.moreItems({ count: items.length - count })}
        </button>
      )}
    </>
  );
}
