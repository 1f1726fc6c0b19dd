import clsx from 'clsx';
import type { ReactNode } from 'react';
import { lazy } from '@/components/ui/lazy';
import { Popover } from '@/components/ui/Popover';
import t from '@/lib/messages/en/shell';
import { modelSourceLabel, useModel } from '@/lib/store/model';

export const ModelPanel = lazy(() => import('./ModelPanel'));

export function ModelMenu(): ReactNode {
  const choice = useModel((state) => state.choice);
  const label = (
    <>
      <span
        aria-hidden
        className={clsx('me-1.5 inline-block size-2 rounded-full', choice === 'api' ? 'bg-ok' : 'bg-warn')}
      />
      {modelSourceLabel(choice)}
    </>
  );
  return (
    <Popover
      id="model-source"
      label={label}
      aria-label={t.modelSource({ source: modelSourceLabel(choice) })}
      align="end"
      className="max-w-full min-w-0 shrink!"
      panelClassName="w-88"
    >
      <ModelPanel />
    </Popover>
  );
}
