import clsx from 'clsx';
import type { ReactNode } from 'react';
import type { ToolEntry } from '@/lib/conversation/setup';
import t from '@/lib/messages/en/setup';
import { labelOf } from '@/lib/protocol/tools';
import { isOnTool } from '@/lib/conversation/breakpoint';
import { setToolBreakpoint, useBreakpoints } from '@/lib/store/breakpoints';

/** Sets or clears the breakpoint on a tool's calls. */
export function BreakpointDot({ tool }: { tool: ToolEntry }): ReactNode {
  const isSet = useBreakpoints().some((breakpoint) => breakpoint.enabled && isOnTool(breakpoint, tool.key));
  const label = t.breakOn({ tool: labelOf(tool.definition) });
  return (
    <button
      type="button"
      aria-label={label}
      title={label}
      aria-pressed={isSet}
      className="group/dot grid size-6 shrink-0 place-items-center rounded-md"
      onClick={() => setToolBreakpoint(tool.key, !isSet)}
    >
      <span
        className={clsx(
          'size-2.5 rounded-full',
          isSet
            ? 'bg-danger'
            : 'border border-muted/50 group-hover/dot:border-danger group-hover/dot:bg-danger/30',
        )}
      />
    </button>
  );
}
