import clsx from 'clsx';
import { useState, type ReactNode } from 'react';
import { Boundary } from '@/components/ui/Boundary';
import { lazy } from '@/components/ui/lazy';
import { Button } from '@/components/ui/Button';
import { TOOL_KINDS } from '@/components/ui/tool-kinds';
import { pendingResultOf } from '@/lib/conversation/conversation';
import { BY_HAND } from '@/lib/conversation/result-source';
import { toolFor } from '@/lib/conversation/setup';
import { isUnwritten } from '@/lib/loop/by-hand';
import { fragmentOf } from '@/lib/loop/next-step';
import { resultBlock } from '@/lib/loop/results';
import { ATTACHED_FORMAT } from '@/lib/local-api/attach';
import t from '@/lib/messages/en/timeline';
import type { Call } from '@/lib/protocol/pairing';
import { producerLabel } from '@/lib/store/labels';
import { handBackCall, sendAgain, setResultReady, takeOverCall } from '@/lib/store/pending-results';
import { useBranch, useWorkbench } from '@/lib/store/workbench';
import { cannotRewind, describeResultSource, isAnsweredByHand, UNANSWERED } from '@/lib/tools/kinds';
import { BlockCard, CARD, KIND_EDGE, LANES } from './BlockCard';
import { ResultForm } from './ResultForm';
import { toolLabelOf } from '@/components/blocks/tool-label';

const RemoteCall = lazy(() => import('@/components/remote/RemoteCall'));

/** The place of a result that is not in the history yet. A `running` call may go without one for now. */
export function WaitingCall({ call, running = false }: { call: Call; running?: boolean }): ReactNode {
  const branch = useBranch();
  const isBusy = useWorkbench((state) => state.activity !== undefined);
  const wasDeclined = useWorkbench(
    ({ halt }) => halt?.kind === 'waiting' && halt.calls.some(({ id }) => id === call.id),
  );
  const isAttached = useWorkbench((state) => state.conversation.imported?.format === ATTACHED_FORMAT);
  const [takenOver, setTakenOver] = useState(false);
  const stored = pendingResultOf(branch, call.id);
  const isUnanswered = stored?.output.content === UNANSWERED;
  const pending = isUnanswered && isBusy ? undefined : stored;
  const label = toolLabelOf(branch.setup, call.block);
  const tool = toolFor(branch.setup, call.block);
  const isBroken = useWorkbench(({ conversation }) => fragmentOf(conversation, call) !== undefined);
  const byHand = !isBroken && isAnsweredByHand(branch.setup, call);
  const isRemote = !isBroken && tool && cannotRewind(tool);

  if (pending?.ready) {
    const reopen = (): void => {
      setResultReady(call, false);
      setTakenOver(true);
    };
    const edit = (
      <Button small disabled={isBusy} onClick={reopen}>
        {t.edit}
      </Button>
    );
    return (
      <BlockCard
        blocks={[resultBlock(call, pending.output)]}
        role="user"
        tool={label}
        dashed
        tags={
          <>
            {producerLabel(pending.producer)} · {isUnanswered ? t.interrupted : t.ready} {edit}
            {isUnanswered && (
              <Button small onClick={() => void sendAgain(call)}>
                {t.sendAgain}
              </Button>
            )}
          </>
        }
      />
    );
  }
  const source = isBroken
    ? t.invalidJsonError
    : tool && !byHand
      ? describeResultSource(tool)
      : producerLabel(BY_HAND);
  if (pending || (takenOver && byHand) || (wasDeclined && !isRemote) || (byHand && !running)) {
    const ask = isAttached ? t.waitOrAnswer : t.yourTurnToAnswer;
    const isHeld = pending && pending.producer !== BY_HAND;
    return (
      <ResultForm
        call={call}
        autoFocus={takenOver}
        heading={
          isHeld ? t.review({ producer: producerLabel(pending.producer) }) : running ? t.nextResultOf : ask
        }
      >
        {pending && !byHand && isUnwritten(pending) && (
          <Button title={t.handBackHint({ source })} onClick={() => handBackCall(call)}>
            {t.handBack}
          </Button>
        )}
      </ResultForm>
    );
  }

  const takeOver = (): void => {
    if (!byHand) takeOverCall(call);
    setTakenOver(true);
  };
  const status = running ? t.stillRunning : isBusy ? t.runningBy({ source }) : t.nextStepBy({ source });
  return (
    <div
      className={clsx(
        CARD,
        LANES.app,
        KIND_EDGE,
        TOOL_KINDS[label.kind].colour,
        'flex flex-wrap items-center gap-x-2 border-dashed bg-transparent',
      )}
    >
      <span className="font-mono text-xs font-semibold text-(--kind)">tool_result</span>
      <code className="text-sm wrap-anywhere">{label.name}</code>
      <span className="ms-auto text-xs text-muted">{status}</span>
      <Button small disabled={isBusy} onClick={takeOver}>
        {t.answerByHand}
      </Button>
      {isRemote && (
        <Boundary>
          <RemoteCall call={call} tool={tool} />
        </Boundary>
      )}
    </div>
  );
}
