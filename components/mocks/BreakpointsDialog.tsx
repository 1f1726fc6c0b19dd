import { Plus, Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button, IconButton } from '@/components/ui/Button';
import { Dialog } from '@/components/ui/Dialog';
import { Checkbox } from '@/components/ui/Field';
import type { Breakpoint } from '@/lib/conversation/breakpoint';
import { STOP_REASON_NAMES } from '@/lib/protocol/stop-reasons';
import { labelOf } from '@/lib/protocol/tools';
import {
  addBreakpoint,
  changeBreakpoint,
  removeBreakpoint,
  useBreakpoints,
  type NewBreakpoint,
} from '@/lib/store/breakpoints';
import { useSetup } from '@/lib/store/workbench';
import { Choice } from './Choice';
import { Conditions } from './Conditions';

const KINDS: Record<Breakpoint['kind'], { label: string; starter: NewBreakpoint }> = {
  call: { label: 'Tool call', starter: { kind: 'call' } },
  error: { label: 'Error result', starter: { kind: 'error' } },
  'stop-reason': { label: 'Stop reason', starter: { kind: 'stop-reason', reason: 'pause_turn' } },
  finding: { label: 'New finding', starter: { kind: 'finding', severity: 'warning' } },
};

const STOP_REASONS = Object.fromEntries(STOP_REASON_NAMES.map((name) => [name, name]));
const SEVERITIES = { error: 'an error', warning: 'an error or a warning', advice: 'any, advice included' };

export default function BreakpointsDialog(): ReactNode {
  const breakpoints = useBreakpoints();
  return (
    <Dialog title="Breakpoints">
      <p className="text-sm text-muted">
        Run stops at each of these. On a call or an error, the result is held so that you can edit it; Step or
        Run then sends it.
      </p>
      {breakpoints.map((breakpoint) => (
        <Row key={breakpoint.id} breakpoint={breakpoint} />
      ))}
      <div role="group" aria-label="Add a breakpoint" className="flex flex-wrap gap-1.5">
        {Object.values(KINDS).map(({ label, starter }) => (
          <Button key={label} icon={Plus} onClick={() => addBreakpoint(starter)}>
            {label}
          </Button>
        ))}
      </div>
    </Dialog>
  );
}

function Row({ breakpoint }: { breakpoint: Breakpoint }): ReactNode {
  const { tools } = useSetup();
  const { label } = KINDS[breakpoint.kind];
  return (
    <div role="group" aria-label={label} className="space-y-1.5 rounded-lg border p-2">
      <div className="grid grid-cols-[7rem_1fr_auto] items-center gap-2">
        <Checkbox
          checked={breakpoint.enabled}
          onChange={(enabled) => changeBreakpoint({ ...breakpoint, enabled })}
        >
          {label}
        </Checkbox>
        <Subject breakpoint={breakpoint} />
        <IconButton label="Remove breakpoint" icon={Trash2} onClick={() => removeBreakpoint(breakpoint)} />
      </div>
      {breakpoint.kind === 'call' && (
        <Conditions
          conditions={breakpoint.when}
          definition={tools.find(({ key }) => key === breakpoint.tool)?.definition}
          onChange={(when) => changeBreakpoint({ ...breakpoint, when })}
        />
      )}
    </div>
  );
}

function Subject({ breakpoint }: { breakpoint: Breakpoint }): ReactNode {
  const { tools } = useSetup();
  switch (breakpoint.kind) {
    case 'call': {
      const { tool = '' } = breakpoint;
      const names = Object.fromEntries(
        tools.map(({ key, definition }) => [key, labelOf(definition) || 'unnamed']),
      );
      const options = { [tool]: 'a tool that is not in this branch', '': 'any tool', ...names };
      return (
        <Choice
          label="Tool"
          value={tool}
          options={options}
          onChange={(key) => changeBreakpoint({ ...breakpoint, tool: key || undefined })}
        />
      );
    }
    case 'error':
      return <span className="text-sm text-muted">from any tool</span>;
    case 'stop-reason':
      return (
        <Choice
          label="stop_reason"
          value={breakpoint.reason}
          options={STOP_REASONS}
          onChange={(reason) => changeBreakpoint({ ...breakpoint, reason })}
        />
      );
    case 'finding':
      return (
        <Choice
          label="Severity"
          value={breakpoint.severity}
          options={SEVERITIES}
          onChange={(severity) => changeBreakpoint({ ...breakpoint, severity })}
        />
      );
  }
}
