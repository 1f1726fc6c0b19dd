import { defaultRangeExtractor, useVirtualizer } from '@tanstack/react-virtual';
import { useEffect, useMemo, useRef, useState, type KeyboardEvent, type ReactNode } from 'react';
import { TOOL_KINDS, toolKindLabel, whoRuns } from '@/components/ui/tool-kinds';
import type { ToolEntry } from '@/lib/conversation/setup';
import t from '@/lib/messages/en/setup';
import { kindOf, labelOf, type ToolKind } from '@/lib/protocol/tools';
import { showTool } from '@/lib/store/ui';
import { useSetup } from '@/lib/store/workbench';
import { ToolRow } from './ToolRow';

const ROW_HEIGHT = 28;
const FILTER_FROM = 12;

/** A group's heading, or a tool. */
type Row = ToolKind | ToolEntry;

const isTool = (row: Row): row is ToolEntry => typeof row !== 'string';

function rowsOf(tools: readonly ToolEntry[], filter: string): Row[] {
  const matching = tools.filter(({ definition }) => labelOf(definition).toLowerCase().includes(filter));
  return (Object.keys(TOOL_KINDS) as ToolKind[]).flatMap((kind) => {
    const group = matching.filter(({ definition }) => kindOf(definition) === kind);
    return group.length > 0 ? [kind, ...group] : [];
  });
}

/** Tab stops at one row, and the arrow keys move between rows. */
export function ToolList({ shown }: { shown: ToolEntry }): ReactNode {
  const { tools } = useSetup();
  const [filter, setFilter] = useState('');
  const rows = useMemo(() => rowsOf(tools, filter.trim().toLowerCase()), [tools, filter]);
  const active = rows.includes(shown) ? rows.indexOf(shown) : rows.findIndex(isTool);
  const scroller = useRef<HTMLDivElement>(null);
  const list = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    rangeExtractor: (range) => [...new Set([...defaultRangeExtractor(range), active])].sort((a, b) => a - b),
  });
  useEffect(() => list.scrollToIndex(active), [list, active]);

  const onKeyDown = (event: KeyboardEvent): void => {
    const listed = rows.filter(isTool);
    const at = listed.findIndex((tool) => tool === rows[active]);
    const next =
      listed[{ ArrowDown: at + 1, ArrowUp: at - 1, Home: 0, End: listed.length - 1 }[event.key] ?? -1];
    if (!next) return;
    event.preventDefault();
    showTool(next.key);
    requestAnimationFrame(() => scroller.current?.querySelector<HTMLElement>('[aria-current=true]')?.focus());
  };

  return (
    <>
      {(tools.length >= FILTER_FROM || filter) && (
        <div className="px-3 pt-2">
          <input
            type="search"
            aria-label={t.filter}
            placeholder={t.filterAmong({ count: tools.length })}
            className="field"
            value={filter}
            onChange={(event) => setFilter(event.target.value)}
          />
        </div>
      )}
      {rows.length === 0 && <p className="p-3 text-sm text-muted">{t.noneNamed}</p>}
      <div ref={scroller} className="max-h-[34%] shrink-0 overflow-y-auto">
        <div
          role="group"
          aria-label={t.tools}
          className="relative"
          style={{ height: list.getTotalSize() }}
          onKeyDown={onKeyDown}
        >
          {list.getVirtualItems().map(({ index, start }) => {
            const row = rows[index];
            return (
              row && (
                <div
                  key={isTool(row) ? row.key : row}
                  className="absolute inset-x-0"
                  style={{ top: start, height: ROW_HEIGHT }}
                >
                  {isTool(row) ? (
                    <ToolRow tool={row} isShown={row === shown} isTabStop={index === active} />
                  ) : (
                    <h2 className="truncate px-3 pt-2 text-xs font-medium text-muted">
                      {toolKindLabel(row)} · {whoRuns(row)}
                    </h2>
                  )}
                </div>
              )
            );
          })}
        </div>
      </div>
    </>
  );
}
