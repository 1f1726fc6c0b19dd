import { wasRefused } from '@/lib/conversation/attempts';
import { forkWithMessages } from '@/lib/conversation/branches';
import { branchOf, withBranch, type BranchId, type Conversation } from '@/lib/conversation/conversation';
import { historyOf } from '@/lib/conversation/history';
import { sendersOf } from '@/lib/conversation/senders';
import { changedFields, isLeftToLoop } from '@/lib/conversation/setup-changes';
import { storyOf } from '@/lib/conversation/story';
import {
  messageAt,
  originalOf,
  pathTo,
  rowAt,
  stampAt,
  type Exchange,
  type NodeId,
  type Tree,
} from '@/lib/conversation/tree';
import { roleOf } from '@/lib/protocol/blocks';
import { chaptersCovered } from './chapters';
import { checkRequest, isError, type Report } from './check';
import { withOutcomes } from './outcomes';
import { dotted } from './path';
import { asRebuilt, isFault } from './rebuilt';
import { recordedResultsIn } from './recorded-results';
import { checkExchange, withRefusal } from './refusals';
import type { Repair } from './repair';
import type { Stance } from './request';
import type { Finding } from './rule';
import { lostCache } from './rules/outcomes';

/** Without a recorded request or response, what was imported can only be judged by its shape. */
function stanceOf({ imported, tree }: Conversation): Stance {
  return imported && tree.exchanges.length === 0 ? 'file' : 'record';
}

/** The current branch as it stands. Where it ends on a request that failed, it is known to be one. */
export function checkBranch(conversation: Conversation, as?: Stance): Report {
  const { head } = branchOf(conversation);
  const { tree } = conversation;
  const report = {
    ...withOutcomes(checkHistory(conversation, as), tree, head),
    recorded: recordedResultsIn(tree),
  };
  return as === 'request' ? report : asRebuilt(report, conversation, head);
}

function checkHistory(conversation: Conversation, as?: Stance): Report {
  const { tree } = conversation;
  const { head, setup } = branchOf(conversation);
  const { messages } = historyOf(conversation);
  const attempt = tree.exchanges.findLast(({ parent }) => parent === head);
  if (!attempt || !wasRefused(attempt)) return checkRequest(setup, messages, as ?? stanceOf(conversation));

  const sent = rowAt(tree.setups, attempt.setup);
  // The loop fills in what a file leaves out, and its own parameters.
  const asSent = { ...setup, version: setup.version ?? sent.version };
  const isUnchanged = changedFields(setup, sent, 'exactly').every((field) => isLeftToLoop(setup, field));
  const isOwn = attempt.source !== 'recording' || attempt.inferred;
  const report = checkRequest(asSent, messages, as ?? (isOwn ? 'record' : 'request'));
  return isUnchanged ? withRefusal(report, attempt) : report;
}

/** Every branch, and every recorded request. What several of them share is reported once. */
export function checkConversation(conversation: Conversation, as?: Stance): Finding[] {
  const { tree, branches } = conversation;
  const covered = chaptersCovered(conversation);
  const found = new Map<string, Finding>();
  const add = (report: Report, branch: BranchId, head: NodeId | null, requestLine?: number): void => {
    const nodes = report.findings.length > 0 ? pathTo(tree, head) : [];
    const isRewritten = storyOf(conversation, branch).chapters.length > 1;
    for (const bare of report.findings) {
      const finding = withLine(bare, tree, nodes, requestLine);
      const place = (isRewritten && placeByMessage(finding, tree, nodes)) || dotted(finding.path);
      // A warning may count something, such as calls, that differs from one request to the next.
      const key = `${finding.rule} ${place} ${finding.ifSent ?? (isError(finding) ? finding.message : '')}`;
      const known = found.get(key);
      if (!known || finding.recorded || (known.ifSent && isError(finding))) found.set(key, finding);
      else if (!known.line && finding.line)
        found.set(key, { ...known, line: finding.line, file: finding.file });
    }
  };
  branches.forEach(({ head }, current) => {
    if (covered.has(current)) return;
    const stance = current === conversation.current ? as : undefined;
    add(checkBranch({ ...conversation, current }, stance), current, head);
  });
  const { branchOf: senders } = sendersOf(conversation);
  const sent = tree.exchanges.map((exchange, id) => ({ exchange, branch: rowAt(senders, id) }));
  for (const { exchange, branch } of requestsToCheck(
    tree,
    sent.filter((one) => !covered.has(one.branch)),
  )) {
    const report = asRebuilt(checkExchange(tree, exchange), conversation, exchange.parent);
    add(report, branch, exchange.parent, exchange.line);
  }
  return [...found.values()];
}

/** A trim moves every message after it. A warning goes with its message, but a cache miss is about the place. */
function placeByMessage(finding: Finding, tree: Tree, nodes: readonly NodeId[]): string | undefined {
  const [field, index, ...within] = finding.path;
  const node = field === 'messages' ? originalOf(tree, nodes[Number(index)] ?? null) : null;
  if (node === null || isFault(finding) || finding.rule === lostCache.id) return undefined;
  return dotted(['message', rowAt(tree.nodes, node).message, ...within]);
}

/** The line of a finding's own block where that is known, else that of its request. */
function withLine(finding: Finding, tree: Tree, nodes: readonly NodeId[], requestLine?: number): Finding {
  const [field, message, , block] = finding.path;
  const node = field === 'messages' ? nodes[Number(message)] : undefined;
  const stamp = node === undefined ? undefined : stampAt(tree, node, Number(block) || 0);
  const line = stamp?.line ?? requestLine;
  return line ? { ...finding, line, ...(stamp?.file && { file: stamp.file }) } : finding;
}

/** Leaves out each request that a later one with the same set-up contains, which keeps a long log linear. */
function requestsToCheck<Sent extends { exchange: Exchange }>(tree: Tree, sent: readonly Sent[]): Sent[] {
  const covered = new Set<string>();
  return sent
    .toReversed()
    .filter(({ exchange }) => {
      const { setup, parent, inferred } = exchange;
      if (inferred) return wasRefused(exchange);
      const isCovered =
        parent !== null && covered.has(`${setup} ${parent}`) && roleOf(messageAt(tree, parent)) === 'user';
      for (
        let id = parent;
        id !== null && !covered.has(`${setup} ${id}`);
        id = rowAt(tree.nodes, id).parent
      ) {
        covered.add(`${setup} ${id}`);
      }
      return !isCovered || wasRefused(exchange);
    })
    .reverse();
}

/** A new branch that holds the repair. The one that was repaired stays as it was. */
export function forkWithRepair(conversation: Conversation, { report: { request } }: Repair): Conversation {
  const count = conversation.branches.filter(({ name }) => name.startsWith('repaired')).length;
  const forked = forkWithMessages(
    conversation,
    request.pairing.messages,
    count > 0 ? `repaired ${count + 1}` : 'repaired',
  );
  const { params, tools, betas } = request.setup;
  return withBranch(forked, {
    setup: { ...branchOf(conversation).setup, params, tools, ...(betas && { betas }), draft: undefined },
  });
}
