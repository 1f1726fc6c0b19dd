import clsx from 'clsx';
import { ChevronRight } from 'lucide-react';
import { Fragment, memo, useState, type ReactNode } from 'react';
import { formatCompact, formatCount, formatDollars, plural } from '@/components/ui/format';
import type { Unit } from '@/lib/profile/charges';
import type { Part } from '@/lib/profile/parts';
import type { Spot } from '@/lib/profile/requests';
import type { Spending } from '@/lib/profile/spending';
import { Card } from './Card';
import { cssOf, PART_COLOURS } from './colours';

interface SpendingProps {
  readonly spending: Spending;
  readonly unit: Unit;
  /** Whether the usage that is shared out is itself an estimate. */
  readonly isEstimate: boolean;
  /** As in "all requests". */
  readonly scope: string;
  readonly onOpen: (spot: Spot) => void;
}

const PARTS_AT_FIRST = { least: 4, most: 10 };
const MINOR_SHARE = 0.01;
/** How many an unfolded part lists, and how many each click adds. */
const SHARES = { first: 5, more: 25 };

/** In whole cents, so that a column lines up, unless the total is only a few of them. */
function write({ spending, unit, isEstimate }: SpendingProps, amount: number, isExact: boolean): string {
  const about = isExact && !isEstimate ? '' : '≈';
  if (unit === 'tokens') return about + formatCompact(amount);
  if (spending.total < 0.1) return amount > 0 && amount < 1e-5 ? '<$0.00001' : about + formatDollars(amount);
  if (amount < 0.005) return '<$0.01';
  return about + formatDollars(Math.round(amount * 100) / 100);
}

export const WorthALook = memo(function WorthALook(props: SpendingProps): ReactNode {
  const { spending, unit, onOpen } = props;
  return (
    <Card title="Worth a look" aside={unit === 'tokens' && 'in tokens'}>
      {spending.leads.length === 0 && (
        <p className="text-sm text-muted">No large result, cache miss, circle or unused tool stands out.</p>
      )}
      <ul className="grid grid-cols-[auto_1fr] gap-x-3 text-sm">
        {spending.leads.map(({ text, amount, isExact, where, spot }, index) => (
          <li key={index} className="col-span-2 grid grid-cols-subgrid border-t py-2 last:pb-0.5">
            <span className="text-end font-semibold tabular-nums">{write(props, amount, isExact)}</span>
            <p className="wrap-anywhere">
              {text.split('`').map((run, at) =>
                at % 2 === 1 ? (
                  <code key={at} className="text-xs">
                    {run}
                  </code>
                ) : (
                  run
                ),
              )}{' '}
              {spot && (
                <button type="button" className="link text-start" onClick={() => onOpen(spot)}>
                  {where}
                </button>
              )}
            </p>
          </li>
        ))}
      </ul>
    </Card>
  );
});

