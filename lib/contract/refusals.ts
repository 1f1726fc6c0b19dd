import { wasRefused } from '@/lib/conversation/attempts';
import { messagesTo, rowAt, type Exchange, type Tree } from '@/lib/conversation/tree';
import t from '@/lib/messages/en/findings';
import { isThinking } from '@/lib/protocol/blocks';
import { locate, readApiError } from './api-error';
import { thinkingFrom } from './binding';
import { checkRequest, type Report } from './check';
import { withOutcomes } from './outcomes';
import { valueAt, type Path } from './path';
import { bodyOf } from './request';
import { dropBlocks } from './results';
import type { Finding } from './rule';

/** A recorded request. Where it was refused, the API's answer is tied to the place that it names. */
export function checkExchange(tree: Tree, exchange: Exchange): Report {
  const { setup, parent, inferred } = exchange;
  const report = checkRequest(
    rowAt(tree.setups, setup),
    messagesTo(tree, parent),
    inferred ? 'record' : 'request',
  );
  return withOutcomes(withRefusal(report, exchange), tree, parent);
}

export function withRefusal(report: Report, exchange: Exchange): Report {
  if (!exchange.failure || !wasRefused(exchange)) return report;
  const { message: recorded } = exchange.failure;
  const error = readApiError(recorded);
  const target = locate(error, report);
  if (target?.finding) {
    const confirmed: Finding = { ...target.finding, severity: 'error', recorded };
    return {
      ...report,
      findings: report.findings.map((finding) => (finding === target.finding ? confirmed : finding)),
    };
  }
  // A record may end anywhere, but this one was sent as it ends.
  const { setup, pairing } = report.request;
  const atEnd = locate(error, checkRequest(setup, pairing.messages, 'request'))?.finding;
  if (atEnd?.path[0] === 'messages')
    return { ...report, findings: [{ ...atEnd, severity: 'error', recorded }, ...report.findings] };
  // The simulator's refusals are the checker's own, and a 400 for a spent balance says nothing of the request.
  const [rule] = error.rules;
  if (exchange.source === 'simulator' || (!rule && !error.path)) return report;
  const unforeseen: Finding = {
    rule: rule?.id ?? 'refused',
    severity: 'error',
    path: target?.path ?? ['messages'],
    message: `The API refused this request, though the trace does not show the fault.${exchange.inferred ? ' If the file was mended since, this is only the record of the old refusal.' : ''}`,
    cause: rule?.cause ?? t.sentMayDiffer,
    recorded,
    fix: thinkingFix(target?.path, report),
  };
  return { ...report, findings: [unforeseen, ...report.findings] };
}

/** Thinking that the API has refused cannot be mended, only removed, with all that follows it. */
function thinkingFix(path: Path | undefined, { request }: Report): Finding['fix'] {
  if (!path || !isThinking(valueAt(bodyOf(request), path))) return undefined;
  return () => dropBlocks(t.removeThinking, thinkingFrom(request, Number(path[1])));
}
