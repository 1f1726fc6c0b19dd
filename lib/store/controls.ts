import { forkToRerun } from '@/lib/conversation/branches';
import { branchOf, withSetup, type Conversation } from '@/lib/conversation/conversation';
import { historyOf } from '@/lib/conversation/history';
import { withDoubledMaxTokens } from '@/lib/conversation/setup';
import { withBatchedUpdates } from '@/lib/loop/batched-host';
import type { LoopHost } from '@/lib/loop/host';
import type { Halt } from '@/lib/loop/loop';
import { nextStep } from '@/lib/loop/next-step';
import { acceptDrafts } from '@/lib/loop/prompt';
import type { ResultSources } from '@/lib/tools/source';
import { changeBranch, takeOver } from './activity';
import { loadModelSource, useModel } from './model';
import { dismissErrors, notifyError } from './notices';
import { usePreferences } from './preferences';
import { forward, selectInStory } from './story';
import { showConversation, showPane, useUi } from './ui';
import {
  currentConversation,
  isInPast,
  positionOf,
  select,
  updateConversation,
  useWorkbench,
} from './workbench';

/** Slow enough to watch one simulated response stream in. A Run does not wait. */
const STEP_PACE_MS = 12;

const ASKS_THE_USER: readonly Halt['kind'][] = ['waiting', 'breakpoint', 'limit'];

/** Inside recorded history, moves on one message. At its end, takes the loop's next step. */
export async function step(): Promise<void> {
  if (isInPast(useWorkbench.getState())) return forward();
  await drive('step', acceptDrafts);
}

/** Inside recorded history, moves to the next breakpoint or the end. From there, steps until something halts the loop. */
export async function run(): Promise<void> {
  if (isInPast(useWorkbench.getState())) return runThroughHistory();
  await drive('run', acceptDrafts);
}

async function runThroughHistory(): Promise<void> {
  const state = useWorkbench.getState();
  if (!state.conversation.breakpoints?.length) return selectInStory(undefined);
  const { firstBreakFrom } = await import('@/lib/loop/breakpoints');
  const message = await firstBreakFrom(state.conversation, positionOf(state));
  if (useWorkbench.getState().selection !== state.selection) return;
  if (message === undefined) selectInStory(undefined);
  else select({ message, isBreakpoint: true });
}

/** Takes a step with just the results that the user has confirmed. */
export function stepWithReadyResults(): Promise<void> {
  return drive('step', (conversation) => conversation);
}

/** Starts a branch that keeps the first `length` messages, by default those up to the selection. */
export function continueFrom(length = positionOf(useWorkbench.getState())): void {
  changeBranch((conversation) => forkToRerun(conversation, length));
}

/** Asks again, on a new branch, for a response that was cut off or is to be discarded. */
export async function retryLastRequest({ doubleMaxTokens = false } = {}): Promise<void> {
  changeBranch((conversation) => {
    const forked = forkToRerun(conversation, historyOf(conversation).messages.length - 1);
    return doubleMaxTokens ? withSetup(forked, withDoubledMaxTokens) : forked;
  });
  await step();
}

async function drive(
  kind: 'step' | 'run',
  prepare: (conversation: Conversation) => Conversation,
): Promise<void> {
  if (useWorkbench.getState().activity) return;
  const activity = { kind, controller: new AbortController() };
  const isCurrent = (): boolean => useWorkbench.getState().activity === activity;
  updateConversation(() => prepare(takeOver()));
  useWorkbench.setState({ activity, selection: undefined, halt: undefined });
  showConversation();
  dismissErrors();
  try {
    const halt = await advance(kind, isCurrent, activity.controller.signal);
    if (!isCurrent()) return;
    if (halt && ASKS_THE_USER.includes(halt.kind)) showWhatIsAsked();
    useWorkbench.setState({ halt });
  } catch (error) {
    notifyError(error);
  } finally {
    if (isCurrent()) useWorkbench.setState({ activity: undefined });
  }
}

/** A profile grows with the run, but only the timeline can ask the user for something. */
function showWhatIsAsked(): void {
  if (useUi.getState().view === 'profile') showPane('loop');
}

async function advance(
  kind: 'step' | 'run',
  isCurrent: () => boolean,
  signal: AbortSignal,
): Promise<Halt | undefined> {
  const { loop, resultSources } = await loadEngine();
  const { choice } = useModel.getState();
  const sends = nextStep(currentConversation()).kind === 'send';
  if (sends && choice === 'you' && !branchOf(currentConversation()).reply)
    return { kind: 'waiting', calls: [] };
  // The user writes one turn at a time, so with that source a Run is a Step.
  const runs = kind === 'run' && choice !== 'you';
  if (choice === 'api' && (sends || runs)) {
    const { asksBeforeSending } = await import('./findings/live');
    if (signal.aborted) return undefined;
    if (asksBeforeSending()) {
      showWhatIsAsked();
      return undefined;
    }
  }
  // Tools are run before a source is needed, so a missing key is no reason to refuse that step.
  const modelFor = await loadModelSource(sends || runs ? choice : 'simulator', runs ? 0 : STEP_PACE_MS);
  const host: LoopHost = {
    read: currentConversation,
    update: (change) => {
      if (isCurrent()) updateConversation(change);
    },
    modelFor,
    resultSources,
    stopsAtBreakpoints: true,
  };
  if (signal.aborted) return { kind: 'stopped' };
  const { requestLimit } = usePreferences.getState();
  return withBatchedUpdates(host, signal, (batched) =>
    runs ? loop.run(batched, signal, requestLimit) : loop.step(batched, signal),
  );
}

/** The loop, the SDK and the result sources are not needed to show the page. */
export async function loadEngine(): Promise<{
  loop: typeof import('@/lib/loop/loop');
  resultSources: ResultSources;
}> {
  const [loop, { resultSources }] = await Promise.all([
    import('@/lib/loop/loop'),
    import('./result-sources'),
  ]);
  return { loop, resultSources };
}
