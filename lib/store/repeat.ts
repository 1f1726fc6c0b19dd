import { create } from 'zustand';
import type { BranchId } from '@/lib/conversation/conversation';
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
import { apiSource } from './model';
import { goToBranch } from './navigation';
import { notify, notifyError } from './notices';
import { resultSources } from './result-sources';
import { closeDialog, openDialog, useUi } from './ui';
import { currentConversation, updateConversation, useWorkbench } from './workbench';

export type RepeatSource = 'api' | 'simulator';

export interface Experiment {
  readonly plan: RepeatPlan;
  readonly source: RepeatSource;
  readonly variants: readonly Variant[];
  /** In the order in which they ended. */
  readonly runs: readonly RepeatRun[];
  readonly spent: number;
  /** Present while it is under way. */
  readonly controller?: AbortController;
  readonly ending?: RepeatEnding;
}

/** The latest repeat in the open conversation. Only runs that are kept as branches are saved. */
export const useRepeat = create<{ readonly experiment?: Experiment }>(() => ({}));

const SHOW = { label: 'Show', run: () => openDialog('repeat') };

const keptAs = new WeakMap<RepeatRun, BranchId>();

useWorkbench.subscribe(({ conversation }, before) => {
  if (conversation.id === before.conversation.id) return;
  stopRepeat();
  useRepeat.setState({ experiment: undefined });
});

export async function startRepeat(
  plan: RepeatPlan,
  variants: readonly Variant[],
  source: RepeatSource,
): Promise<void> {
  const controller = new AbortController();
  const update = (change: (experiment: Experiment) => Partial<Experiment>): void => {
    const { experiment } = useRepeat.getState();
    if (experiment?.controller === controller)
      useRepeat.setState({ experiment: { ...experiment, ...change(experiment) } });
  };
  try {
    const api = source === 'api' ? await apiSource() : undefined;
    const host: RepeatHost = {
      modelFor: api ? () => api : simulatorSource,
      resultSources,
      onSpend: (spent) => update(() => ({ spent })),
      onRun: (run) => update(({ runs }) => ({ runs: [...runs, run] })),
    };
    stopRepeat();
    useRepeat.setState({ experiment: { plan, source, variants, runs: [], spent: 0, controller } });
    const ending = await repeat(variants, plan, host, controller.signal);
    update(() => ({ ending }));
  } catch (error) {
    controller.abort();
    notifyError(error);
  }
  update(() => ({ controller: undefined }));
  if (!controller.signal.aborted && useUi.getState().dialog !== 'repeat')
    notify('The repeat has ended.', { action: SHOW });
}

/** Closes the dialog. Runs that may be spending money do not go on unannounced. */
export function leaveRepeat(): void {
  closeDialog();
  if (useRepeat.getState().experiment?.controller) notify('The repeat goes on.', { action: SHOW });
}

export function stopRepeat(): void {
  useRepeat.getState().experiment?.controller?.abort();
}

/** Saves a run with the conversation, once. */
export function keepRun(run: RepeatRun): BranchId {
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

export function openRun(run: RepeatRun): void {
  leaveRepeat();
  goToBranch(keepRun(run));
}
