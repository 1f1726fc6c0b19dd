import type { ReactNode } from 'react';
import { Button } from '@/components/ui/Button';
import { stop } from '@/lib/store/activity';
import { back, run, step } from '@/lib/store/controls';
import { positionOf, useWorkbench } from '@/lib/store/workbench';

export function LoopControls(): ReactNode {
  const isBusy = useWorkbench((state) => state.activity !== undefined);
  const canGoBack = useWorkbench((state) => positionOf(state) > 1);
  return (
    <div role="group" aria-label="Loop controls" className="flex gap-1.5">
      <Button shortcut="B" disabled={!canGoBack} onClick={back}>
        Back
      </Button>
      {/* Not `disabled`, which would take the focus away in the middle of a step. */}
      <Button
        variant="primary"
        shortcut="Mod+Enter"
        aria-disabled={isBusy}
        className="aria-disabled:opacity-60"
        onClick={() => void step()}
      >
        Step
      </Button>
      <Button
        shortcut={isBusy ? 'Escape' : 'Mod+Shift+Enter'}
        className="w-13 lg:w-26"
        onClick={() => (isBusy ? stop() : void run())}
      >
        {isBusy ? 'Stop' : 'Run'}
      </Button>
    </div>
  );
}
