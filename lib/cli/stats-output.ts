import { percentFromCache, type ToolSummary } from '@/lib/profile/summary';
import { stringifyJson, type JsonObject } from '@/lib/protocol/json';
import type { Cause, Tokens } from '@/lib/traces/summary';
import { allOf, errorsOf, failedCallsOf, overviewOf, sortRows } from '@/lib/traces/table';
import { formatCount, plural } from '@/lib/util/count';
import { fitted } from '@/lib/util/cut';
import { formatCompact, formatDollars, formatDuration } from '@/lib/util/quantity';
import type { Stats } from './stats-job';

export type StatsRow = Stats & { readonly file: string };

const TITLE_WIDTH = 40;
const PARTS_SHOWN = 12;

const jsonOfTokens = (tokens: Tokens | undefined): JsonObject => ({
  input: tokens?.input ?? null,
  output: tokens?.output ?? null,
  cache_read: tokens?.cacheRead ?? null,
  cache_write: tokens?.cacheWrite ?? null,
});

/** Without the noise of binary fractions. */
const jsonOfDollars = (dollars: number | undefined): number | null =>
  dollars === undefined ? null : Number(dollars.toFixed(10));

export function jsonLineOf({ file, summary, costBy }: StatsRow): string {
  const { subAgents } = summary;
  return stringifyJson({
    file,
    title: summary.title,
    outcome: summary.outcome ?? null,
    requests: summary.requests ?? null,
    failed_requests: summary.failedRequests ?? null,
    duration_ms: summary.durationMs ?? null,
    tokens: jsonOfTokens(summary.tokens),
    cost_usd: jsonOfDollars(summary.dollars),
    cache_misses: summary.cacheMisses ?? null,
    sub_agents: {
      count: subAgents.count,
      requests: subAgents.requests ?? null,
      tokens: jsonOfTokens(subAgents.tokens),
      cost_usd: jsonOfDollars(subAgents.dollars),
    },
    tools: summary.tools.map(({ name, calls, errors }) => ({ name, calls, errors })),
    cost_by: costBy?.map(({ part, dollars }) => ({ part, cost_usd: jsonOfDollars(dollars) })) ?? null,
    ...(summary.isEstimated && { estimated: true }),
    ...(summary.isPartial && { partial: true }),
  });
}

const shown = (value: number | undefined, format = formatCount, unknown = '?'): string =>
  value === undefined ? unknown : format(value);

/** `alignment` has an `l` or an `r` for each column. */
function table(alignment: string, rows: readonly (readonly string[])[]): string[] {
  const widths = Array.from(alignment, (_, column) =>
    rows.reduce((widest, cells) => Math.max(widest, cells[column]?.length ?? 0), 0),
  );
  const pad = (cell: string, column: number): string =>
    alignment[column] === 'r' ? cell.padStart(widths[column] ?? 0) : cell.padEnd(widths[column] ?? 0);
  return rows.map((cells) => cells.map(pad).join('  ').trimEnd());
}

const section = (
  alignment: string,
  heading: readonly string[],
  rows: readonly (readonly string[])[],
): string[] => (rows.length > 0 ? ['', ...table(alignment, [heading, ...rows])] : []);

const toolSection = (tools: readonly ToolSummary[]): string[] =>
  section(
    'lrr',
    ['Tool', 'Calls', 'Failed'],
    tools.map(({ name, calls, errors }) => [name, formatCount(calls), formatCount(errors)]),
  );

const kindOf = ({ kind }: Cause): string => (kind === 'failure' ? 'failed request' : kind);

const ESTIMATED = "Some of the counts are the simulator's guesses.";

