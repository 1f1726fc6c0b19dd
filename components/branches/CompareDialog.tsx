import clsx from 'clsx';
import { useMemo, useState, type ReactNode } from 'react';
import { Dialog } from '@/components/ui/Dialog';
import { formatCount, formatDollars } from '@/components/ui/format';
import { LongList } from '@/components/ui/LongList';
import { Empty } from '@/components/ui/Note';
import { compare, type Both, type Comparison } from '@/lib/experiments/compare';
import { nearestStories, storyOf } from '@/lib/conversation/story';
import type { BranchId } from '@/lib/conversation/conversation';
import { plainMessage } from '@/lib/conversation/plain-text';
import type { Totals } from '@/lib/conversation/totals';
import t from '@/lib/messages/en/branches';
import { roleOf } from '@/lib/protocol/blocks';
import { textOrJson, type Json } from '@/lib/protocol/json';
import { useComparison } from '@/lib/store/comparison';
import { goToBranch } from '@/lib/store/navigation';
import { closeDialog } from '@/lib/store/ui';
import { useWorkbench } from '@/lib/store/workbench';
import { TextDiff } from '@/components/ui/TextDiff';

const SIDES = [0, 1] as const;
const HEADING = 'pt-2 text-sm font-semibold';

export default function CompareDialog(): ReactNode {
  const conversation = useWorkbench((state) => state.conversation);
  const { tree, branches, current } = conversation;
  const { other = current } = useComparison();
  const [ids, setIds] = useState<Both<BranchId>>([Math.min(other, current), Math.max(other, current)]);
  const comparison = useMemo(() => compare({ tree, branches }, ids), [tree, branches, ids]);
  const kept = nearestStories(conversation).sort((a, b) => a - b);
  if (kept.length < 2) {
    return (
      <Dialog title={t.compare}>
        <Empty>{t.onlyOne}</Empty>
      </Dialog>
    );
  }
  return (
    <Dialog title={t.compare} wide>
      <div className="sticky -top-4 z-10 -my-2 grid grid-cols-2 gap-2 bg-panel py-2">
        {SIDES.map((side) => (
          <select
            key={side}
            aria-label={side === 0 ? t.left : t.right}
            className="field font-semibold"
            value={ids[side]}
            onChange={({ target }) =>
              setIds(side === 0 ? [Number(target.value), ids[1]] : [ids[0], Number(target.value)])
            }
          >
            {kept.map((id) => (
              <option key={id} value={id}>
                {storyOf(conversation, id).name}
              </option>
            ))}
          </select>
        ))}
      </div>
      <SetupChanges comparison={comparison} />
      <Figures comparison={comparison} />
      <Messages key={ids.join()} ids={ids} comparison={comparison} />
    </Dialog>
  );
}

function SetupChanges({ comparison: { setupChanges } }: { comparison: Comparison }): ReactNode {
  const write = (value: Json | undefined): string | undefined =>
    value === undefined ? undefined : textOrJson(value, 2);
  return (
    <section aria-label={t.setup} className="space-y-2">
      <h3 className={HEADING}>
        {t.setup} {setupChanges.length === 0 && <span className="font-normal text-muted">{t.isSame}</span>}
      </h3>
      <LongList items={setupChanges} limit={10}>
        {({ name, values }) => (
          <div key={name} className="space-y-1">
            <code className="block text-xs text-muted">{name}</code>
            <TextDiff left={write(values[0])} right={write(values[1])} />
          </div>
        )}
      </LongList>
    </section>
  );
}

function costLabel({ dollars, estimated }: Totals): string {
  return dollars === undefined ? t.unknown : `${estimated ? '≈' : ''}${formatDollars(dollars)}`;
}

/** What each branch did after they parted. */
function Figures({ comparison: { work: sides } }: { comparison: Comparison }): ReactNode {
  const tools = [...new Set(sides.flatMap(({ uses }) => uses.map(({ name }) => name)))];
  const hasBorrowed = sides.some(({ borrowedTurns }) => borrowedTurns > 0);
  const figures = sides.map(({ totals, uses, borrowedTurns }) => {
    const about = totals.estimated ? '≈' : '';
    // A trace without usage adds up to nothing, which is not the same as no tokens.
    const hasUsage = totals.iterations === 0 || totals.inputTokens > 0;
    const tokens = (count: number): string => (hasUsage ? about + formatCount(count) : t.unknown);
    return [
      [t.iterations, formatCount(totals.iterations)],
      ...(hasBorrowed ? [[t.turnsEdited, formatCount(borrowedTurns)]] : []),
      ...tools.map((tool) => [
        t.callsTo({ tool }),
        formatCount(uses.find(({ name }) => name === tool)?.calls ?? 0),
      ]),
      [t.tokensIn, tokens(totals.inputTokens)],
      [t.tokensOut, tokens(totals.outputTokens)],
      [t.cost, costLabel(totals)],
    ];
  });
  return (
    <section aria-label={t.figures} className="space-y-2">
      <h3 className={HEADING}>
        {t.sinceParted}{' '}
        {sides.some(({ totals }) => totals.estimated) && (
          <span className="font-normal text-warn">{t.estimateMark}</span>
        )}
      </h3>
      <div className="grid grid-cols-2 gap-2 text-sm tabular-nums">
        {SIDES.map((side) => (
          <dl key={side} className="rounded-md border px-2 py-1">
            {figures[side]?.map(([name, value], row) => (
              <div
                key={name}
                className={clsx(
                  'flex justify-between gap-2',
                  value === figures[1 - side]?.[row]?.[1] ? 'text-muted' : 'font-medium',
                )}
              >
                <dt className="truncate">{name}</dt>
                <dd>{value}</dd>
              </div>
            ))}
          </dl>
        ))}
      </div>
    </section>
  );
}

function Messages({
  ids,
  comparison: { histories, shared },
}: {
  ids: Both<BranchId>;
  comparison: Comparison;
}): ReactNode {
  const longest = Math.max(...histories.map(({ messages }) => messages.length));
  const indexes = Array.from({ length: longest - shared }, (_, offset) => shared + offset);
  const open = (side: 0 | 1, message: number): void => {
    closeDialog();
    goToBranch(ids[side], { message, block: 0 });
  };
  return (
    <section aria-label={t.messagesHeading} className="space-y-2">
      <h3 className={HEADING}>
        {t.messagesHeading}{' '}
        <span className="font-normal text-muted">
          {indexes.length === 0
            ? t.areSame
            : shared === 0
              ? t.differFromFirst
              : t.partAfter({ count: shared })}
        </span>
      </h3>
      <LongList items={indexes} limit={12}>
        {(index) => {
          const messages = histories.map((history) => history.messages[index]);
          const [left, right] = messages.map((message) =>
            message === undefined ? undefined : plainMessage(message),
          );
          return (
            <div key={index}>
              <div className="grid grid-cols-2 gap-2">
                {SIDES.map((side) => (
                  <div key={side}>
                    {messages[side] !== undefined && (
                      <button
                        type="button"
                        title={t.openInTimeline}
                        className="h-6 font-mono text-xs text-muted hover:text-accent"
                        onClick={() => open(side, index)}
                      >
                        messages.{index} {roleOf(messages[side])}
                      </button>
                    )}
                  </div>
                ))}
              </div>
              <TextDiff left={left} right={right} />
            </div>
          );
        }}
      </LongList>
    </section>
  );
}
