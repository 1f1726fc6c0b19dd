import { create } from 'zustand';
import type { Report } from '@/lib/contract/check';
import { forkWithRepair } from '@/lib/contract/conversation';
import { repair, type Repair } from '@/lib/contract/repair';
import type { Finding } from '@/lib/contract/rule';
import { branchOf } from '@/lib/conversation/conversation';
import t from '@/lib/messages/en/problems';
import { changeBranch, stop } from '../activity';
import { branchLabel } from '../labels';
import { notify } from '../notices';
import { closeDialog, openDialog } from '../ui';
import { currentConversation } from '../workbench';

export interface Proposal {
  readonly original: Report;
  readonly repair: Repair;
}

/** The repair that is on show, and not yet applied. */
export const useProposal = create<{ readonly proposal?: Proposal }>(() => ({}));

/** Shows what fixing these findings, or else every error, would change. */
export function proposeRepair(original: Report, chosen?: readonly Finding[]): void {
  stop();
  useProposal.setState({ proposal: { original, repair: repair(original, chosen) } });
  openDialog('repair');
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
