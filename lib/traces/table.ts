import type { ToolSummary } from '@/lib/profile/summary';
import { compareNames } from '@/lib/util/file-name';
import { groupBy } from '@/lib/util/group';
import { keyOfCause, type Cause, type TraceSummary, type Tokens } from './summary';

export interface Row {
  /** Absent for a saved conversation. */
  readonly file?: string;
  readonly summary: TraceSummary;
}

const sumOf = <Item>(items: readonly Item[], of: (item: Item) => number | undefined): number =>
  items.reduce((sum, item) => sum + (of(item) ?? 0), 0);

/** The sum of those that are known, unless none is. */
const knownSumOf = <Item>(
  items: readonly Item[],
  of: (item: Item) => number | undefined,
): number | undefined => (items.some((item) => of(item) !== undefined) ? sumOf(items, of) : undefined);

export const errorsOf = ({ causes }: TraceSummary): number =>
  sumOf(causes, ({ kind, count }) => (kind === 'error' ? count : 0));

export const failedCallsOf = ({ tools }: TraceSummary): number => sumOf(tools, ({ errors }) => errors);

export const allOf = (tokens: Tokens | undefined): number | undefined =>
  tokens && tokens.input + tokens.output + tokens.cacheRead + tokens.cacheWrite;

/** It ended on a failed request, or holds something that the API refuses. */
export const hasFailed = (summary: TraceSummary): boolean => summary.endedInFailure || errorsOf(summary) > 0;

const hasTrouble = (summary: TraceSummary): boolean =>
  summary.causes.length > 0 || failedCallsOf(summary) > 0;

/** What each column sorts by. */
export const COLUMNS = {
  file: ({ file }) => file,
  title: ({ summary }) => summary.title,
  date: ({ summary }) => summary.startedAt,
  outcome: ({ summary }) => summary.outcome,
  errors: ({ summary }) => errorsOf(summary),
  failedCalls: ({ summary }) => failedCallsOf(summary),
  requests: ({ summary }) => summary.requests,
  tokens: ({ summary }) => allOf(summary.tokens),
  cost: ({ summary }) => summary.dollars,
  duration: ({ summary }) => summary.durationMs,
} satisfies Record<string, (row: Row) => string | number | undefined>;

export type Column = keyof typeof COLUMNS;

export interface Order {
  readonly column: Column;
  readonly descending: boolean;
}

/** Without an order, those that failed come first. What is unknown comes last, either way. */
export function sortRows<Own extends Row>(rows: readonly Own[], order?: Order): Own[] {
  const keyOf = order ? COLUMNS[order.column] : ({ summary }: Row): number => Number(!hasFailed(summary));
  return rows
    .map((row) => ({ row, key: keyOf(row) }))
    .sort(({ key: a }, { key: b }) => {
      if (a === undefined || b === undefined) return Number(a === undefined) - Number(b === undefined);
      const ascending = typeof a === 'string' ? compareNames(a, String(b)) : a - Number(b);
      return order?.descending ? -ascending : ascending;
    })
    .map(({ row }) => row);
}

/** A row must pass every part that is given. */
export interface Filter {
  /** Words, each in the file's name, the title, the outcome, a cause or its message, a tool or a model. */
  readonly query?: string;
  readonly only?: 'failed' | 'troubled';
  /** From `keyOfCause`. */
  readonly cause?: string;
  readonly outcome?: string;
  readonly tool?: string;
  /** With `tool`, one of its calls must have failed. */
  readonly toolFailed?: boolean;
  readonly model?: string;
}