export function describeOne({ file, summary, costBy = [], worthALook = [] }: StatsRow): string[] {
  const { tokens, subAgents, tools, failedRequests, cacheMisses, dollars } = summary;
  const input = tokens ? tokens.input + tokens.cacheRead + tokens.cacheWrite : 0;
  const calls = tools.reduce((sum, tool) => sum + tool.calls, 0);
  const known = (value: number | undefined, format = formatCount): string => shown(value, format, 'unknown');
  const facts = [
    ['Outcome', summary.outcome ?? 'unknown'],
    ['Duration', known(summary.durationMs, formatDuration)],
    ['Requests', known(summary.requests) + (failedRequests ? `, ${formatCount(failedRequests)} failed` : '')],
    ['Cost', known(dollars, formatDollars)],
    [
      'Tokens',
      tokens
        ? `${formatCount(tokens.input)} uncached input, ${formatCount(tokens.cacheRead)} cache read, ${formatCount(tokens.cacheWrite)} cache write, ${formatCount(tokens.output)} output`
        : 'unknown',
    ],
    tokens && input > 0
      ? [
          'Cache',
          `${percentFromCache(tokens.cacheRead, input)}% of input read from it, ${known(cacheMisses)} missed`,
        ]
      : [],
    ['Calls', `${formatCount(calls)}, ${formatCount(failedCallsOf(summary))} failed`],
    subAgents.count > 0
      ? [
          'Sub-agents',
          `${subAgents.count}, with ${plural(subAgents.requests ?? 0, 'request')} for ${shown(subAgents.dollars, formatDollars, 'an unknown cost')}, included above`,
        ]
      : [],
  ];
  const rest = costBy.slice(PARTS_SHOWN);
  const others = {
    part: plural(rest.length, 'more part'),
    dollars: rest.reduce((sum, one) => sum + one.dollars, 0),
  };
  return [
    summary.title,
    file,
    '',
    ...table(
      'll',
      facts.filter((cells) => cells.length > 0),
    ),
    ...section(
      'lrr',
      ['Where the money went (estimated shares)', 'Cost', 'Share'],
      [...costBy.slice(0, PARTS_SHOWN), ...(rest.length > 0 ? [others] : [])].map((one) => [
        one.part,
        formatDollars(one.dollars),
        `${Math.round((100 * one.dollars) / (dollars || 1))}%`,
      ]),
    ),
    ...(worthALook.length > 0 ? ['', 'Worth a look'] : []),
    ...table(
      'rl',
      worthALook.map((one) => [(one.isExact ? '' : '≈') + formatDollars(one.dollars), one.text]),
    ),
    ...section(
      'llr',
      ['Cause', 'Kind', 'Count'],
      summary.causes.map((cause) => [cause.name, kindOf(cause), formatCount(cause.count)]),
    ),
    ...toolSection(tools),
    ...(summary.isEstimated ? ['', ESTIMATED] : []),
  ];
}

export function describeMany(rows: readonly StatsRow[]): string[] {
  const all = overviewOf(rows);
  const day = (at: number): string => new Date(at).toLocaleDateString('sv');
  const unpriced =
    all.dollars !== undefined && all.unpriced > 0 ? `, without ${all.unpriced} of unknown cost` : '';
  return [
    ...table('lllrrrrrrl', [
      [
        'File',
        'Date',
        'Outcome',
        'Errors',
        'Failed calls',
        'Requests',
        'Tokens',
        'Cost',
        'Duration',
        'Title',
      ],
      ...sortRows(rows).map(({ file, summary }) => [
        file,
        shown(summary.startedAt, day),
        summary.outcome ?? '?',
        formatCount(errorsOf(summary)),
        formatCount(failedCallsOf(summary)),
        shown(summary.requests),
        shown(allOf(summary.tokens), formatCompact),
        shown(summary.dollars, formatDollars),
        shown(summary.durationMs, formatDuration),
        fitted(summary.title, TITLE_WIDTH),
      ]),
    ]),
    ...section(
      'llrr',
      ['Cause', 'Kind', 'Count', 'Conversations'],
      all.causes.map((cause) => [
        cause.name,
        kindOf(cause),
        formatCount(cause.count),
        formatCount(cause.conversations),
      ]),
    ),
    ...toolSection(all.tools),
    ...section(
      'lrr',
      ['Model', 'Requests', 'Cost'],
      all.models.map(({ name, requests, dollars }) => [
        name,
        formatCount(requests),
        shown(dollars, formatDollars),
      ]),
    ),
    '',
    `${plural(all.conversations, 'conversation')}, of which ${formatCount(all.failed)} failed. ` +
      `Requests: ${shown(all.requests)}. Tokens: ${shown(all.tokens)}. Cost: ${shown(all.dollars, formatDollars)}${unpriced}.`,
    ...(all.isEstimated ? [ESTIMATED] : []),
  ];
}
