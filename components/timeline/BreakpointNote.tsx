import type { ReactNode } from 'react';
import { LANES } from './BlockCard';
import { Button } from '@/components/ui/Button';
import { Note, Sentence } from '@/components/ui/Note';
import type { Breakpoint } from '@/lib/conversation/breakpoint';
import type { Setup } from '@/lib/conversation/setup';
import { labelOf } from '@/lib/protocol/tools';
import { run } from '@/lib/store/controls';
import { openDialog } from '@/lib/store/ui';
import { useBranch } from '@/lib/store/workbench';
import { describeConditions } from '@/lib/tools/conditions';

function causeOf(breakpoint: Breakpoint, { tools }: Setup): string {
  switch (breakpoint.kind) {
    case 'call': {
      const tool = tools.find(({ key }) => key === breakpoint.tool);
      const where = breakpoint.when?.length ? `, and ${describeConditions(breakpoint.when)}` : '';
      return `${tool ? `\`${labelOf(tool.definition)}\`` : 'A tool'} was called${where}.`;
    }
    case 'error':
      return 'A tool gave an error result.';
    case 'stop-reason':
      return `The \`stop_reason\` is \`${breakpoint.reason}\`.`;
    case 'finding':
      return 'The last step brought a new finding. It is listed under Problems.';
  }
}

export default function BreakpointNote({ breakpoint }: { breakpoint: Breakpoint }): ReactNode {
  const { setup, answers = {} } = useBranch();
  const isHolding = Object.values(answers).some(({ ready }) => !ready);
  return (
    <Note tone="danger" title="Stopped at a breakpoint" className={LANES.app}>
      <p role="status">
        <Sentence>{causeOf(breakpoint, setup)}</Sentence>
        {isHolding && ' You can edit the result before Step or Run sends it.'}
      </p>
      <div className="flex gap-1.5 pt-1">
        <Button small onClick={() => void run()}>
          Run on
        </Button>
        <Button small variant="quiet" onClick={() => openDialog('breakpoints')}>
          Edit breakpoints
        </Button>
      </div>
    </Note>
  );
}
