import { useMemo, type ReactNode } from 'react';
import { formatCompact, formatCount, formatDollars, plural } from '@/components/ui/format';
import { isEstimated } from '@/lib/conversation/totals';
import { SOURCES, type Source } from '@/lib/profile/context';
import { causeOf, missOf } from '@/lib/profile/misses';
import type { Profile } from '@/lib/profile/profile';
import type { ProfiledRequest } from '@/lib/profile/requests';
import type { CostParts, Usage } from '@/lib/protocol/usage';
import {
  drawingOf,
  noteOf,
  underlineOf,
  UNDERLINES,
  valuesOf,
  type Bars,
  type Flag,
  type Series,
} from './bars';
import { Card, MarkTable, Swatch } from './Card';
import { cssOf, PART_COLOURS, type Colour } from './colours';
import { Plot } from './Plot';
import { nameOf, type Viewport } from './viewport';

interface ChartProps {
  readonly profile: Profile;
  readonly viewport: Viewport;
}

const SOURCE_NAMES: Record<Source, string> = {
  unrecorded: 'not in the trace',
  system: 'system',
  tools: 'tools',
  results: 'results',
  calls: 'calls',
  prompts: 'prompts',
  text: 'text, thinking',
  server: "server's loop",
};

export const isGuessed = ({ usage, exchange }: ProfiledRequest): boolean =>
  !usage || !exchange || isEstimated(exchange);

export function ContextChart({ profile, viewport }: ChartProps): ReactNode {
  const bars = useMemo((): Bars => {
    const { requests, layout } = profile;
    const series = SOURCES.map((source): Series => ({
      name: SOURCE_NAMES[source],
      colour: PART_COLOURS[source],
      valueOf: ({ index }) => Math.max(layout.contexts[index]?.bySource[source] ?? 0, 0),
    }));
    return {
      requests,
      series: series.filter(({ valueOf }) => requests.some((request) => valueOf(request) >= 0.5)),
      totals: layout.contexts.map((context) => context?.tokens),
      flags: requests.map(rewriteFlag),
      format: formatCompact,
      isEstimate: (request, of) => of === 'parts' || isGuessed(request),
    };
  }, [profile]);
  const title = profile.requests.every(isGuessed)
    ? 'Estimated context at each request'
    : 'Context at each request';
  return <BarChart title={title} bars={bars} viewport={viewport} />;
}

function rewriteFlag({ rewrite, length }: ProfiledRequest): Flag | undefined {
  if (!rewrite) return undefined;
  const text = `${rewrite.kind}: ${formatCount(rewrite.lengthBefore)} → ${plural(length, 'message')}`;
  return { text, shape: 'line', weight: rewrite.lengthBefore - length };
}

const COSTS: readonly (readonly [keyof CostParts, string, Colour, (usage: Usage) => number])[] = [
  ['cacheRead', 'cache read', 'chart-green', ({ cacheRead }) => cacheRead],
  ['cacheWrite', 'cache write', 'chart-amber', ({ cacheWrite }) => cacheWrite],
  [
    'input',
    'uncached input',
    'chart-sky',
    ({ input, cacheRead, cacheWrite }) => input - cacheRead - cacheWrite,
  ],
  ['output', 'output', 'chart-dark', ({ output }) => output],
  ['serverTools', 'searches', 'chart-violet', () => 0],
];

export function CostChart({ profile, viewport }: ChartProps): ReactNode {
  const bars = useMemo((): Bars => {
    const { requests, layout, unit } = profile;
    const series = COSTS.map(([part, name, colour, tokensOf]): Series => ({
      name,
      colour,
      valueOf: ({ cost, usage }) => (unit === 'dollars' ? cost?.[part] : usage && tokensOf(usage)) ?? 0,
    }));
    return {
      requests,
      series: series.filter(({ valueOf }) => requests.some((request) => valueOf(request) > 0)),
      totals: requests.map(({ dollars, usage }) =>
        unit === 'dollars' ? dollars : usage && usage.input + usage.output,
      ),
      flags: requests.map((request) => {
        const miss = missOf(request, layout.contexts[request.index]);
        return miss && { text: `cache miss: ${causeOf(miss)}`, shape: 'pointer', weight: miss.resentTokens };
      }),
      format: unit === 'dollars' ? formatDollars : formatCompact,
      isEstimate: isGuessed,
    };
  }, [profile]);
  if (bars.series.length === 0) {
    return (
      <Card title="Cost of each request">
        <p className="text-sm text-muted">
          The trace records no usage, so the cost is not known. A log of the responses would have it.
        </p>
      </Card>
    );
  }
  const title = profile.unit === 'dollars' ? 'Cost of each request' : 'Tokens billed for each request';
  return <BarChart title={title} bars={bars} viewport={viewport} />;
}

function BarChart({ title, bars, viewport }: { title: string; bars: Bars; viewport: Viewport }): ReactNode {
  const { shown, range, lit, onZoom, onPoint, onOpen } = viewport;
  const drawing = useMemo(() => drawingOf(bars, shown), [bars, shown]);
  const legend = useMemo(() => {
    const underlines = new Set<string | undefined>(bars.requests.map(underlineOf));
    return (
      <>
        {bars.series.map(({ name, colour }) => (
          <span key={name} className="flex items-center gap-1.5">
            <Swatch colour={colour} /> {name}
          </span>
        ))}
        {Object.entries(UNDERLINES).map(
          ([name, colour]) =>
            underlines.has(name) && (
              <span key={name} className="flex items-center gap-1.5">
                <span className="h-0.75 w-3" style={{ background: cssOf(colour) }} /> {name}
              </span>
            ),
        )}
      </>
    );
  }, [bars]);
  const table = (): ReactNode => (
    <MarkTable
      label={title}
      columns={['request', ...bars.series.map(({ name }) => name), 'total', 'note']}
      rows={bars.requests.slice(range.from, range.to)}
      cellsOf={(request) => [nameOf(request), ...valuesOf(bars, request), noteOf(bars, request)]}
      onOpen={({ spot }) => onOpen(spot)}
    />
  );
  return (
    <Card title={title} aside={legend} table={table}>
      <Plot
        label={title}
        drawing={drawing}
        lit={lit && { start: lit.index, end: lit.index + 1 }}
        onZoom={(to, by) =>
          onZoom(to && by === 'drag' ? { start: Math.floor(to.start), end: Math.ceil(to.end) } : to)
        }
        onPoint={onPoint}
        onOpen={({ spot }) => onOpen(spot)}
      />
    </Card>
  );
}
