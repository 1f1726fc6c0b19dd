import { branchOf, type Conversation } from '@/lib/conversation/conversation';
import { historyOf } from '@/lib/conversation/history';
import { exchangeAt, messageAt, rowAt, type NodeId, type Tree } from '@/lib/conversation/tree';
import { blocksOf, isThinking } from '@/lib/protocol/blocks';
import { sameMessage } from '@/lib/protocol/loose';
import { samePreamble } from './binding';
import { checkRequest, type Report } from './check';
import { simulatedContent } from './rules/simulated-content';
import { thinkingBinding } from './rules/thinking-binding';

const LIVE_RULES = new Set([simulatedContent.id, thinkingBinding.id]);

/** What the current branch holds that the simulator takes back, but the real API cannot. */
export function checkForLive(conversation: Conversation): Report {
  const live = { editedFrom: firstEditedThinking(conversation) };
  const report = checkRequest(branchOf(conversation).setup, historyOf(conversation).messages, 'record', live);
  return { ...report, findings: report.findings.filter(({ rule }) => LIVE_RULES.has(rule)) };
}

function firstEditedThinking(conversation: Conversation): number | undefined {
  const { tree } = conversation;
  const { setup } = branchOf(conversation);
  const isSameSetup = tree.setups.map((other) => samePreamble(other, setup));
  const sameHistory = historyComparer(tree);
  const index = historyOf(conversation).path.findIndex((id) => {
    const exchange = exchangeAt(tree, id);
    if (!exchange || exchange.source === 'simulator' || !blocksOf(messageAt(tree, id)).some(isThinking))
      return false;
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
