import { useVirtualizer } from '@tanstack/react-virtual';
import clsx from 'clsx';
import { ArrowDown, ArrowUp } from 'lucide-react';
import { useEffect, useRef, type KeyboardEvent, type ReactNode } from 'react';
import { Button } from '@/components/ui/Button';
import { formatCompact, formatCount, formatDollars, formatDuration } from '@/components/ui/format';
import { Empty } from '@/components/ui/Note';
import { openRow } from '@/lib/store/import/rows';
import { notifyError } from '@/lib/store/notices';
import { useTraces, type TraceRow } from '@/lib/store/traces';
import { COLUMNS, hasFailed, type Column } from '@/lib/traces/table';

const ROW_PX = 44;
const HEAD_PX = 32;
const CHARACTER_PX = 7;
const FILE_PX = { least: 64, most: 176 };

/** The day, and on a second line the time. */
const formatDate = (at: number): string =>
  new Date(at).toLocaleString('sv').replace(/ (\d+:\d+):\d+$/, '\n$1');

interface Shown {
  readonly label: string;
  /** In pixels. The file takes what its names need, and the title what is left. */
  readonly width?: number;
  /** For a column of figures. */
  readonly format?: (value: number) => string;
}

const SHOWN: Record<Column, Shown> = {
  file: { label: 'File' },
  title: { label: 'Title' },
  date: { label: 'Date', width: 88, format: formatDate },
  outcome: { label: 'Outcome', width: 168 },
  errors: { label: 'Errors', width: 64, format: formatCount },
  failedCalls: { label: 'Failed calls', width: 88, format: formatCount },
  requests: { label: 'Requests', width: 80, format: formatCount },
  tokens: { label: 'Tokens', width: 70, format: formatCompact },
  cost: { label: 'Cost', width: 76, format: formatDollars },
  duration: { label: 'Duration', width: 88, format: formatDuration },
};

/** Figures sort from the largest, and words from A. A third click gives back the order with failures first. */
function sortBy(column: Column): void {
  const { order } = useTraces.getState();
  const first = SHOWN[column].format !== undefined;
  if (order?.column !== column) useTraces.setState({ order: { column, descending: first } });
  else useTraces.setState({ order: order.descending === first ? { column, descending: !first } : undefined });
}

