import { useVirtualizer } from '@tanstack/react-virtual';
import clsx from 'clsx';
import { memo, useId, useMemo, useRef, type KeyboardEvent, type ReactNode } from 'react';
import { formatCount, plural } from '@/components/ui/format';
import { selectCell, useSuites, type Selected } from '@/lib/store/suite/sheets';
import type { Figures, Tally } from '@/lib/suites/figures';
import { figuresOfTable, type CellRuns, type Table } from '@/lib/suites/table';
import type { Suite } from '@/lib/suites/suite';
import { percent, RunMark } from './parts';

const ROW_PX = 36;
const HEADER_PX = 96;
const MOST_MARKS = 10;
const PAGE_ROWS = 15;

interface GridProps {
  readonly suite: Suite;
  readonly table: Table;
  /** The indices of the cases to show. */
  readonly rows: readonly number[];
  readonly isSimulated: boolean;
  readonly onOpen: (selected: Selected) => void;
}

/** Cases against variants. Only the rows in view are on the page. */
export function Grid({ suite, table, rows, isSimulated, onOpen }: GridProps): ReactNode {
  const id = useId();
  const selected = useSuites((state) => state.selected);
  const figures = useMemo(() => figuresOfTable(table), [table]);
  const scroller = useRef<HTMLDivElement>(null);
  const virtualizer = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_PX,
    overscan: 8,
    paddingStart: HEADER_PX,
    scrollPaddingStart: HEADER_PX,
    useFlushSync: false,
  });
  const items = virtualizer.getVirtualItems();
  const { length: columns } = suite.variants;

  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key === 'Enter' && selected && !event.ctrlKey && !event.metaKey) return onOpen(selected);
    const down = {
      ArrowDown: 1,
      ArrowUp: -1,
      PageDown: PAGE_ROWS,
      PageUp: -PAGE_ROWS,
      End: Infinity,
      Home: -Infinity,
    }[event.key];
    const right = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
    if (!(down ?? right) || rows.length === 0 || event.altKey) return;
    event.preventDefault();
    const within = (value: number, count: number): number => Math.min(Math.max(value, 0), count - 1);
    const row = within(rows.indexOf(selected?.case ?? -1) + (down ?? 0), rows.length);
    selectCell({ case: rows[row] ?? 0, variant: within((selected?.variant ?? 0) + (right ?? 0), columns) });
    virtualizer.scrollToIndex(row);
  };

  const template = { gridTemplateColumns: `minmax(11rem,1.3fr) repeat(${columns}, minmax(13rem,1fr))` };
  return (
    <div
      ref={scroller}
      role="grid"
      tabIndex={0}
      aria-label="Cases and variants"
      aria-rowcount={rows.length + 1}
      aria-activedescendant={items.some(({ index }) => rows[index] === selected?.case) ? id : undefined}
      className="min-h-0 flex-1 overflow-auto -outline-offset-2"
      onKeyDown={onKeyDown}
    >
      <div
        role="rowgroup"
        className="relative"
        style={{ height: virtualizer.getTotalSize(), minWidth: `${11 + 13 * columns}rem` }}
      >
        <div
          role="row"
          aria-rowindex={1}
          className="sticky top-0 z-1 grid border-b bg-panel"
          style={{ ...template, height: HEADER_PX }}
        >
          <div role="columnheader" className="self-end px-3 pb-2 text-xs text-muted">
            Case
          </div>
          {suite.variants.map(({ name }, index) => (
            <VariantHeading
              key={name}
              name={name}
              figures={figures[index]}
              isBaseline={index === 0 && columns > 1}
              isSimulated={isSimulated}
            />
          ))}
        </div>
        {items.map(({ index, start }) => {
          const row = rows[index] ?? 0;
          const name = suite.cases[row]?.name;
          return (
            <div
              key={row}
              role="row"
              aria-rowindex={index + 2}
              className="absolute inset-x-0 grid border-b text-sm"
              style={{ ...template, top: start, height: ROW_PX }}
            >
              <div
                role="rowheader"
                title={name}
                className="cursor-pointer content-center truncate px-3"
                onClick={() => selectCell({ case: row, variant: 0 })}
              >
                {name}
              </div>
              {table.map((column, variant) => (
                <GridCell
                  key={variant}
                  id={selected?.case === row && selected.variant === variant ? id : undefined}
                  row={row}
                  variant={variant}
                  runs={column[row]}
                  baseline={variant > 0 ? table[0]?.[row]?.tally : undefined}
                  planned={suite.runs}
                  onOpen={onOpen}
                />
              ))}
            </div>
          );
        })}
      </div>
    </div>
  );
}

