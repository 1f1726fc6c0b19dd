import type { ReactNode } from 'react';
import { Boundary } from '@/components/ui/Boundary';
import { lazy } from '@/components/ui/lazy';
import { Menu } from '@/components/ui/Menu';

const ExampleItems = lazy(() => import('./ExampleItems'));

export function ExamplesMenu(): ReactNode {
  return (
    <Menu label="More examples" panelClassName="w-88">
      <Boundary>
        <ExampleItems />
      </Boundary>
    </Menu>
  );
}
