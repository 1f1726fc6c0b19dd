import type { ReactNode } from 'react';
import { LANES } from './BlockCard';
import { Button } from '@/components/ui/Button';
import { Note, Sentence } from '@/components/ui/Note';
import type { Breakpoint } from '@/lib/conversation/breakpoint';
import type { Setup } from '@/lib/conversation/setup';
import t from '@/lib/messages/en/mocks';
import { labelOf } from '@/lib/protocol/tools';
import { run } from '@/lib/store/controls';
import { openDialog } from '@/lib/store/ui';
import { useBranch } from '@/lib/store/workbench';
import { describeConditions } from '@/lib/tools/conditions';

function causeOf(breakpoint: Breakpoint, { tools }: Setup): string {
  switch (breakpoint.kind) {
    case 'call': {
      const tool = tools.find(({ key }) => key === breakpoint.tool);
      const where = breakpoint.when?.length
        ? t.andConditions({ conditions: describeConditions(breakpoint.when) })
        : '';
      return t.wasCalled({ tool: tool ? `\`${labelOf(tool.definition)}\`` : t.aTool, where });
    }
    case 'error':
      return t.gaveError;
    case 'stop-reason':
      return t.stopReasonIs({ reason: breakpoint.reason });
    case 'finding':
      return t.newFinding;
  }
}

export default function BreakpointNote({ breakpoint }: { breakpoint: Breakpoint }): ReactNode {
  const { setup, answers = {} } = useBranch();
  const isHolding = Object.values(answers).some(({ ready }) => !ready);
  return (
    <Note tone="danger" title={t.stopped} className={LANES.app}>
      <p role="status">
        <Sentence>{causeOf(breakpoint, setup)}</Sentence>
        {isHolding && t.canEdit}
      </p>
      <div className="flex gap-1.5 pt-1">
        <Button small onClick={() => void run()}>
          {t.runOn}
        </Button>
        <Button small variant="quiet" onClick={() => openDialog('breakpoints')}>
          {t.editBreakpoints}
        </Button>
      </div>
    </Note>
  );
}