/** Only the rows in view are on the page. */
export function TraceTable({ rows, hasFiles }: { rows: readonly TraceRow[]; hasFiles: boolean }): ReactNode {
  const order = useTraces((state) => state.order);
  const filter = useTraces((state) => state.filter);
  const visited = useTraces((state) => state.visited);
  const scroller = useRef<HTMLDivElement>(null);
  const columns = (Object.keys(SHOWN) as Column[]).filter((column) => hasFiles || column !== 'file');
  const virtualizer = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_PX,
    overscan: 8,
    paddingStart: HEAD_PX,
    scrollPaddingStart: HEAD_PX,
    useFlushSync: false,
  });
  const longestName = rows.reduce((most, { file = '' }) => Math.max(most, file.length), 0);
  const fileWidth = Math.min(Math.max(CHARACTER_PX * (longestName + 2), FILE_PX.least), FILE_PX.most);
  const items = virtualizer.getVirtualItems();

  const goTo = (index: number): void => {
    virtualizer.scrollToIndex(index);
    const focus = (): void =>
      scroller.current?.querySelector<HTMLElement>(`[aria-rowindex="${index + 2}"] button`)?.focus();
    focus();
    requestAnimationFrame(() => requestAnimationFrame(focus));
  };
  const arrive = useRef(() => {
    const index = rows.findIndex(({ key }) => key === visited);
    if (index >= 0) goTo(index);
  });
  useEffect(() => {
    scroller.current?.scrollTo({ top: 0 });
  }, [order, filter, hasFiles]);
  useEffect(() => arrive.current(), []);

  const onKeyDown = (event: KeyboardEvent, index: number): void => {
    const targets: Record<string, number> = {
      ArrowDown: index + 1,
      ArrowUp: index - 1,
      Home: 0,
      End: rows.length - 1,
    };
    const target = targets[event.key];
    if (target === undefined) return;
    event.preventDefault();
    event.stopPropagation();
    if (rows[target]) goTo(target);
  };

  return (
    <div ref={scroller} className="min-h-0 overflow-auto rounded-b-lg max-lg:max-h-[70dvh] lg:flex-1">
      <table
        aria-label="Traces"
        aria-rowcount={rows.length + 1}
        className="w-full min-w-[1020px] table-fixed text-xs"
      >
        <thead className="sticky top-0 z-10 bg-panel shadow-[0_1px_var(--line)]">
          <tr aria-rowindex={1} style={{ height: HEAD_PX }}>
            {columns.map((column) => {
              const { label, width, format } = SHOWN[column];
              const direction =
                order?.column !== column ? undefined : order.descending ? 'descending' : 'ascending';
              const Arrow = direction === 'descending' ? ArrowDown : ArrowUp;
              return (
                <th
                  key={column}
                  scope="col"
                  aria-sort={direction}
                  style={{ width: column === 'file' ? fileWidth : width }}
                  className="p-0 font-medium"
                >
                  <button
                    type="button"
                    className={clsx(
                      'flex h-7 w-full items-center gap-0.5 px-2 whitespace-nowrap hover:text-ink',
                      format && 'justify-end',
                      !direction && 'text-muted',
                    )}
                    onClick={() => sortBy(column)}
                  >
                    {label}
                    {direction && <Arrow aria-hidden size={12} className="shrink-0" />}
                  </button>
                </th>
              );
            })}
          </tr>
        </thead>
        <tbody>
          <tr aria-hidden style={{ height: (items[0]?.start ?? HEAD_PX) - HEAD_PX }} />
          {items.map(({ index }) => {
            const row = rows[index] as TraceRow;
            return (
              <tr
                key={row.key}
                aria-rowindex={index + 2}
                style={{ height: ROW_PX }}
                className={clsx(
                  'cursor-pointer shadow-[inset_0_-1px_var(--line)]',
                  row.key === visited ? 'bg-selected' : 'hover:bg-hover',
                )}
                onClick={({ detail }) => detail < 2 && void openRow(row).catch(notifyError)}
                onKeyDown={(event) => onKeyDown(event, index)}
              >
                {columns.map((column) => (
                  <Cell key={column} column={column} row={row} />
                ))}
              </tr>
            );
          })}
          <tr aria-hidden style={{ height: virtualizer.getTotalSize() - (items.at(-1)?.end ?? HEAD_PX) }} />
        </tbody>
      </table>
      {rows.length === 0 && (
        <Empty>
          <p>No conversation passes the filters.</p>
          <Button onClick={() => useTraces.setState({ filter: {} })}>Show all</Button>
        </Empty>
      )}
    </div>
  );
}

function Cell({ column, row }: { column: Column; row: TraceRow }): ReactNode {
  const { summary } = row;
  const value = COLUMNS[column](row);
  const { format } = SHOWN[column];
  if (column === 'title') return <TitleCell row={row} />;
  if (value === undefined) {
    return (
      <td title="The trace does not say" className={clsx('px-2 text-muted', format && 'text-end')}>
        –
      </td>
    );
  }
  const isAlarming = { errors: value !== 0, failedCalls: value !== 0, outcome: summary.endedInFailure }[
    column as string
  ];
  const isGuess = summary.isEstimated && (column === 'tokens' || column === 'cost');
  return (
    <td
      title={format ? (isGuess ? "The simulator's guess" : undefined) : String(value)}
      className={clsx(
        'px-2',
        format ? 'text-end whitespace-pre tabular-nums' : 'truncate',
        isAlarming ? 'font-medium text-danger' : (value === 0 || column === 'date') && 'text-muted',
        column === 'outcome' && 'font-mono',
        // The end of a path says most, so it is the start that is cut.
        column === 'file' && 'text-left [direction:rtl]',
      )}
    >
      {isGuess && '≈'}
      {format ? format(Number(value)) : <bdi dir="ltr">{value}</bdi>}
    </td>
  );
}

function TitleCell({ row: { summary } }: { row: TraceRow }): ReactNode {
  const { title, causes, tools, isPartial } = summary;
  const times = (count: number): string => (count > 1 ? ` ×${formatCount(count)}` : '');
  const why = [
    ...(isPartial ? ['only part was read'] : []),
    ...causes.map(({ name, count }) => name + times(count)),
    ...tools.flatMap(({ name, errors }) => (errors > 0 ? `${name} failed${times(errors)}` : [])),
  ].join(' · ');
  return (
    <td className="px-2">
      <button type="button" dir="auto" title={title} className="block w-full truncate text-start text-sm">
        {title}
      </button>
      {why && (
        <p
          title={[why, ...causes.map(({ message }) => message)].join('\n')}
          className={clsx('truncate', hasFailed(summary) || isPartial ? 'text-danger' : 'text-muted')}
        >
          {why}
        </p>
      )}
    </td>
  );
}
