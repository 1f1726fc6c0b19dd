import type { Conversation, Rebuilt } from '@/lib/conversation/conversation';
import { pathTo, type Exchange, type NodeId } from '@/lib/conversation/tree';
import { isError, type Report } from './check';
import { CLAUDE_CODE_TRANSCRIPT, fateInClaudeCode } from './claude-code';
import type { Finding } from './rule';

const CAVEATS: Record<Rebuilt | 'tidied' | 'accepted', string> = {
  tidied: 'This history was pieced together from records, and Claude Code tidies this before it sends.',
  accepted: 'This history was pieced together from records, and a later request was accepted.',
  converted: 'This history was converted from another format, and the program may tidy it before it sends.',
  'pieced-together':
    'This history was pieced together from records, and the program may tidy it before it sends.',
};

/** Whether the API would refuse it, if the history were sent as it stands. */
export const isFault = (finding: Finding): boolean => isError(finding) || finding.ifSent !== undefined;

/** On a rebuilt history that ends at `head`, only what is known to have been sent, or to be sent next, stays an error. */
export function asRebuilt(report: Report, conversation: Conversation, head: NodeId | null): Report {
  const rebuilt = conversation.imported?.rebuilt;
  if (!rebuilt || !report.findings.some(isError)) return report;
  const sent = lengthSent(conversation, head);
  const fateOf =
    conversation.imported?.format === CLAUDE_CODE_TRANSCRIPT
      ? fateInClaudeCode(conversation, head)
      : undefined;
  const findings = report.findings.map((finding): Finding => {
    const [root, index = 0] = finding.path;
    const wasSent = sent > (root === 'messages' ? Number(index) : 0);
    if (!isError(finding) || finding.recorded || wasSent) return finding;
    const fate = fateOf?.(finding);
    if (fate === 'sent-next') return finding;
    const { message } = finding;
    return {
      ...finding,
      severity: 'warning',
      message: `${message} ${CAVEATS[fate ?? rebuilt]}`,
      ifSent: message,
    };
  });
  return { ...report, findings };
}

/** Undoes `asRebuilt`, for a history that is to be sent next. */
export function asSent(report: Report): Report {
  if (!report.findings.some(({ ifSent }) => ifSent)) return report;
  const findings = report.findings.map(({ ifSent, ...finding }): Finding =>
    ifSent ? { ...finding, severity: 'error', message: ifSent } : finding,
  );
  return { ...report, findings };
}

/** How many of the messages some request carried just as they are. */
function lengthSent({ tree, imported }: Conversation, head: NodeId | null): number {
  const isExact = ({ source, inferred }: Exchange): boolean =>
    source !== 'recording' || (!inferred && imported?.rebuilt !== 'converted');
  const ends = new Set(tree.exchanges.filter(isExact).map(({ parent }) => parent));
  return pathTo(tree, head).findLastIndex((id) => ends.has(id)) + 1;
}
