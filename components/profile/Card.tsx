import clsx from 'clsx';
import { ChartColumn, Table2 } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { Button } from '@/components/ui/Button';
import { formatCount } from '@/components/ui/format';
import { cssOf, type Colour } from './colours';

interface CardProps {
  readonly title: string;
  /** Beside the title. */
  readonly aside?: ReactNode;
  /** The same figures for those who cannot see the chart, or who want them exactly. */
  readonly table?: () => ReactNode;
  readonly children: ReactNode;
}

export function Card({ title, aside, table, children }: CardProps): ReactNode {
  const [showsTable, setShowsTable] = useState(false);
  return (
    <section aria-label={title} className={'min-w-0 rounded-lg border bg-panel px-3.5 py-2.5'}>
      <header className="mb-1 flex items-start gap-2">
        <div className="flex min-h-6 flex-1 flex-wrap items-center gap-x-3 text-xs text-muted">
          <h2 className="text-base font-semibold text-ink">{title}</h2>
          {aside}
        </div>
        {table && (
          <Button
            small
            variant="quiet"
            className="-me-1.5 text-muted"
            icon={showsTable ? ChartColumn : Table2}
            onClick={() => setShowsTable(!showsTable)}
          >
            {showsTable ? 'Chart' : 'Table'}
          </Button>
        )}
      </header>
      {showsTable ? table?.() : children}
    </section>
  );
}

export function Swatch({ colour }: { colour: Colour }): ReactNode {
  return <span className="inline-block size-2 shrink-0 rounded-xs" style={{ background: cssOf(colour) }} />;
}

interface MarkTableProps<Row> {
  readonly label: string;
  readonly columns: readonly string[];
  readonly rows: readonly Row[];
  /** The first is the row's name, and the last a note. */
  readonly cellsOf: (row: Row) => readonly string[];
  readonly onOpen: (row: Row) => void;
}

const ROWS_AT_A_TIME = 200;

export function MarkTable<Row>({ label, columns, rows, cellsOf, onOpen }: MarkTableProps<Row>): ReactNode {
  const [count, setCount] = useState(ROWS_AT_A_TIME);
  const align = (column: number): string =>
    column === 0 || column === columns.length - 1 ? 'px-2 text-start' : 'px-2 text-end';
  return (
    <div className="max-h-72 overflow-auto text-sm">
      <table aria-label={label} className="w-full whitespace-nowrap tabular-nums">
        <thead className="sticky top-0 bg-panel text-xs text-muted">
          <tr>
            {columns.map((name, column) => (
              <th key={name} scope="col" className={clsx('py-1 font-medium', align(column))}>
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.slice(0, count).map((row, index) => {
            const [name, ...cells] = cellsOf(row);
            return (
              <tr key={index} className="h-6.5 border-t">
                <th scope="row" className={clsx('font-normal', align(0))}>
                  <button type="button" className="link" onClick={() => onOpen(row)}>
                    {name}
                  </button>
                </th>
                {cells.map((cell, column) => (
                  <td key={column} className={align(column + 1)}>
                    {cell}
                  </td>
                ))}
              </tr>
            );
          })}
        </tbody>
      </table>
      {rows.length > count && (
        <button type="button" className="link m-2" onClick={() => setCount(count + ROWS_AT_A_TIME)}>
          … {formatCount(rows.length - count)} more
        </button>
      )}
    </div>
  );
}
