import clsx from 'clsx';
import type { ReactNode } from 'react';
import { toolLabelOf } from '@/components/blocks/tool-label';
import { CARD, KIND_EDGE, LANES } from './BlockCard';
import { wireEnd } from './wire-ends';
import { LongList } from '@/components/ui/LongList';
import { TOOL_KINDS } from '@/components/ui/tool-kinds';
import { branchOf } from '@/lib/conversation/conversation';
import { historyOf } from '@/lib/conversation/history';
import { nextStep } from '@/lib/loop/next-step';
import { useWorkbench } from '@/lib/store/workbench';

/** The end of a report's timeline: the place of each result that the workbench would be waiting for. */
export default function MissingResults(): ReactNode {
  const conversation = useWorkbench((state) => state.conversation);
  const next = nextStep(conversation);
  if (next.kind === 'send') return null;
  const { pairing } = historyOf(conversation);
  const waiting = next.kind === 'run-tools' ? next.calls : [];
  return (
    <div className="space-y-2">
      <LongList items={[...waiting, ...pairing.runningCalls()]}>
        {(call) => {
          const { kind, name } = toolLabelOf(branchOf(conversation).setup, call.block);
          return (
            <div key={`${call.id} ${call.index}`} {...wireEnd(pairing, call, 'awaited')}>
              <div
                className={clsx(
                  CARD,
                  LANES.app,
                  KIND_EDGE,
                  TOOL_KINDS[kind].colour,
                  'flex flex-wrap items-center gap-x-2 border-dashed bg-transparent',
                )}
              >
                <span className="font-mono text-xs font-semibold text-(--kind)">tool_result</span>
                <code className="text-sm wrap-anywhere">{name}</code>
                <span className="ms-auto text-xs text-muted">
                  {waiting.includes(call) ? 'no result yet' : 'still running'}
                </span>
              </div>
            </div>
          );
        }}
      </LongList>
    </div>
  );
}
