// What must change before a branch can go to the real API: it was simulated, edited, or written for another platform.
import { branchOf, type Conversation } from '@/lib/conversation/conversation';
import { historyOf } from '@/lib/conversation/history';
import { DEFAULT_PARAMS, toolFor } from '@/lib/conversation/setup';
import { exchangeAt, messageAt, rowAt, type NodeId, type Tree } from '@/lib/conversation/tree';
import { blocksOf, isThinking } from '@/lib/protocol/blocks';
import { sameMessage } from '@/lib/protocol/loose';
import { API_VERSION } from '@/lib/protocol/models';
import { samePreamble } from './binding';
import { checkRequest, isError, type Report } from './check';
import { forkWithRepair } from './conversation';
import { repair, type Change } from './repair';
import type { Finding } from './rule';
import { apiVersion } from './rules/api-version';
import { cloudModel } from './rules/cloud-model';
import { headerInBody } from './rules/header-in-body';
import { sampling } from './rules/sampling';
import { simulatedContent } from './rules/simulated-content';
import { thinkingBinding } from './rules/thinking-binding';
import { thinkingSignature } from './rules/thinking-signature';

/** These only ever warn, since the simulator takes back what they find. */
const OF_HISTORY = new Set([simulatedContent, thinkingBinding].map(({ id }) => id));
/** These find what was right where the trace came from, or was lost on its way here. */
const OF_IMPORTS = new Set(
  [headerInBody, cloudModel, apiVersion, sampling, thinkingSignature].map(({ id }) => id),
);

const standsInTheWay = (finding: Finding): boolean =>
  OF_HISTORY.has(finding.rule) || (OF_IMPORTS.has(finding.rule) && isError(finding));

/** Judges the current branch with the model and the version that would be sent, where it names none. */
export function checkForLive(conversation: Conversation): Report {
  const { setup } = branchOf(conversation);
  const params = { ...setup.params, model: setup.params.model ?? DEFAULT_PARAMS.model };
  const sent = { ...setup, params, version: setup.version ?? API_VERSION };
  const live = { editedFrom: firstUnboundThinking(conversation) };
  const report = checkRequest(sent, historyOf(conversation).messages, 'record', live);
  return { ...report, findings: report.findings.filter(standsInTheWay) };
}

/** One fix may overlap another, and have to wait. */
const MOST_PASSES = 3;

/** For where nobody can be asked: the conversation on a branch that the API can take, and what was changed for it. */
export function mendForLive(
  original: Conversation,
  isWanted: (finding: Finding) => boolean = () => true,
): { conversation: Conversation; changes: Change[] } {
  let conversation = original;
  const changes: Change[] = [];
  for (let pass = 0; pass < MOST_PASSES; pass++) {
    const report = checkForLive(conversation);
    const mended = repair(report, report.findings.filter(isWanted));
    if (mended.changes.length === 0) break;
    conversation = forkWithRepair(conversation, mended);
    changes.push(...mended.changes);
  }
  return { conversation, changes };
}

/** The first message whose thinking would be sent after something other than what it was signed with. */
function firstUnboundThinking(conversation: Conversation): number | undefined {
  const { tree, imported } = conversation;
  const { setup } = branchOf(conversation);
  const { path, pairing } = historyOf(conversation);
  const isSameSetup = tree.setups.map((other) => samePreamble(other, setup));
  const sameHistory = historyComparer(tree);
  // Where no exchange is recorded, only a gap in the set-up shows that the messages came without it.
  const isSetupMissing =
    imported?.rebuilt !== undefined ||
    setup.params.model === undefined ||
    pairing.entries.some(({ calls }) =>
      calls.some(({ side, block }) => side === 'client' && !toolFor(setup, block)),
    );
  const index = path.findIndex((id) => {
    if (!blocksOf(messageAt(tree, id)).some(isThinking)) return false;
    const exchange = exchangeAt(tree, id);
    if (!exchange) return imported !== undefined && isSetupMissing;
    if (exchange.source === 'simulator') return false;
    if (exchange.inferred && (exchange.source !== 'recording' || imported?.rebuilt)) return true;
    return !isSameSetup[exchange.setup] || !sameHistory(rowAt(tree.nodes, id).parent, exchange.parent);
  });
  return index >= 0 ? index : undefined;
}

/** Remembers the pairs that it has found equal, so that going down a path takes one pass in all. */
function historyComparer(tree: Tree): (left: NodeId | null, right: NodeId | null) => boolean {
  const equal = new Map<NodeId, NodeId>();
  return (leftEnd, rightEnd) => {
    let [left, right] = [leftEnd, rightEnd];
    while (left !== right) {
      if (left === null || right === null) return false;
      if (equal.get(left) === right) break;
      if (!sameMessage(messageAt(tree, left), messageAt(tree, right))) return false;
      [left, right] = [rowAt(tree.nodes, left).parent, rowAt(tree.nodes, right).parent];
    }
    if (leftEnd !== null && rightEnd !== null) equal.set(leftEnd, rightEnd);
    return true;
  };
}