export const WhereItWent = memo(function WhereItWent(props: SpendingProps): ReactNode {
  const { spending, unit, scope, onOpen } = props;
  const { parts, total } = spending;
  const [chosen, setChosen] = useState<ReadonlyMap<string, number>>();
  // The heaviest part is unfolded. Once the user has chosen, a part that overtakes it folds nothing.
  const unfolded = chosen ?? new Map(parts.slice(0, 1).map(({ name }) => [name, SHARES.first]));
  const unfold = (name: string, most: number): void => setChosen(new Map(unfolded).set(name, most));
  const [showsAll, setShowsAll] = useState(false);
  const major = parts
    .filter(({ amount }, rank) => rank < PARTS_AT_FIRST.least || amount > total * MINOR_SHARE)
    .slice(0, PARTS_AT_FIRST.most);
  const listed = showsAll || parts.length <= major.length + 1 ? parts : major;
  const rest = parts.slice(listed.length);
  const title = `Where the ${unit === 'dollars' ? 'money' : 'tokens'} went`;

  const cells = (amount: number, isExact: boolean, kind?: Part['kind'], isMinor = false): ReactNode => (
    <>
      <td className="w-[22%] ps-2">
        {kind && (
          <div
            className={clsx('min-w-0.5 rounded-xs', isMinor ? 'h-1 opacity-70' : 'h-2')}
            style={{
              width: `${(100 * amount) / (parts[0]?.amount ?? 1)}%`,
              background: cssOf(PART_COLOURS[kind]),
            }}
          />
        )}
      </td>
      <td className="w-0 ps-2 text-end whitespace-nowrap tabular-nums">{write(props, amount, isExact)}</td>
    </>
  );

  return (
    <Card title={title} aside={`over ${scope}`}>
      <div aria-hidden className="mt-1.5 mb-2 flex h-3 gap-px overflow-hidden rounded-sm">
        {parts.map(({ name, kind, amount }) => (
          <div
            key={name}
            title={`${name}: ${Math.round((100 * amount) / total)}%`}
            style={{ flexGrow: (1000 * amount) / total, background: cssOf(PART_COLOURS[kind]) }}
          />
        ))}
      </div>
      <table aria-label={title} className="w-full text-sm">
        <tbody>
          {listed.map(({ name, tool, kind, amount, isExact, count, largest }) => {
            const most = unfolded.get(name) ?? 0;
            const isOpen = most > 0;
            const { shares = [], rest: others = 0 } = isOpen ? largest(most) : {};
            const label = (
              <span title={name} className="truncate">
                {tool && <code className="text-xs">{tool}</code>}
                {name.slice(tool?.length)}
              </span>
            );
            return (
              <Fragment key={name}>
                <tr className="h-7 border-t first:border-t-0">
                  <th scope="row" className="max-w-0 text-start font-normal">
                    {count === 0 ? (
                      <span className="flex ps-4">{label}</span>
                    ) : (
                      <button
                        type="button"
                        aria-expanded={isOpen}
                        className="flex h-6 w-full items-center gap-1"
                        onClick={() => unfold(name, isOpen ? 0 : SHARES.first)}
                      >
                        <ChevronRight
                          aria-hidden
                          size={12}
                          className={clsx('shrink-0 text-muted', isOpen && 'rotate-90')}
                        />
                        {label}
                      </button>
                    )}
                  </th>
                  {cells(amount, isExact, kind)}
                </tr>
                {shares.map(({ name: what, amount: share, spot }, index) => (
                  <tr key={index} className="h-6 text-xs text-muted">
                    <th scope="row" title={what} className="max-w-0 ps-7 text-start font-normal">
                      {spot ? (
                        <button
                          type="button"
                          className="block h-6 max-w-full truncate hover:text-accent hover:underline"
                          onClick={() => onOpen(spot)}
                        >
                          {what}
                        </button>
                      ) : (
                        <span className="block truncate">{what}</span>
                      )}
                    </th>
                    {cells(share, isExact, kind, true)}
                  </tr>
                ))}
                {isOpen && count > most && (
                  <tr key="others" className="h-6 text-xs text-muted">
                    <th scope="row" className="ps-7 text-start font-normal">
                      <button
                        type="button"
                        className="link h-6"
                        onClick={() => unfold(name, most + SHARES.more)}
                      >
                        {formatCount(count - most)} more
                      </button>
                    </th>
                    {cells(others, isExact, kind, true)}
                  </tr>
                )}
              </Fragment>
            );
          })}
          {rest.length > 0 && (
            <tr className="h-7 border-t">
              <th scope="row" className="ps-4 text-start font-normal">
                <button type="button" className="link" onClick={() => setShowsAll(true)}>
                  {plural(rest.length, 'smaller part')}
                </button>
              </th>
              {cells(
                rest.reduce((sum, { amount }) => sum + amount, 0),
                false,
              )}
            </tr>
          )}
          <tr className="h-7 border-t font-semibold">
            <th scope="row" className="ps-4 text-start font-semibold">
              Total
            </th>
            {cells(total, true)}
          </tr>
        </tbody>
      </table>
      <p className="mt-1 text-xs text-muted">
        A block pays for every request that carried it. ≈ is an estimate.
      </p>
    </Card>
  );
});
