import type { ReactNode } from 'react';
import { Button } from '@/components/ui/Button';
import { keyLabel } from '@/components/ui/keys';
import t from '@/lib/messages/en/shell';
import { stop } from '@/lib/store/activity';
import { run, step } from '@/lib/store/controls';
import { back, positionInStory } from '@/lib/store/story';
import { useWorkbench } from '@/lib/store/workbench';

export function LoopControls(): ReactNode {
  const isBusy = useWorkbench((state) => state.activity !== undefined);
  const canGoBack = useWorkbench((state) => positionInStory(state) > 1);
  const runKey = isBusy ? 'Escape' : 'Mod+Shift+Enter';
  return (
    <div role="group" aria-label={t.loopControls} className="flex gap-1.5 max-2xl:[&_kbd]:hidden">
      <Button
        shortcut="B"
        title={t.withShortcut({ action: t.back, keys: 'B' })}
        disabled={!canGoBack}
        onClick={back}
      >
        {t.back}
      </Button>
      {/* Not `disabled`, which would take the focus away in the middle of a step. */}
      <Button
        variant="primary"
        shortcut="Mod+Enter"
        title={t.withShortcut({ action: t.step, keys: keyLabel('Mod+Enter') })}
        aria-disabled={isBusy}
        className="aria-disabled:opacity-60"
        onClick={() => void step()}
      >
        {t.step}
      </Button>
      <Button
        shortcut={runKey}
        title={t.withShortcut({ action: isBusy ? t.stop : t.run, keys: keyLabel(runKey) })}
        className="w-13 2xl:w-26"
        once
        onClick={() => (isBusy ? stop() : void run())}
      >
        {isBusy ? t.stop : t.run}
      </Button>
    </div>
  );
}
