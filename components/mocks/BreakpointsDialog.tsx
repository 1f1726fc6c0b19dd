import { Plus, Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button, IconButton } from '@/components/ui/Button';
import { Dialog } from '@/components/ui/Dialog';
import { Checkbox } from '@/components/ui/Field';
import type { Breakpoint } from '@/lib/conversation/breakpoint';
import t from '@/lib/messages/en/mocks';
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

const STARTERS: readonly NewBreakpoint[] = [
  { kind: 'call' },
  { kind: 'error' },
  { kind: 'stop-reason', reason: 'pause_turn' },
  { kind: 'finding', severity: 'warning' },
];

const STOP_REASONS = Object.fromEntries(STOP_REASON_NAMES.map((name) => [name, name]));

export default function BreakpointsDialog(): ReactNode {
  const breakpoints = useBreakpoints();
  return (
    <Dialog title={t.breakpoints}>
      <p className="text-sm text-muted">{t.breakpointsHint}</p>
      {breakpoints.map((breakpoint) => (
        <Row key={breakpoint.id} breakpoint={breakpoint} />
      ))}
      <div role="group" aria-label={t.addBreakpoint} className="flex flex-wrap gap-1.5">
        {STARTERS.map((starter) => (
          <Button key={starter.kind} icon={Plus} onClick={() => addBreakpoint(starter)}>
            {t[`break:${starter.kind}`]}
          </Button>
        ))}
      </div>
    </Dialog>
  );
}

function Row({ breakpoint }: { breakpoint: Breakpoint }): ReactNode {
  const { tools } = useSetup();
  const label = t[`break:${breakpoint.kind}`];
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
        <IconButton
          label={t.removeBreakpoint}
          once
          icon={Trash2}
          onClick={() => removeBreakpoint(breakpoint)}
        />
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
        tools.map(({ key, definition }) => [key, labelOf(definition) || t.unnamed]),
      );
      const options = { [tool]: t.absentTool, '': t.anyTool, ...names };
      return (
        <Choice
          label={t.tool}
          value={tool}
          options={options}
          onChange={(key) => changeBreakpoint({ ...breakpoint, tool: key || undefined })}
        />
      );
    }
    case 'error':
      return <span className="text-sm text-muted">{t.fromAnyTool}</span>;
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
          label={t.severity}
          value={breakpoint.severity}
          options={{ error: t.onError, warning: t.onWarning, advice: t.onAdvice }}
          onChange={(severity) => changeBreakpoint({ ...breakpoint, severity })}
        />
      );
  }
}
