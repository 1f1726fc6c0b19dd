import { lazy, type ComponentType, type ReactNode } from 'react';
import { Group, Panel, Separator, useDefaultLayout } from 'react-resizable-panels';
import { Timeline } from '@/components/timeline/Timeline';
import { Boundary } from '@/components/ui/Boundary';
import { useMediaQuery } from '@/components/ui/use-media-query';
import { showPane, useUi, type Pane } from '@/lib/store/ui';

const PANES: Record<Pane, { label: string; View: ComponentType }> = {
  setup: { label: 'Set-up', View: lazy(() => import('@/components/setup/SetupPane')) },
  loop: { label: 'Loop', View: Timeline },
  inspector: { label: 'Inspector', View: lazy(() => import('@/components/inspector/Inspector')) },
  problems: { label: 'Problems', View: lazy(() => import('@/components/problems/Problems')) },
};

const SEPARATOR =
  'bg-line outline-none focus-visible:bg-accent data-[separator=active]:bg-accent data-[separator=hover]:bg-accent';

export function Panes(): ReactNode {
  return useMediaQuery('(min-width: 64rem)') ? <SideBySide /> : <OneAtATime />;
}

function PaneView({ pane }: { pane: Pane }): ReactNode {
  const { View } = PANES[pane];
  return (
    <Boundary>
      <View />
    </Boundary>
  );
}

function SideBySide(): ReactNode {
  const folded = useUi((state) => state.folded);
  const shown = (panes: Pane[]): Pane[] => panes.filter((pane) => !folded[pane]);
  const columns = useDefaultLayout({
    id: 'columns',
    panelIds: shown(['setup', 'loop', 'inspector']),
    onlySaveAfterUserInteractions: true,
  });
  return (
    <main className="min-h-0 flex-1">
      <Group {...columns}>
        {!folded.setup && (
          <>
            <Panel id="setup" defaultSize="25%" minSize={300}>
              <PaneView pane="setup" />
            </Panel>
            <Separator aria-label="Resize the set-up" className={`w-px ${SEPARATOR}`} />
          </>
        )}
        <Panel id="loop" minSize={380}>
          <Group orientation="vertical">
            <Panel id="timeline" minSize={160}>
              <PaneView pane="loop" />
            </Panel>
            {!folded.problems && (
              <>
                <Separator aria-label="Resize the problems" className={`h-px ${SEPARATOR}`} />
                <Panel id="problems" defaultSize="34%" minSize={100}>
                  <PaneView pane="problems" />
                </Panel>
              </>
            )}
          </Group>
        </Panel>
        {!folded.inspector && (
          <>
            <Separator aria-label="Resize the inspector" className={`w-px ${SEPARATOR}`} />
            <Panel id="inspector" defaultSize="25%" minSize={280}>
              <PaneView pane="inspector" />
            </Panel>
          </>
        )}
      </Group>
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
      <nav aria-label="Panes" className="sticky bottom-0 flex shrink-0 border-t bg-panel">
        {(Object.keys(PANES) as Pane[]).map((pane) => (
          <button
            key={pane}
            type="button"
            aria-pressed={pane === current}
            className="-mt-px h-10 flex-1 border-t-2 border-transparent font-medium text-muted aria-pressed:border-ink aria-pressed:text-ink"
            onClick={() => showPane(pane)}
          >
            {PANES[pane].label}
          </button>
        ))}
      </nav>
    </>
  );
}
