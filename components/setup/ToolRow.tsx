import clsx from 'clsx';
import { memo, useEffect, useRef, type ReactNode } from 'react';
import { BreakpointDot } from '@/components/mocks/BreakpointDot';
import { SeverityIcon } from '@/components/problems/SeverityIcon';
import { TOOL_KINDS } from '@/components/ui/tool-kinds';
import { DistinctName } from '@/components/ui/ToolName';
import { branchOf } from '@/lib/conversation/conversation';
import type { ToolEntry } from '@/lib/conversation/setup';
import t from '@/lib/messages/en/setup';
import { asObject, textOrJson } from '@/lib/protocol/json';
import { kindOf, labelOf } from '@/lib/protocol/tools';
import { useToolFindings } from '@/lib/store/findings';
import { useTokenCost } from '@/lib/store/token-counts';
import { updateTool } from '@/lib/store/tools';
import { showTool } from '@/lib/store/ui';
import { useWorkbench } from '@/lib/store/workbench';
import { describeResultSource } from '@/lib/tools/kinds';

interface ToolRowProps {
  readonly tool: ToolEntry;
  readonly isShown: boolean;
  readonly isTabStop: boolean;
}

const GRAVEST_FIRST = ['error', 'warning', 'advice'] as const;

function summaryOf(tool: ToolEntry): string {
  if (!tool.enabled) return 'off';
  if (kindOf(tool.definition) !== 'server') return describeResultSource(tool);
  const { max_uses } = asObject(tool.definition);
  return max_uses == null ? '' : `max_uses ${textOrJson(max_uses)}`;
}

export const ToolRow = memo(function ToolRow({ tool, isShown, isTabStop }: ToolRowProps): ReactNode {
  const name = labelOf(tool.definition) || t.unnamed;
  const tools = useWorkbench(({ conversation }) => branchOf(conversation).setup.tools);
  const kind = kindOf(tool.definition);
  const { tokens, counted } = useTokenCost(tool.definition);
  const findings = useToolFindings(tool.key);
  const gravest = GRAVEST_FIRST.find((severity) => findings.some((finding) => finding.severity === severity));
  const row = useRef<HTMLDivElement>(null);
  useEffect(() => {
    for (const control of row.current?.querySelectorAll<HTMLElement>('input, button') ?? [])
      control.tabIndex = isTabStop ? 0 : -1;
  });

  return (
    <div
      ref={row}
      className={clsx(
        'flex h-full items-center px-1.5',
        isShown ? 'bg-selected' : 'hover:bg-hover',
        TOOL_KINDS[kind].colour,
      )}
    >
      <label
        className="grid size-6 shrink-0 place-items-center"
        title={tool.enabled ? t.switchOff : t.switchOn}
      >
        <input
          type="checkbox"
          aria-label={t.offer({ name })}
          className="size-3 accent-(--kind)"
          checked={tool.enabled}
          onChange={(event) => updateTool(tool.key, { enabled: event.target.checked })}
        />
      </label>
      <button
        type="button"
        aria-current={isShown}
        className="flex h-full min-w-0 flex-1 items-center gap-2 px-1 text-start text-xs whitespace-nowrap text-muted"
        onClick={() => showTool(tool.key)}
      >
        <span className={clsx('min-w-0 font-mono text-sm', tool.enabled ? 'text-ink' : 'line-through')}>
          <DistinctName name={name} others={tools.map(({ definition }) => labelOf(definition))} />
        </span>
        {gravest && <SeverityIcon severity={gravest} />}
        <span className="ms-auto shrink-[999] truncate">{summaryOf(tool)}</span>
        <span
          className="min-w-12 shrink-0 text-end tabular-nums"
          title={counted ? t.countedTitle : t.estimatedTitle}
        >
          {counted ? '' : '~'}
          {t.tokensShort({ count: tokens })}
        </span>
      </button>
      <BreakpointDot tool={tool} />
    </div>
  );
});
