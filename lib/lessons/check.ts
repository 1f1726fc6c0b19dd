// Plays a lesson with nobody watching, to show that a learner can get through it.
import type { Path } from '@/lib/contract/path';
import type { Conversation } from '@/lib/conversation/conversation';
import { Unreadable } from '@/lib/formats/limits';
import type { ResultSources } from '@/lib/tools/source';
import type { Lesson } from './file';
import { isPassedByHand, lastFailure, standingOf, unmet } from './judge';
import { Player, type Scene } from './player';
import { lineIn, textsCutShort } from './read';

export interface CheckedStep {
  readonly name: string;
  /** Each has its `reason` and `line`. A sound step has none. */
  readonly faults: readonly Unreadable[];
}

/** Plays each step's solution, or each of its choices. It stops at a step that cannot be played at all. */
export async function checkLesson(
  lesson: Lesson,
  resultSources: ResultSources,
  signal?: AbortSignal,
): Promise<CheckedStep[]> {
  const player = new Player(lesson, resultSources, signal);
  const checked: CheckedStep[] = [];
  let scene: Scene | undefined;
  for (const [index, { name }] of lesson.steps.entries()) {
    try {
      scene = await player.arriveAt(index, scene);
      const before = index === 0 ? textsCutShort(lesson) : [];
      checked.push({ name, faults: [...before, ...(await faultsIn(scene, player))] });
    } catch (error) {
      if (!(error instanceof Unreadable)) throw error;
      return [...checked, { name, faults: [error] }];
    }
  }
  return checked;
}

/** Throws the first fault that `checkLesson` finds. */
export async function playThrough(...given: Parameters<typeof checkLesson>): Promise<void> {
  const [fault] = (await checkLesson(...given)).flatMap(({ faults }) => faults);
  if (fault) throw fault;
}

async function faultsIn(scene: Scene, player: Player): Promise<Unreadable[]> {
  const { lesson, index, step, start, goal } = scene;
  const faults: Unreadable[] = [];
  const add = (path: Path, reason: string): unknown =>
    faults.push(new Unreadable(reason, lineIn(lesson, ['steps', index, ...path])));
  const passes = (conversation: Conversation): boolean =>
    isPassedByHand(step) && standingOf(scene, conversation) === 'done';

  /** A prediction may well be that the request is refused, but no move that is refused is right. */
  const whyNot = (end: Conversation, isMove: boolean): string => {
    const failure = isMove && end !== start && lastFailure(end);
    if (failure) return `Its request got a ${failure.status}: ${failure.message}`;
    const failures = step.expect ? unmet(step.expect, start, end).join(' ') : '';
    return (
      failures || (isPassedByHand(step) && !passes(end) ? 'A model must write every turn that it adds.' : '')
    );
  };

  if (passes(start)) add(['expect'], 'This holds before the learner has done anything.');
  const reason = step.solution && whyNot(goal, true);
  if (reason) add(['solution'], `The solution does not pass. ${reason}`);
  for (const [nth, choice] of (step.choices ?? []).entries()) {
    const end = await player.attempt(scene, choice);
    const why = choice.right && whyNot(end, choice.play !== undefined);
    if (why) add(['choices', nth], `This choice is marked right, but does not pass. ${why}`);
    if (!choice.right && passes(end))
      add(['choices', nth], 'This choice meets `expect`, but is not marked right.');
  }
  return faults;
}
