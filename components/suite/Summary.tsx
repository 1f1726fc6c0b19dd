import clsx from 'clsx';
import { useDeferredValue, useMemo, type ReactNode } from 'react';
import { formatCount, formatDollars } from '@/components/ui/format';
import { LongList } from '@/components/ui/LongList';
import { Empty } from '@/components/ui/Note';
import { WrappingName } from '@/components/ui/ToolName';
import { figuresOf, shortfallsOf } from '@/lib/suites/figures';
import { behaviourOf, talliesOf, type Table } from '@/lib/suites/table';
import type { Suite } from '@/lib/suites/suite';
import { percent } from './parts';

interface SummaryProps {
  readonly suite: Suite;
  readonly table: Table;
  readonly isSimulated: boolean;
}

/** What each variant tends to do, over all its runs. */
export function Summary(props: SummaryProps): ReactNode {
  const { suite, table, isSimulated } = useDeferredValue(props);
  const variants = useMemo(
    () =>
      table.map((column, variant) => {
        const tallies = talliesOf(column);
        return {
          ...behaviourOf(column),
          passK: figuresOf(tallies).passK,
          shortfalls: shortfallsOf(suite, variant, tallies),
        };
      }),
    [suite, table],
  );
  if (variants.every(({ endings }) => endings.size === 0))
    return (
      <Empty>Run the suite to see which tools each variant chooses. Select a cell to see its case.</Empty>
    );
  // The same for every variant, so that a tool that one never chose shows as that.
  const tools = [...new Set(variants.flatMap(({ tools }) => [...tools.keys()]))].sort();

  return variants.map(
    ({ runs, withoutTool, requests, dollars, tools: chosen, endings, passK, shortfalls }, index) => (
      <section
        key={index}
        aria-label={suite.variants[index]?.name}
        className="space-y-1 text-sm not-first:border-t not-first:pt-3"
      >
        <h3 className="font-semibold wrap-anywhere">{suite.variants[index]?.name}</h3>
        {runs > 0 && (
          <p className="text-muted">
            {(requests / runs).toFixed(1)} requests
            {!Number.isNaN(dollars) && ` and ${isSimulated ? '≈' : ''}${formatDollars(dollars / runs)}`} a
            run.
            {passK.length > 1 &&
              ` All ${passK.length} runs of a case pass ${percent(passK.at(-1) ?? 0)}% of the time.`}
          </p>
        )}
        <LongList items={shortfalls} limit={3}>
          {({ case: row, threshold }) => (
            <p key={row ?? -1} className="wrap-anywhere text-danger">
              {suite.cases[row ?? -1]?.name ?? 'It'} is below its threshold of {percent(threshold)}%.
            </p>
          )}
        </LongList>
        <table className="w-full text-xs tabular-nums [&_:is(th,td)]:py-1 [&_:is(th,td)]:pe-2 [&_:is(th,td)]:text-start">
          <thead className="text-muted">
            <tr className="*:font-medium">
              <th>Tool</th>
              <th className="w-2/5">Runs that chose it</th>
              <th>First</th>
              <th className="whitespace-nowrap">Inputs that fit</th>
            </tr>
          </thead>
          <tbody>
            {tools.map((tool) => {
              const { runs: count = 0, first = 0, checked = 0, fitting = 0 } = chosen.get(tool) ?? {};
              return (
                <tr key={tool}>
                  <th scope="row" className="min-w-24 font-mono font-normal wrap-anywhere">
                    <WrappingName name={tool} />
                  </th>
                  <Share count={count} of={runs} />
                  <td>{formatCount(first)}</td>
                  <td className={clsx(fitting < checked && 'font-semibold text-danger')}>
                    {checked > 0 ? `${formatCount(fitting)} of ${formatCount(checked)}` : '–'}
                  </td>
                </tr>
              );
            })}
            {withoutTool > 0 && (
              <tr>
                <th scope="row" className="font-normal text-muted">
                  No tool
                </th>
                <Share count={withoutTool} of={runs} />
                <td colSpan={2} />
              </tr>
            )}
          </tbody>
        </table>
        <p className="text-xs wrap-anywhere text-muted">
          {Array.from(endings, ([ending, count]) => `${formatCount(count)} ${ending}`).join(' · ')}
        </p>
      </section>
    ),
  );
}

function Share({ count, of }: { count: number; of: number }): ReactNode {
  return (
    <td>
      <div className="flex items-center gap-2">
        <div aria-hidden className="h-2 flex-1 rounded-full bg-hover">
          <div
            className="h-full rounded-full bg-accent"
            style={{ width: `${(100 * count) / Math.max(of, 1)}%` }}
          />
        </div>
        <span className="min-w-14 whitespace-nowrap">
          {formatCount(count)} of {formatCount(of)}
        </span>
      </div>
    </td>
  );
}
