import clsx from 'clsx';
import { memo, type ReactNode } from 'react';
import { formatCompact, formatCount, formatDollars, formatDuration, plural } from '@/components/ui/format';
import type { Profile } from '@/lib/profile/profile';
import type { Range } from '@/lib/profile/requests';
import { percentFromCache, summaryOf, type Summary } from '@/lib/profile/summary';
import { failureOf } from '@/lib/protocol/failure';
import { givenPricesOf } from '@/lib/protocol/prices';
import { continuationAfter } from '@/lib/protocol/stop-reasons';
import { groupBy } from '@/lib/util/group';

interface Figure {
  readonly name: string;
  /** Absent where it is not known. */
  readonly value?: string;
  readonly detail: string;
  readonly isBad?: boolean;
}

interface FiguresProps {
  readonly profile: Profile;
  readonly range: Range;
  readonly isRunning: boolean;
}

export const Figures = memo(function Figures({ profile, range, isRunning }: FiguresProps): ReactNode {
  const summary = summaryOf(profile, range);
  const requests = profile.requests.slice(range.from, range.to);
  const figures = [
    duration(summary),
    requestCount(summary, requests),
    cost(summary, requests),
    cacheShare(summary),
    callCount(summary),
    ending(summary, requests, isRunning),
  ];
  return (
    <section aria-label="Summary" className="@container rounded-lg border bg-panel px-3.5 py-3">
      <dl className="grid grid-cols-2 gap-x-4 gap-y-3 @md:grid-cols-3 @3xl:grid-cols-[repeat(6,auto)]">
        {figures.map(({ name, value, detail, isBad }) => (
          <div key={name} className="min-w-0">
            <dt className="sr-only">{name}</dt>
            <dd
              className={clsx(
                'text-xl leading-7 font-semibold tracking-tight wrap-anywhere',
                isBad && 'text-danger',
                value === undefined && 'text-muted',
              )}
            >
              {value ?? '–'}
            </dd>
            <dd className="text-sm text-muted">{detail}</dd>
          </div>
        ))}
      </dl>
    </section>
  );
});

function duration({ durationMs, workingMs }: Summary): Figure {
  if (durationMs === undefined) return { name: 'Duration', detail: 'no times recorded' };
  const detail = workingMs ? `${formatDuration(workingMs)} working` : 'first request to last';
  return { name: 'Duration', value: formatDuration(durationMs), detail };
}

function requestCount({ totals, subAgents }: Summary, sent: Profile['requests']): Figure {
  const { requests, failedRequests, unrecordedTurns } = totals;
  if (requests === 0)
    return { name: 'Requests', value: plural(unrecordedTurns, 'turn'), detail: 'no request recorded' };
  const stopped = sent.filter(({ exchange }) => exchange?.failure).length - failedRequests;
  const details = [
    subAgents.count > 0 &&
      `${formatCount(subAgents.totals.requests)} by ${plural(subAgents.count, 'sub-agent')}`,
    failedRequests > 0 && `${formatCount(failedRequests)} failed`,
    stopped > 0 && `${formatCount(stopped)} stopped`,
    unrecordedTurns > 0 && `${plural(unrecordedTurns, 'turn')} not recorded`,
  ];
  return {
    name: 'Requests',
    value: plural(requests, 'request'),
    detail: details.filter(Boolean).join(', ') || 'none failed',
  };
}

function cost({ totals }: Summary, requests: Profile['requests']): Figure {
  const { dollars, estimated, inputTokens } = totals;
  const about = estimated ? '≈' : '';
  if (dollars !== undefined) {
    const models = new Set(requests.map(({ exchange }) => exchange?.response?.model));
    const basis = [...models].some(givenPricesOf) ? 'at your prices' : 'at list price';
    return {
      name: 'Cost',
      value: about + formatDollars(dollars),
      detail: estimated ? 'simulated, not paid' : basis,
    };
  }
  const known = requests.reduce((sum, request) => sum + (request.dollars ?? 0), 0);
  if (known === 0)
    return { name: 'Cost', detail: inputTokens > 0 ? 'no price for the model' : 'no usage recorded' };
  const unpriced = requests.filter((request) => request.dollars === undefined).length;
  return {
    name: 'Cost',
    value: `≥ ${about}${formatDollars(known)}`,
    detail: `${plural(unpriced, 'request')} not priced`,
  };
}

function cacheShare({ totals: { inputTokens, cacheReadTokens } }: Summary): Figure {
  if (inputTokens === 0) return { name: 'Cache', detail: 'read from cache' };
  const value = `${percentFromCache(cacheReadTokens, inputTokens)}%`;
  return { name: 'Cache', value, detail: `of ${formatCompact(inputTokens)} read from cache` };
}

function callCount({ calls, failedCalls }: Summary): Figure {
  const detail = `${failedCalls > 0 ? formatCount(failedCalls) : 'none'} failed`;
  return { name: 'Calls', value: plural(calls, 'call'), detail };
}

function ending({ outcome, last }: Summary, requests: Profile['requests'], isRunning: boolean): Figure {
  const name = 'Ending';
  if (isRunning) return { name, value: 'running', detail: 'a request is under way' };
  if (outcome === undefined) return { name, detail: 'no stop reason recorded' };
  const failure = failureOf(last?.exchange);
  if (failure)
    return {
      name,
      value: String(failure.status ?? outcome),
      detail: failure.status ? outcome : 'the last request failed',
      isBad: true,
    };
  if (last?.exchange?.failure) return { name, value: outcome, detail: 'by the user' };
  const failures = groupBy(
    requests,
    ({ exchange }) => failureOf(exchange)?.status ?? failureOf(exchange)?.type,
  );
  const [[cause, { length }] = ['', []]] = failures;
  const after =
    failures.size > 1 ? 'after failed requests' : `after ${length > 1 ? `${length} ×` : 'one'} ${cause}`;
  const isBad = ['truncated', 'discard'].includes(continuationAfter(outcome));
  return { name, value: outcome, detail: failures.size > 0 ? after : 'the last stop reason', isBad };
}
