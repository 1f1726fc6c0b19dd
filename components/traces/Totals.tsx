import clsx from 'clsx';
import type { ReactNode } from 'react';
import { formatCompact, formatCount, formatDollars, plural } from '@/components/ui/format';
import { LongList } from '@/components/ui/LongList';
import { filterTraces } from '@/lib/store/traces';
import { keyOfCause } from '@/lib/traces/summary';
import type { Filter, Overview } from '@/lib/traces/table';

const CARD = 'rounded-lg border bg-panel';
const LINES_SHOWN = 7;

/** The totals of the rows that pass the filters, which are some `of` all. */
export function Figures({ overview, of }: { overview: Overview; of: number }): ReactNode {
  const {
    conversations,
    failed,
    requests,
    failedRequests = 0,
    calls,
    failedCalls,
    tokens,
    dollars,
    unpriced,
  } = overview;
  const about = overview.isEstimated ? '≈' : '';
  const share = (part: number, whole: number): string =>
    `${formatCount(part)} failed${part > 0 ? `, ${percent(part / whole)}` : ''}`;
  const figures = [
    {
      figure:
        conversations < of
          ? `${formatCount(conversations)} of ${formatCount(of)}`
          : plural(of, 'conversation'),
      detail: share(failed, conversations),
      isAlarming: failed > 0,
    },
    requests === undefined
      ? { figure: '–', detail: 'no request on record' }
      : {
          figure: plural(requests, 'request'),
          detail: share(failedRequests, requests),
          isAlarming: failedRequests > 0,
        },
    { figure: plural(calls, 'call'), detail: share(failedCalls, calls), isAlarming: failedCalls > 0 },
    tokens === undefined
      ? { figure: '–', detail: 'no usage on record' }
      : { figure: about + formatCompact(tokens), detail: 'tokens' },
    dollars === undefined
      ? { figure: '–', detail: 'cost unknown' }
      : {
          figure: about + formatDollars(dollars),
          detail: unpriced > 0 ? `without ${formatCount(unpriced)} of unknown cost` : 'in all',
        },
  ];
  return (
    <section aria-label="Totals" className={clsx(CARD, 'flex shrink-0 flex-wrap gap-x-6 gap-y-2 px-3 py-2')}>
      {figures.map(({ figure, detail, isAlarming }, index) => (
        <p key={index} className="flex-auto">
          <span className="block text-lg font-semibold tabular-nums">{figure}</span>
          <span className={clsx('text-sm', isAlarming ? 'text-danger' : 'text-muted')}>{detail}</span>
        </p>
      ))}
    </section>
  );
}

const percent = (share: number): string => (share < 0.005 ? '<1%' : `${Math.round(100 * share)}%`);

interface Line {
  readonly key: string;
  readonly name: string;
  readonly detail: string;
  readonly hint?: string;
  /** The length of its bar, against the others'. */
  readonly weight: number;
  readonly colour: string;
  /** What else choosing it sets. */
  readonly along?: Filter;
}

/** Totals by cause, tool, model and outcome. Each line filters the table. */
export function Breakdowns({ overview, filter }: { overview: Overview; filter: Filter }): ReactNode {
  const causes = overview.causes.map((cause) => ({
    key: keyOfCause(cause),
    name: cause.name,
    detail: `${formatCount(cause.count)} in ${formatCount(cause.conversations)}`,
    hint: `${plural(cause.count, cause.kind === 'failure' ? 'failed request' : cause.kind)} in ${plural(cause.conversations, 'conversation')}. The first: ${cause.message}`,
    weight: cause.conversations,
    colour: cause.kind === 'warning' ? 'bg-warn' : 'bg-danger',
  }));
  const tools = overview.tools.map(({ name, calls, errors }) => ({
    key: name,
    name,
    detail: `${formatCount(errors)} of ${formatCount(calls)}${errors > 0 ? `, ${percent(errors / calls)}` : ''}`,
    weight: errors,
    colour: 'bg-danger',
    along: { toolFailed: errors > 0 },
  }));
  const models = overview.models.map(({ name, requests, dollars }) => ({
    key: name,
    name,
    detail: `${formatCount(requests)} · ${dollars === undefined ? 'unknown' : formatDollars(dollars)}`,
    weight: dollars ?? 0,
    colour: 'bg-accent',
  }));
  const outcomes = overview.outcomes.map(({ name, conversations }) => ({
    key: name,
    name,
    detail: formatCount(conversations),
    weight: conversations,
    colour: 'bg-muted',
  }));
  return (
    <div className="grid shrink-0 content-start gap-2 sm:max-lg:grid-cols-2 lg:w-72 lg:overflow-y-auto">
      <Breakdown
        part="cause"
        units="times, in conversations"
        none="No broken rule and no failed request."
        lines={causes}
        filter={filter}
      />
      <Breakdown
        part="tool"
        units="calls that failed"
        none="No tool was called."
        lines={tools}
        filter={filter}
      />
      <Breakdown
        part="model"
        units="requests · cost"
        none="No model is on record."
        lines={models}
        filter={filter}
      />
      <Breakdown
        part="outcome"
        units="conversations"
        none="No outcome is on record."
        lines={outcomes}
        filter={filter}
      />
    </div>
  );
}

interface BreakdownProps {
  readonly part: 'cause' | 'tool' | 'model' | 'outcome';
  readonly units: string;
  readonly none: string;
  readonly lines: readonly Line[];
  readonly filter: Filter;
}

function Breakdown({ part, units, none, lines, filter }: BreakdownProps): ReactNode {
  const heaviest = lines.reduce((most, { weight }) => Math.max(most, weight), 0) || 1;
  return (
    <section aria-label={`By ${part}`} className={clsx(CARD, 'min-w-0 p-1.5')}>
      <header className="flex items-baseline justify-between px-1.5 pb-1">
        <h2 className="text-sm font-semibold">By {part}</h2>
        {lines.length > 0 && <span className="text-xs text-muted">{units}</span>}
      </header>
      {lines.length === 0 && <p className="px-1.5 pb-1 text-xs text-muted">{none}</p>}
      <ul>
        <LongList items={lines} limit={LINES_SHOWN}>
          {({ key, name, detail, hint, weight, colour, along }) => (
            <li key={key}>
              <button
                type="button"
                title={hint ?? name}
                aria-pressed={filter[part] === key}
                className="w-full rounded-md px-1.5 py-1 text-xs hover:bg-hover aria-pressed:bg-selected"
                onClick={() => filterTraces({ ...along, [part]: filter[part] === key ? undefined : key })}
              >
                <span className="flex justify-between gap-2">
                  <span className="truncate font-mono">{name}</span>{' '}
                  <span className="shrink-0 text-muted tabular-nums">{detail}</span>
                </span>
                <span
                  className={clsx('mt-0.5 block h-1 rounded-full opacity-80', colour)}
                  style={{ width: `${(100 * weight) / heaviest}%` }}
                />
              </button>
            </li>
          )}
        </LongList>
      </ul>
    </section>
  );
}
