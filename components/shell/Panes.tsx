import type { ComponentType, CSSProperties, ReactNode } from 'react';
import { Timeline } from '@/components/timeline/Timeline';
import { Boundary } from '@/components/ui/Boundary';
import { lazy } from '@/components/ui/lazy';
import { useMediaQuery } from '@/components/ui/use-media-query';
import t from '@/lib/messages/en/shell';
import { showPane, useUi, type Pane } from '@/lib/store/ui';
import { leastWidth, SidePane } from './SidePane';

const PANES: Record<Pane, ComponentType> = {
  setup: process.env.LOOPSTEP_REPORT
    ? lazy(() => import('@/components/setup/ReadOnlySetup'))
    : lazy(() => import('@/components/setup/SetupPane')),
  loop: Timeline,
  inspector: lazy(() => import('@/components/inspector/Inspector')),
  problems: lazy(() => import('@/components/problems/Problems')),
};

const LEAST_WIDTH = { setup: 300, loop: 380, inspector: 280 };
const LEAST_HEIGHT = { loop: 160, problems: 100 };

export function Panes(): ReactNode {
  return useMediaQuery('(min-width: 64rem)') ? <SideBySide /> : <OneAtATime />;
}

function PaneView({ pane }: { pane: Pane }): ReactNode {
  const View = PANES[pane];
  return (
    <Boundary>
      <View />
    </Boundary>
  );
}

function SideBySide(): ReactNode {
  const folded = useUi((state) => state.folded);
  const columns = (['setup', 'loop', 'inspector'] as const).filter((pane) => !folded[pane]);
  const separatorsPx = columns.length - 1;
  const leastTotal = columns.reduce((sum, pane) => sum + LEAST_WIDTH[pane], separatorsPx);
  return (
    <main
      className="flex min-h-0 flex-1 overflow-hidden"
      style={{ '--least-width': leastTotal } as CSSProperties}
    >
      {!folded.setup && (
        <SidePane
          pane="setup"
          label={t.resizeSetup}
          edge="left"
          defaultShare={25}
          leastPx={LEAST_WIDTH.setup}
          neighbourLeastPx={LEAST_WIDTH.loop}
        >
          <PaneView pane="setup" />
        </SidePane>
      )}
      <div className="flex flex-1 flex-col" style={{ minWidth: leastWidth(LEAST_WIDTH.loop) }}>
        <div className="flex-1 overflow-auto" style={{ minHeight: LEAST_HEIGHT.loop }}>
          <PaneView pane="loop" />
        </div>
        {!folded.problems && (
          <SidePane
            pane="problems"
            label={t.resizeProblems}
            edge="bottom"
            defaultShare={34}
            leastPx={LEAST_HEIGHT.problems}
            neighbourLeastPx={LEAST_HEIGHT.loop}
          >
            <PaneView pane="problems" />
          </SidePane>
        )}
      </div>
      {!folded.inspector && (
        <SidePane
          pane="inspector"
          label={t.resizeInspector}
          edge="right"
          defaultShare={25}
          leastPx={LEAST_WIDTH.inspector}
          neighbourLeastPx={LEAST_WIDTH.loop}
        >
          <PaneView pane="inspector" />
        </SidePane>
      )}
    </main>
  );
}

function OneAtATime(): ReactNode {
  const current = useUi((state) => state.pane);
  return (
    <>
      <main className="min-h-0 flex-1">
        <PaneView key={current} pane={current} />
      </main>
      <nav aria-label={t.panes} className="sticky bottom-0 flex shrink-0 border-t bg-panel">
        {(Object.keys(PANES) as Pane[]).map((pane) => (
          <button
            key={pane}
            type="button"
            aria-pressed={pane === current}
            className="-mt-px h-10 flex-1 border-t-2 border-transparent font-medium text-muted aria-pressed:border-ink aria-pressed:text-ink"
            onClick={() => showPane(pane)}
          >
            {t[`pane:${pane}`]}
          </button>
        ))}
      </nav>
    </>
  );
}
