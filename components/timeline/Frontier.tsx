import clsx from 'clsx';
import { useEffect, type ReactNode } from 'react';
import { Boundary } from '@/components/ui/Boundary';
import { lazy } from '@/components/ui/lazy';
import { Button } from '@/components/ui/Button';
import { LongList } from '@/components/ui/LongList';
import { Note, Sentence } from '@/components/ui/Note';
import { branchOf } from '@/lib/conversation/conversation';
import { historyOf } from '@/lib/conversation/history';
import { isUnusable, nextStep, type Ending } from '@/lib/loop/next-step';
import t from '@/lib/messages/en/timeline';
import { retryLastRequest, run } from '@/lib/store/controls';
import { useModel } from '@/lib/store/model';
import { useUi } from '@/lib/store/ui';
import { currentConversation, useWorkbench } from '@/lib/store/workbench';
import { focusAwaitedField } from './awaited-field';
import { LANES } from './BlockCard';
import { explainStopReason } from './explain-step';
import { PromptForm } from './PromptForm';
import { Responding } from './Responding';
import { WaitingCall } from './WaitingCall';
import { wireEnd } from './wire-ends';

const BreakpointNote = lazy(() => import('./BreakpointNote'));
const LiveNotice = lazy(() => import('@/components/problems/LiveNotice'));
const WhyStopped = lazy(() => import('./WhyStopped'));
const TurnForm = lazy(() => import('./TurnForm'));

/** The end of the timeline: the response that is arriving, or whatever the loop needs from the user. */
export function Frontier(): ReactNode {
  const conversation = useWorkbench((state) => state.conversation);
  const halt = useWorkbench((state) => state.halt);
  const activity = useWorkbench((state) => state.activity);
  const playsModel = useModel((state) => state.choice === 'you');
  const isLive = useModel((state) => state.choice === 'api');
  const isInspectorFolded = useUi((state) => state.folded.inspector);

  useEffect(() => {
    // In a lesson the guide says what comes next, and on a phone this would scroll it away.
    if (useWorkbench.getState().scratch) return;
    // Once a turn has ended, the next key is as likely to be B as the start of a follow-up.
    const isBlank = branchOf(currentConversation()).head === null;
    if (halt?.kind === 'waiting' || (halt && isBlank)) focusAwaitedField();
  }, [halt]);

  const { inFlight } = conversation;
  if (inFlight) return <Responding inFlight={inFlight} />;

  const next = nextStep(conversation);
  const unusable =
    next.kind === 'ask-user' && next.after && isUnusable(next.after.continuation) && next.after;
  const { pairing } = historyOf(conversation);
  const running = next.kind === 'send' ? [] : pairing.runningCalls();
  return (
    <div className="space-y-2">
      {isLive && (
        <Boundary>
          <LiveNotice />
        </Boundary>
      )}
      {next.kind === 'run-tools' && (
        <LongList items={next.calls}>
          {(call) => (
            <div key={`${call.id} ${call.index}`} {...wireEnd(pairing, call, 'awaited')}>
              <WaitingCall call={call} />
            </div>
          )}
        </LongList>
      )}
      <LongList items={running}>
        {(call) => (
          <div key={call.id} {...wireEnd(pairing, call, 'awaited')}>
            <WaitingCall call={call} running />
          </div>
        )}
      </LongList>
      {unusable && <UnusableResponse ending={unusable} />}
      {next.kind === 'ask-user' && activity?.kind !== 'run' && <PromptForm />}
      {next.kind === 'send' && playsModel && (
        <Boundary>
          <TurnForm />
        </Boundary>
      )}
      {conversation.tree.exchanges.length > 0 && !unusable && (
        <Boundary>
          <WhyStopped className={clsx('border', !isInspectorFolded && 'lg:hidden')} />
        </Boundary>
      )}
      {halt?.kind === 'breakpoint' && (
        <Boundary>
          <BreakpointNote breakpoint={halt.breakpoint} />
        </Boundary>
      )}
      {halt?.kind === 'limit' && (
        <Note tone="warn" title={t.pausedAfter({ count: halt.requests })} className={LANES.claude}>
          <p>{t.whyLimit}</p>
          <Button onClick={() => void run()}>{t.runOn}</Button>
        </Note>
      )}
    </div>
  );
}

function UnusableResponse({ ending: { stopReason = '' } }: { ending: Ending }): ReactNode {
  const { why, next } = explainStopReason(stopReason);
  const doubleMaxTokens = stopReason === 'max_tokens';
  return (
    <Note tone="warn" className={clsx(LANES.claude, 'space-y-2')}>
      <p>
        <Sentence>{t.sentences({ first: why, second: next })}</Sentence>
      </p>
      <Button onClick={() => void retryLastRequest({ doubleMaxTokens })}>
        {doubleMaxTokens ? t.retryLarger : t.retryOnBranch}
      </Button>
    </Note>
  );
}
