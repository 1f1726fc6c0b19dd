import clsx from 'clsx';
import type { ReactNode } from 'react';
import { Boundary } from '@/components/ui/Boundary';
import t from '@/lib/messages/en/shell';
import { showView, useUi } from '@/lib/store/ui';
import { Panes } from './Panes';
import { purposeOf, viewLabel, VIEWS } from '@/components/views/list';

export function ViewSwitcher({ className }: { className: string }): ReactNode {
  const current = useUi((state) => state.view);
  return (
    <nav aria-label={t.views} className={clsx('flex h-7.5 rounded-md bg-hover p-0.5', className)}>
      {VIEWS.map(({ name }, index) => (
        <button
          key={name}
          type="button"
          title={`${purposeOf(name)} (${index + 1})`}
          aria-current={name === current && 'page'}
          className={clsx(
            'flex-1 rounded-sm border px-2.5 text-sm font-medium whitespace-nowrap',
            name === current ? 'bg-panel' : 'border-transparent text-muted hover:text-ink',
          )}
          onClick={() => showView(name)}
        >
          {viewLabel(name)}
        </button>
      ))}
    </nav>
  );
}

/** The Loop view stays laid out beneath the others, and so keeps its scroll positions and its editors. */
export function CurrentView(): ReactNode {
  const current = useUi((state) => state.view);
  const { Content } = VIEWS.find(({ name }) => name === current) ?? {};
  const isCovered = Content !== undefined;
  return (
    <div className="relative flex min-h-0 min-w-0 flex-1 flex-col max-lg:min-h-[92%]">
      <div
        inert={isCovered}
        className={clsx('flex min-h-0 flex-1 flex-col', isCovered && 'invisible isolate')}
      >
        <Panes />
      </div>
      {Content && (
        <main
          key={current}
          aria-label={viewLabel(current)}
          className="absolute inset-0 flex flex-col overflow-auto bg-canvas"
        >
          <Boundary>
            <Content />
          </Boundary>
        </main>
      )}
    </div>
  );
}
