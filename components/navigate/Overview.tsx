import { useMemo, useState, type KeyboardEvent, type PointerEvent, type ReactNode } from 'react';
import { formatCount } from '@/components/ui/format';
import type { ContextSize } from '@/lib/conversation/overview';
import t from '@/lib/messages/en/search';
import { positionInStory, selectInStory } from '@/lib/store/story';
import { useWorkbench, type Selection } from '@/lib/store/workbench';

/** Past the most, a bar stands for several iterations. Below the fewest, the bars leave room to grow into. */
const BARS = { fewest: 24, most: 120 };

interface Bar {
  /** The index of its first iteration. */
  readonly first: number;
  tokens: number;
  problem?: Selection;
}

/** The iteration whose request or response holds a message. */
function iterationOf(sizes: readonly ContextSize[], message: number): number {
  const index = sizes.findIndex((size) => size.message >= message);
  return index < 0 ? sizes.length - 1 : index;
}

function barsOf(sizes: readonly ContextSize[], problems: readonly Selection[], perBar: number): Bar[] {
  const bars: Bar[] = [];
  let unplaced = 0;
  sizes.forEach(({ message, tokens }, index) => {
    const bar = (bars[Math.floor(index / perBar)] ??= { first: index, tokens });
    bar.tokens = Math.max(bar.tokens, tokens);
    const end = index === sizes.length - 1 ? Infinity : message;
    for (; (problems[unplaced]?.message ?? NaN) <= end; unplaced++) bar.problem ??= problems[unplaced];
  });
  return bars;
}

interface OverviewProps {
  readonly sizes: readonly ContextSize[];
  readonly problems: readonly Selection[];
}

/** The size of each request as a bar, marked where something went wrong. */
export function Overview({ sizes, problems }: OverviewProps): ReactNode {
  const current = useWorkbench((state) => iterationOf(sizes, positionInStory(state) - 1));
  const [pointed, setPointed] = useState<number>();
  const perBar = Math.ceil(sizes.length / BARS.most);
  const bars = useMemo(() => barsOf(sizes, problems, perBar), [sizes, problems, perBar]);
  if (bars.length === 0) return <div className="flex-1" />;

  const width = Math.max(bars.length, BARS.fewest);
  const tallest = Math.max(...bars.map(({ tokens }) => tokens), 1);
  const column = ({ tokens }: Bar, x: number): string =>
    `M${x} 24h.8v${-Math.max((tokens / tallest) * 19, 1)}h-.8z`;
  const currentBar = Math.floor(current / perBar);
  const describe = (iteration: number): string => {
    const { tokens = 0, estimated } = sizes[iteration] ?? {};
    return t.contextAt({ count: iteration + 1, about: estimated ? '≈' : '', tokens: formatCount(tokens) });
  };
  const goTo = (iteration: number): void => {
    const size = sizes[Math.min(Math.max(iteration, 0), sizes.length - 1)];
    if (size) selectInStory({ message: size.message, block: 0 });
  };
  const onPointer = ({ clientX, currentTarget, buttons, type }: PointerEvent): void => {
    const { left, width: pixels } = currentTarget.getBoundingClientRect();
    const bar = bars[Math.floor(((clientX - left) / pixels) * width)];
    setPointed(bar?.first);
    if (!bar || buttons !== 1 || (type === 'pointermove' && bar.first === pointed)) return;
    if (bar.problem) selectInStory(bar.problem);
    else goTo(bar.first);
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const offset = { ArrowRight: 1, ArrowLeft: -1, PageDown: 10 * perBar, PageUp: -10 * perBar }[event.key];
    if (!offset) return;
    event.preventDefault();
    goTo(current + offset);
  };

  return (
    <div
      role="slider"
      tabIndex={0}
      aria-label={t.contextSizes}
      aria-valuemin={1}
      aria-valuemax={sizes.length}
      aria-valuenow={current + 1}
      aria-valuetext={describe(current)}
      className="relative me-2 min-w-0 flex-1 cursor-pointer touch-none select-none"
      onPointerDown={onPointer}
      onPointerMove={onPointer}
      onPointerLeave={() => setPointed(undefined)}
      onKeyDown={onKeyDown}
    >
      <svg aria-hidden viewBox={`0 0 ${width} 24`} preserveAspectRatio="none" className="h-6 w-full">
        <path className="fill-muted/30" d={bars.map(column).join('')} />
        <path
          className="fill-accent"
          d={bars.map((bar, x) => (x === currentBar ? column(bar, x) : '')).join('')}
        />
        <path
          className="fill-danger"
          d={bars.map(({ problem }, x) => (problem ? `M${x} 0h.8v3h-.8z` : '')).join('')}
        />
      </svg>
      {pointed !== undefined && (
        <p className="pointer-events-none absolute top-full z-10 mt-1 rounded-md border bg-panel px-2 py-0.5 text-xs whitespace-nowrap shadow">
          {describe(pointed)}
        </p>
      )}
    </div>
  );
}
