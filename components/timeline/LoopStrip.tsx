import clsx from 'clsx';
import { Fragment, type ReactNode } from 'react';
import { pendingResultOf, branchOf, isTrace } from '@/lib/conversation/conversation';
import { historyOf } from '@/lib/conversation/history';
import { nextStep } from '@/lib/loop/next-step';
import t from '@/lib/messages/en/timeline';
import { isInPast, positionOf, useWorkbench, type WorkbenchState } from '@/lib/store/workbench';

const PHASES = ['send', 'read', 'run', 'append', 'repeat'] as const;

interface Counter {
  readonly phase: (typeof PHASES)[number];
  readonly detail?: string;
}

function counterOf(state: WorkbenchState): Counter {
  const { conversation } = state;
  const { path, pairing } = historyOf(conversation);
  const position = positionOf(state);
  const inPast = isInPast(state);
  if (conversation.inFlight && !inPast) {
    return conversation.inFlight.response
      ? { phase: 'read', detail: t.streaming }
      : { phase: 'send', detail: t.waiting };
  }
  const next = nextStep(conversation, path[position - 1] ?? null);
  if (next.kind === 'ask-user') {
    return next.after
      ? { phase: 'read', detail: next.after.stopReason ?? t.done }
      : { phase: 'send', detail: t.needsMessage };
  }
  if (next.kind === 'send') {
    if (next.resuming) return { phase: 'repeat', detail: t.resume({ reason: next.resuming }) };
    return pairing.entries[position - 1]?.results.length
      ? { phase: 'repeat', detail: t.sendOnceMore }
      : { phase: 'send' };
  }
  if (inPast && isTrace(conversation)) return { phase: 'run', detail: t.calls({ count: next.calls.length }) };
  const waiting = next.calls.filter(
    ({ id }) => inPast || !pendingResultOf(branchOf(conversation), id)?.ready,
  ).length;
  return waiting > 0 ? { phase: 'run', detail: t.callsWaiting({ count: waiting }) } : { phase: 'append' };
}

/** The loop's program counter. */
export function LoopStrip(): ReactNode {
  const state = useWorkbench();
  const { phase, detail } = counterOf(state);
  return (
    <ol
      aria-label={t.theLoop}
      className="flex h-9 min-w-0 flex-1 items-center gap-1 overflow-hidden text-xs whitespace-nowrap text-muted"
    >
      {PHASES.map((name, index) => (
        <Fragment key={name}>
          {index > 0 && (
            <li aria-hidden className="@max-2xl:hidden">
              →
            </li>
          )}
          <li
            aria-current={name === phase && 'step'}
            title={t[`phase:${name}`]}
            className={clsx(
              'rounded-full border px-2 py-0.5',
              name === phase && 'border-warn/50 bg-warn/10 font-semibold text-warn',
            )}
          >
            {index + 1}
            <span className={clsx(name !== phase && '@max-[38rem]:sr-only')}> {t[`phase:${name}`]}</span>
            {name === phase && detail && ` · ${detail}`}
          </li>
        </Fragment>
      ))}
    </ol>
  );
}
