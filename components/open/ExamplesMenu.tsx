import type { ReactNode } from 'react';
import { lazy } from '@/components/ui/lazy';
import { Popover } from '@/components/ui/Popover';

const ExampleItems = lazy(() => import('./ExampleItems'));

/** `Menu` would bring its items into the first load. */
export function ExamplesMenu(): ReactNode {
  return (
    <Popover opens="menu" label="More examples" panelClassName="w-88">
      <ExampleItems />
    </Popover>
  );
}
