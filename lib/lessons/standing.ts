import { branchOf, withBranch, type Conversation } from '@/lib/conversation/conversation';
import { historyOf } from '@/lib/conversation/history';
import { changedFields } from '@/lib/conversation/setup-changes';
import { exchangeAt, rowAt, type NodeId } from '@/lib/conversation/tree';
import { nextSetup } from '@/lib/loop/next-request';
import { isFailedResult } from '@/lib/protocol/blocks';
import { asString } from '@/lib/protocol/json';
import { sameMessage } from '@/lib/protocol/loose';
import { commonPrefixLength } from '@/lib/protocol/pairing';
import type { LessonStep } from './lesson';

/** A step as it opens, and as it ends for someone who gets it right. */
export interface Scene {
  readonly step: LessonStep;
  readonly start: Conversation;
  readonly goal: Conversation;
}

/** `astray` where going on from here cannot finish the step. */
export type Standing = 'done' | 'under-way' | 'astray';

/**
 * Judges what the learner has done in the workbench. A step's words describe its goal, and its `isDone` names only the
 * point of it, so the work must also have taken the goal's course, from the messages that it was given and with
 * responses that a model gave during this step.
 * Whatever the learner ran beyond the goal is left out.
 */
export function standingOf({ step, start, goal }: Scene, conversation: Conversation): Standing {
  const [course, wanted] = [courseOf(conversation), courseOf(goal)];
  if (wanted.some((move, index) => index < course.length && move !== course[index])) return 'astray';
  const { tree } = conversation;
  const { path, pairing, messages } = historyOf(conversation);
  const given = commonPrefixLength(historyOf(start).messages, historyOf(goal).messages, sameMessage);
  if (commonPrefixLength(messages, historyOf(goal).messages, sameMessage) < given) return 'astray';
  if (course.length < wanted.length) return 'under-way';

  const turns = pairing.entries
    .slice(0, wanted.length)
    .flatMap(({ role, index }) => (role === 'assistant' ? rowAt(path, index) : []))
    .filter((node) => node >= start.tree.nodes.length);
  const isModels = (node: NodeId): boolean => {
    const { reply, source } = exchangeAt(tree, node) ?? {};
    return reply === node && (source === 'simulator' || source === 'api');
  };
  const last = exchangeAt(tree, turns.at(-1));
  if (!last || !turns.every(isModels)) return 'astray';

  // The set-up that was sent, since the learner may have edited it since.
  const setup = rowAt(tree.setups, last.setup);
  const changed = changedFields(nextSetup(start), setup, 'exactly');
  const toChange = changedFields(branchOf(start).setup, branchOf(goal).setup, 'exactly');
  const reached = withBranch(conversation, { head: rowAt(path, wanted.length - 1), setup });
  return toChange.every((field) => changed.includes(field)) && step.isDone?.(reached) ? 'done' : 'astray';
}

/** For each message, what it does in the loop, whatever its words. */
function courseOf(conversation: Conversation): string[] {
  const { path, pairing } = historyOf(conversation);
  return pairing.entries.map(({ index, role, calls, results }) =>
    [
      role,
      asString(exchangeAt(conversation.tree, path[index])?.response?.stop_reason),
      ...calls.map(({ side }) => `${side} call`),
      ...results.map(({ side, block }) => `${side} ${isFailedResult(block) ? 'error' : 'result'}`),
    ].join(),
  );
}
