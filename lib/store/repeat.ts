import { create } from 'zustand';
import type { BranchId, Conversation } from '@/lib/conversation/conversation';
import { NOTHING_SPENT, type Spending } from '@/lib/experiments/budget';
import { graft } from '@/lib/experiments/graft';
import {
  repeat,
  type RepeatEnding,
  type RepeatHost,
  type RepeatPlan,
  type RepeatRun,
  type Variant,
} from '@/lib/experiments/repeat';
import { simulatorSource } from '@/lib/simulator';
import { abandonActivity } from './activity';
import { openConversation, openSaved } from './library';
import { apiSource } from './model';
import { goToBranch } from './navigation';
import { notify, notifyError } from './notices';
import { holdPage, inPlace } from './place';
import { resultSources } from './result-sources';
import { closeDialog, openDialog, useUi } from './ui';
import { currentConversation, updateConversation } from './workbench';

export type RepeatModelSource = 'api' | 'simulator';

export interface Experiment {
  readonly plan: RepeatPlan;
  readonly source: RepeatModelSource;
  readonly variants: readonly Variant[];
  /** In the order in which they ended. */
  readonly runs: readonly RepeatRun[];
  readonly spending: Spending;
  /** Present while it is under way. */
  readonly controller?: AbortController;
  readonly ending?: RepeatEnding;
}

/** Each conversation's latest repeat, by its id. Only runs that are kept as branches are saved. */
export const useRepeats = create<Readonly<Record<string, Experiment>>>(() => ({}));

const keptAs = new WeakMap<RepeatRun, BranchId>();

const controllerOf = ({ id }: Conversation): AbortController | undefined =>
  useRepeats.getState()[id]?.controller;

/** It belongs to the open conversation, and goes on if another is opened. */
export async function startRepeat(
  plan: RepeatPlan,
  variants: readonly Variant[],
  source: RepeatModelSource,
): Promise<void> {
  const conversation = currentConversation();
  const { id } = conversation;
  const controller = new AbortController();
  const update = (change: (experiment: Experiment) => Partial<Experiment>): void => {
    const experiment = useRepeats.getState()[id];
    if (experiment?.controller === controller)
      useRepeats.setState({ [id]: { ...experiment, ...change(experiment) } });
  };
  try {
    const api = source === 'api' ? await inPlace(apiSource()) : undefined;
    const host: RepeatHost = {
      modelFor: api ? () => api : simulatorSource,
      resultSources,
      onSpend: (spending) => update(() => ({ spending })),
      onRun: (run) => update(({ runs }) => ({ runs: [...runs, run] })),
    };
    // The second click of a double click.
    if (controllerOf(conversation)) return;
    useRepeats.setState({ [id]: { plan, source, variants, runs: [], spending: NOTHING_SPENT, controller } });
    const ending = await holdPage(repeat(variants, plan, host, controller.signal));
    update(() => ({ ending }));
  } catch (error) {
    controller.abort();
    notifyError(error);
  }
  update(() => ({ controller: undefined }));
  const isShown = useUi.getState().dialog === 'repeat' && currentConversation().id === id;
  if (!controller.signal.aborted && !isShown) announce('The repeat has ended.', conversation);
}

function announce(news: string, conversation: Conversation): void {
  const show = async (): Promise<void> => {
    const isOpen = currentConversation().id === conversation.id || (await openSaved(conversation.id));
    // An example is not saved until it is changed.
    if (!isOpen) openConversation(conversation, { save: 'once-changed' });
    openDialog('repeat');
  };
  notify(news, { action: { label: 'Show', run: () => void show().catch(notifyError) } });
}

/** Closes the dialog. Runs that may be spending money do not go on unannounced. */
export function leaveRepeat(): void {
  closeDialog();
  if (controllerOf(currentConversation())) announce('The repeat goes on.', currentConversation());
}

export function stopRepeat(): void {
  controllerOf(currentConversation())?.abort();
}

/** Saves a run with the conversation, once. */
function keepRun(run: RepeatRun): BranchId {
  const known = keptAs.get(run);
  if (known !== undefined) return known;
  abandonActivity();
  const { variant, number, conversation: offshoot } = run;
  const branch = currentConversation().branches.length;
  updateConversation((conversation) =>
    graft(conversation, variant.start.tree, offshoot, `run ${number} of ${variant.name}`),
  );
  keptAs.set(run, branch);
  return branch;
}

export function keepRuns(runs: readonly RepeatRun[]): void {
  closeDialog();
  try {
    runs.forEach(keepRun);
    notify(`Kept ${runs.length === 1 ? 'the run as a branch' : `${runs.length} runs as branches`}.`);
  } catch (error) {
    notifyError(error);
  }
}

export function openRun(run: RepeatRun): void {
  leaveRepeat();
  try {
    goToBranch(keepRun(run));
  } catch (error) {
    notifyError(error);
  }
}
