import { create } from 'zustand';
import { CaptureKeeper } from '@/lib/attach/keeper';
import { judge, type Verdict } from '@/lib/attach/verdict';
import type { Conversation } from '@/lib/conversation/conversation';
import type { Arrival, AttachNews, Capture } from '@/lib/local-api/attach';
import { unpackCaptures } from '@/lib/local-api/captured';
import { reopen } from '../library';
import { library } from '../saving';
import { notify, notifyError } from '../notices';
import { isEngaged, offerPage } from '../place';
import { useWorkbench } from '../workbench';

interface CapturesState {
  /** Those that this tab has received, newest first, as the program alone has made them. */
  readonly conversations: readonly Conversation[];
  /** How many requests have continued a conversation that is deleted. */
  readonly withheld: number;
  /** Whether each new conversation opens as it begins. */
  readonly follow: boolean;
  /** The last turn that the user wrote or injected, and what the program's next request made of it. */
  readonly trial?: { readonly capture: Capture; readonly verdict?: Verdict };
}

export const useCaptures = create<CapturesState>(() => ({ conversations: [], withheld: 0, follow: true }));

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
export async function keepCaptures({ batch, held }: AttachNews): Promise<boolean> {
  for (const capture of unpackCaptures(batch)) {
    if (!keeper.add(capture)) continue;
    judgeTrialBy(capture);
    if (capture.scenario || capture.source === 'you') useCaptures.setState({ trial: { capture } });
  }
  held.forEach(judgeTrialBy);
  const { isSaved, begun } = await keeper.save();
  if (begun && useCaptures.getState().follow && !useWorkbench.getState().scratch) {
    await offerPage(`Your program began "${begun.title}".`, () => reopen(begun.id)).catch(notifyError);
  }
  return isSaved;
}

function judgeTrialBy(next: Arrival): void {
  const { trial } = useCaptures.getState();
  const verdict = trial && !trial.verdict && judge(trial.capture, next);
  if (verdict) useCaptures.setState({ trial: { ...trial, verdict } });
}
