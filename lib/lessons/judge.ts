// Judges what a learner has done in the workbench.
import { branchOf, withBranch, type Conversation } from '@/lib/conversation/conversation';
import { historyOf } from '@/lib/conversation/history';
import { requestBody } from '@/lib/conversation/setup';
import { changedFields } from '@/lib/conversation/setup-changes';
import { exchangeAt, rowAt, type NodeId } from '@/lib/conversation/tree';
import { nextSetup } from '@/lib/loop/next-request';
import { nextStep } from '@/lib/loop/next-step';
import { isFailedResult, textOf } from '@/lib/protocol/blocks';
import type { Failure } from '@/lib/protocol/failure';
import { asString } from '@/lib/protocol/json';
import { sameMessage } from '@/lib/protocol/loose';
import { commonPrefixLength } from '@/lib/protocol/pairing';
import { validate } from '@/lib/protocol/schema';
import { judge, notWithin } from '@/lib/suites/judge';
import type { Goal, Hint, LessonStep } from './file';
import type { Scene } from './player';

/** `astray` where going on from here will not finish the step. */
export type Standing = 'done' | 'under-way' | 'astray';

/** A prediction, and a question with no `expect`, are passed only by choosing. */
export const isPassedByHand = ({ expect, choices }: LessonStep): boolean =>
  expect !== undefined && (choices?.some(({ play }) => play) ?? true);

export function standingOf(scene: Scene, conversation: Conversation): Standing {
  const { lesson, step, start, goal } = scene;
  const reached = lesson.follow_solution
    ? alongSolution(scene, conversation)
    : asFarAsSolution(scene, conversation);
  if (typeof reached === 'string') return reached;

  const { tree } = reached;
  const turns = turnsSince(start, reached);
  const isModels = (node: NodeId): boolean => {
    const { reply, source } = exchangeAt(tree, node) ?? {};
    return reply === node && (source === 'simulator' || source === 'api');
  };
  const last = exchangeAt(tree, turns.at(-1));
  if (!turns.every(isModels)) return 'astray';
  if (!last && turnsSince(start, goal).length > 0) return lesson.follow_solution ? 'astray' : 'under-way';

  // The set-up that was sent, since the learner may have edited it since.
  const setup = last ? rowAt(tree.setups, last.setup) : nextSetup(reached);
  const changed = changedFields(nextSetup(start), setup, 'exactly');
  const toChange = changedFields(branchOf(start).setup, branchOf(goal).setup, 'exactly');
  const isSetUp = !lesson.follow_solution || toChange.every((field) => changed.includes(field));
  if (isSetUp && unmet(step.expect, start, withBranch(reached, { setup })).length === 0) return 'done';
  return last && (lesson.follow_solution || hasEnded(reached)) ? 'astray' : 'under-way';
}

/** Early in a run, `never` and `at_most` hold of anything. */
function asFarAsSolution({ goal }: Scene, conversation: Conversation): Conversation | Standing {
  const isAsLong = historyOf(conversation).path.length >= historyOf(goal).path.length;
  return hasEnded(conversation) || (isAsLong && !hasEnded(goal)) ? conversation : 'under-way';
}

const hasEnded = (conversation: Conversation): boolean =>
  !['send', 'run-tools'].includes(nextStep(conversation).kind);

/** The work must keep the messages that it was given, and take the goal's course. What it ran beyond is left out. */
function alongSolution({ start, goal }: Scene, conversation: Conversation): Conversation | Standing {
  const [course, wanted] = [courseOf(conversation), courseOf(goal)];
  if (wanted.some((move, index) => index < course.length && move !== course[index])) return 'astray';
  if (sharedLength(conversation, goal) < sharedLength(start, goal)) return 'astray';
  if (course.length < wanted.length) return 'under-way';
  return withBranch(conversation, { head: historyOf(conversation).path[wanted.length - 1] ?? null });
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

const sharedLength = (left: Conversation, right: Conversation): number =>
  commonPrefixLength(historyOf(left).messages, historyOf(right).messages, sameMessage);

function turnsSince(start: Conversation, conversation: Conversation): NodeId[] {
  const { path, pairing } = historyOf(conversation);
  return pairing.entries
    .flatMap(({ role, index }) => (role === 'assistant' ? rowAt(path, index) : []))
    .filter((node) => node >= start.tree.nodes.length);
}

/** A sentence for each part of a goal that does not hold of the messages added since `start`. */
export function unmet(goal: Goal | undefined, start: Conversation, conversation: Conversation): string[] {
  const { stop_reason, request, result, ...expect } = goal ?? {};
  const { path, messages, pairing } = historyOf(conversation);
  const given = path.filter((node) => node < start.tree.nodes.length).length;
  const failures = [...judge(conversation, expect, given).failures];

  const response = exchangeAt(conversation.tree, turnsSince(start, conversation).at(-1))?.response;
  if (stop_reason) failures.push(...notWithin(stop_reason, response?.stop_reason, ['stop_reason']));
  if (request) failures.push(...notWithin(request, requestBody(branchOf(conversation).setup, messages), []));
  if (!result) return failures;

  const last = pairing.entries
    .slice(given)
    .flatMap(({ results }) => results)
    .at(-1)?.block;
  if (!last) return [...failures, 'No result was given.'];
  const { is_error = isFailedResult(last), contains = '', matches = '' } = result;
  const text = textOf(last.content);
  if (is_error !== isFailedResult(last))
    failures.push(`The result should ${is_error ? '' : 'not '}be an error.`);
  if (!text.includes(contains)) failures.push(`The result should contain "${contains}".`);
  if (validate({ pattern: matches }, text).mismatches?.length !== 0)
    failures.push(`The result should match /${matches}/.`);
  return failures;
}

export const hintFor = ({ step, start }: Scene, conversation: Conversation): Hint | undefined =>
  step.hints?.find(({ when }) => unmet({ valid_input: false, ...when }, start, conversation).length === 0);

/** Why the request that ended with the last message failed, where it did. */
export function lastFailure(conversation: Conversation): Failure | undefined {
  const exchange = conversation.tree.exchanges.at(-1);
  return exchange?.parent === branchOf(conversation).head ? exchange?.failure : undefined;
}
