import { create } from 'zustand';
import type { Report } from '@/lib/contract/check';
import { checkForLive } from '@/lib/contract/live';
import type { Conversation } from '@/lib/conversation/conversation';
import { currentConversation } from '../workbench';
import { proposeRepair } from './repair';

/** By conversation, the rules that the user has chosen to overrule. A gateway may well take what the API does not. */
export const useOverruled = create<Readonly<Record<string, readonly string[]>>>(() => ({}));

/** What the real API would refuse in the current branch, less what the user has chosen to send anyway. */
export function objectionsTo(conversation: Conversation): Report {
  const report = checkForLive(conversation);
  const overruled = useOverruled.getState()[conversation.id] ?? [];
  return { ...report, findings: report.findings.filter(({ rule }) => !overruled.includes(rule)) };
}

export function overrule({ findings }: Report): void {
  const { id } = currentConversation();
  useOverruled.setState((all) => ({ [id]: [...(all[id] ?? []), ...findings.map(({ rule }) => rule)] }));
}

/** Before a request goes to the real API. True where a repair is now on show, and nothing is to be sent. */
export function asksBeforeSending(): boolean {
  const report = objectionsTo(currentConversation());
  const canMend = report.findings.some(({ fix }) => fix);
  if (canMend) proposeRepair(report, report.findings);
  return canMend;
}
