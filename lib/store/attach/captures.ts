import { create } from 'zustand';
import { CaptureKeeper, type Received } from '@/lib/attach/keeper';
import { withNextRequest, type Trial } from '@/lib/attach/verdict';
import type { Arrival, AttachNews } from '@/lib/local-api/attach';
import { unpackCaptures } from '@/lib/local-api/captured';
import { reopen } from '../library';
import { library } from '../saving';
import { notify, notifyError } from '../notices';
import { isEngaged, offerPage } from '../place';
import { useWorkbench } from '../workbench';

interface CapturesState {
  /** Those that this tab has received, newest first, as the program alone has made them. */
  readonly conversations: readonly Received[];
  /** How many requests have continued a conversation that is deleted. */
  readonly withheld: number;
  /** Whether each new conversation opens as it begins. */
  readonly follow: boolean;
  /** Oldest first, until the user dismisses them. */
  readonly trials: readonly Trial[];
}

export const useCaptures = create<CapturesState>(() => ({
  conversations: [],
  withheld: 0,
  follow: true,
  trials: [],
}));

const keeper = new CaptureKeeper(library, {
  deference(id) {
    const { conversation, activity } = useWorkbench.getState();
    return conversation.id === id ? { isRunning: activity !== undefined, isEngaged: isEngaged() } : {};
  },
  onDiverted: ({ title }, { name }) =>
    notify(`You went on from where the program was in "${title}", so it continues on the branch "${name}".`),
  onChange: () => useCaptures.setState({ conversations: keeper.conversations, withheld: keeper.withheld }),
});

/** True once every capture of the batch is saved. */
export async function keepCaptures({ batch, held }: AttachNews, isFirst: boolean): Promise<boolean> {
  const captures = unpackCaptures(batch);
  // A library that cannot be read is reported by the save.
  if (isFirst) await keeper.recall(captures).catch(() => {});
  for (const capture of captures) {
    if (!keeper.add(capture)) continue;
    judgeTrialBy(capture);
    if (capture.scenario || capture.source === 'you')
      useCaptures.setState(({ trials }) => ({ trials: [...trials, { capture }] }));
  }
  held.forEach(judgeTrialBy);
  const { isSaved, begun } = await keeper.save();
  if (begun && useCaptures.getState().follow && !useWorkbench.getState().scratch) {
    await offerPage(`Your program began "${begun.title}".`, () => reopen(begun.id)).catch(notifyError);
  }
  return isSaved;
}

function judgeTrialBy(next: Arrival): void {
  useCaptures.setState(({ trials }) => ({ trials: withNextRequest(trials, next) }));
}

export function dismissTrial(trial: Trial): void {
  useCaptures.setState(({ trials }) => ({ trials: trials.filter((other) => other !== trial) }));
}