export function filterRows<Own extends Row>(rows: readonly Own[], filter: Filter): Own[] {
  const { query = '', only, cause, outcome, tool, toolFailed, model } = filter;
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  return rows.filter(({ file, summary }) => {
    const text = words.length > 0 ? textOf(file, summary) : '';
    return (
      words.every((word) => text.includes(word)) &&
      (!only || (only === 'failed' ? hasFailed : hasTrouble)(summary)) &&
      (cause === undefined || summary.causes.some((own) => keyOfCause(own) === cause)) &&
      (outcome === undefined || summary.outcome === outcome) &&
      (tool === undefined ||
        summary.tools.some((own) => own.name === tool && (!toolFailed || own.errors > 0))) &&
      (model === undefined || summary.models.some(({ name }) => name === model))
    );
  });
}

function textOf(file: string | undefined, { title, outcome, causes, tools, models }: TraceSummary): string {
  const names = [...causes, ...tools, ...models].map(({ name }) => name);
  return [file, title, outcome, ...names, ...causes.map(({ message }) => message)].join('\n').toLowerCase();
}

/** How many conversations have it. */
type Across<Item> = Item & { readonly conversations: number };

export interface Overview {
  readonly conversations: number;
  readonly failed: number;
  readonly requests?: number;
  readonly failedRequests?: number;
  readonly calls: number;
  readonly failedCalls: number;
  readonly tokens?: number;
  /** Of those whose cost is known. */
  readonly dollars?: number;
  readonly unpriced: number;
  readonly isEstimated: boolean;
  readonly causes: readonly Across<Cause>[];
  readonly outcomes: readonly Across<{ readonly name: string }>[];
  readonly tools: readonly Across<ToolSummary>[];
  /** A model's cost is unknown if any part of it is. */
  readonly models: readonly Across<{
    readonly name: string;
    readonly requests: number;
    readonly dollars?: number;
  }>[];
}

/** The totals of many conversations, each list with the weightiest first. */
export function overviewOf(rows: readonly Row[]): Overview {
  const all = rows.map(({ summary }) => summary);
  const merge = <Item extends { readonly name: string }, Sums>(
    itemsOf: (summary: TraceSummary) => readonly Item[],
    add: (items: readonly Item[]) => Sums,
    keyOf = (item: Item): string => item.name,
  ): Across<Item & Sums>[] =>
    Array.from(groupBy(all.flatMap(itemsOf), keyOf).values(), (own) => ({
      ...own[0],
      ...add(own),
      conversations: own.length,
    })).sort((a, b) => b.conversations - a.conversations);
  const tools = merge(
    (summary) => summary.tools,
    (own) => ({ calls: sumOf(own, ({ calls }) => calls), errors: sumOf(own, ({ errors }) => errors) }),
  );
  return {
    conversations: all.length,
    failed: all.filter(hasFailed).length,
    requests: knownSumOf(all, ({ requests }) => requests),
    failedRequests: knownSumOf(all, ({ failedRequests }) => failedRequests),
    calls: sumOf(tools, ({ calls }) => calls),
    failedCalls: sumOf(tools, ({ errors }) => errors),
    tokens: knownSumOf(all, ({ tokens }) => allOf(tokens)),
    dollars: knownSumOf(all, ({ dollars }) => dollars),
    unpriced: all.filter(({ dollars }) => dollars === undefined).length,
    isEstimated: all.some(({ isEstimated }) => isEstimated),
    causes: merge(
      ({ causes }) => causes,
      (own) => ({ count: sumOf(own, ({ count }) => count) }),
      keyOfCause,
    ).sort((a, b) => Number(a.kind === 'warning') - Number(b.kind === 'warning')),
    outcomes: merge(
      ({ outcome }) => (outcome ? [{ name: outcome }] : []),
      () => ({}),
    ),
    tools: tools.sort((a, b) => b.errors - a.errors || b.calls - a.calls),
    models: merge(
      ({ models }) => models,
      (own) => ({
        requests: sumOf(own, ({ requests }) => requests),
        dollars: own.every(({ dollars }) => dollars !== undefined)
          ? sumOf(own, ({ dollars }) => dollars)
          : undefined,
      }),
    ).sort((a, b) => (b.dollars ?? 0) - (a.dollars ?? 0) || b.requests - a.requests),
  };
}