const VERDICT_COLOURS = { better: 'text-ok', worse: 'text-danger', unclear: 'text-muted' };

const points = (share: number): string => String(percent(share)).replace('-', '−');

interface VariantHeadingProps {
  readonly name: string;
  readonly figures: Figures | undefined;
  readonly isBaseline: boolean;
  readonly isSimulated: boolean;
}

function VariantHeading({ name, figures, isBaseline, isSimulated }: VariantHeadingProps): ReactNode {
  const { rate, interval, againstBaseline: against, runs } = figures ?? {};
  return (
    <div role="columnheader" className="min-w-0 px-3 pt-2.5 text-xs text-muted tabular-nums *:truncate">
      <p title={name} className="text-sm font-semibold text-ink">
        {name}
      </p>
      <p title="The mean over cases, and its 95% interval">
        <span className="pe-1 text-2xl font-bold text-ink">
          {rate === undefined ? '–' : `${percent(rate)}%`}
        </span>{' '}
        {interval?.map(points).join(' to ')}
        {rate !== undefined && isSimulated && <span className="text-warn"> · simulated</span>}
        {Boolean(runs?.error) && <span className="text-warn"> · {plural(runs?.error ?? 0, 'error')}</span>}
      </p>
      {isBaseline && <p>the baseline</p>}
      {against && (
        <p
          title="The difference from the baseline, case by case, and its 95% interval"
          className={clsx('font-medium', VERDICT_COLOURS[against.verdict])}
        >
          {against.difference >= 0 && '+'}
          {points(against.difference)} points ({against.interval.map(points).join(' to ')}): {against.verdict}
        </p>
      )}
    </div>
  );
}

interface GridCellProps {
  /** Present on the selected cell. */
  readonly id: string | undefined;
  readonly row: number;
  readonly variant: number;
  readonly runs: CellRuns | undefined;
  readonly baseline: Tally | undefined;
  readonly planned: number;
  readonly onOpen: GridProps['onOpen'];
}

const rateOf = ({ passed = 0, failed = 0 }: Partial<Tally> = {}): number => passed / (passed + failed);

const GridCell = memo(function GridCell({
  id,
  row,
  variant,
  runs,
  baseline,
  planned,
  onOpen,
}: GridCellProps) {
  const { runs: records = [], tally, changed } = runs ?? {};
  const cell = { case: row, variant };
  const count = Math.max(planned, records.at(-1)?.number ?? 0);
  const summary = tally && `${formatCount(tally.passed)} of ${formatCount(records.length)} passed`;
  return (
    <div
      id={id}
      role="gridcell"
      aria-selected={id !== undefined}
      className={clsx(
        'flex min-w-0 cursor-pointer items-center gap-2 px-3 text-xs whitespace-nowrap',
        id ? 'bg-selected ring-2 ring-accent ring-inset' : 'hover:bg-hover',
      )}
      onClick={({ target }) =>
        selectCell({ ...cell, number: Number((target as HTMLElement).dataset.number) || undefined })
      }
      onDoubleClick={() => onOpen(useSuites.getState().selected ?? cell)}
    >
      <span className={clsx('flex items-center gap-0.5', changed && 'opacity-30')}>
        {count <= MOST_MARKS ? (
          Array.from({ length: count }, (_, index) => (
            <RunMark
              key={index}
              data-number={index + 1}
              status={records.find(({ number }) => number === index + 1)?.status}
            />
          ))
        ) : (
          <span className="flex h-3.5 w-20 overflow-hidden rounded-[3px] bg-hover">
            <span className="bg-ok" style={{ width: `${(100 * (tally?.passed ?? 0)) / count}%` }} />
            <span className="bg-danger" style={{ width: `${(100 * (tally?.failed ?? 0)) / count}%` }} />
            <span className="bg-warn" style={{ width: `${(100 * (tally?.error ?? 0)) / count}%` }} />
          </span>
        )}
      </span>
      {changed ? (
        <span className="truncate text-muted">changed since</span>
      ) : (
        <span className={clsx('truncate text-muted', count <= MOST_MARKS && 'sr-only')}>
          {summary ?? 'not run'}
        </span>
      )}
      {rateOf(tally) < rateOf(baseline) && (
        <span title="Fewer of its runs passed than of the baseline's" className="text-danger">
          lower
        </span>
      )}
    </div>
  );
});
