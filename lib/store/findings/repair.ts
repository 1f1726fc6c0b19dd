import { create } from 'zustand';
import { checkHistoryAhead } from '@/lib/contract/ahead';
import type { Report } from '@/lib/contract/check';
import { forkWithRepair } from '@/lib/contract/conversation';
import { repairing, type Repair } from '@/lib/contract/repair';
import type { Finding } from '@/lib/contract/rule';
import { branchOf } from '@/lib/conversation/conversation';
import t from '@/lib/messages/en/problems';
import { inSlices } from '@/lib/util/next-task';
import { changeBranch, stop } from '../activity';
import { branchLabel } from '../labels';
import { notify, notifyError } from '../notices';
import { closeDialog, openDialog } from '../ui';
import { currentConversation } from '../workbench';
import { affectsRequest } from './watch';

export interface Proposal {
  readonly original: Report;
  readonly repair: Repair;
}

/** The repair that is on show, and not yet applied. */
export const useProposal = create<{ readonly proposal?: Proposal }>(() => ({}));

/** Shows what fixing these findings, or else every error, would change. */
export function proposeRepair(original: Report, chosen?: readonly Finding[]): void {
  stop();
  const begun = currentConversation();
  const isUnchanged = (): boolean => !affectsRequest(currentConversation(), begun);
  function* propose(): Generator<undefined> {
    const steps = repairing(original, chosen);
    let step = steps.next();
    for (; !step.done; step = steps.next())
      yield* checkHistoryAhead(step.value, original.request.pairing.messages);
    yield;
    useProposal.setState({ proposal: { original, repair: step.value } });
    openDialog('repair');
  }
  inSlices(propose(), isUnchanged).catch(notifyError);
}

export function dismissRepair(): void {
  useProposal.setState({ proposal: undefined });
  closeDialog();
}

export function applyRepair({ repair }: Proposal): void {
  const { name } = branchOf(currentConversation());
  changeBranch((conversation) => forkWithRepair(conversation, repair));
  dismissRepair();
  notify(t.repaired({ name: branchLabel(name) }));
}
