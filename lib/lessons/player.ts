import type { Path } from '@/lib/contract/path';
import type { Conversation } from '@/lib/conversation/conversation';
import { Unreadable } from '@/lib/formats/limits';
import { Runner } from '@/lib/loop/runner';
import { messageOf } from '@/lib/protocol/failure';
import { simulatorSource } from '@/lib/simulator';
import type { ResultSources } from '@/lib/tools/source';
import { openingOf, withChange } from './changes';
import { hasOpening, type Action, type Choice, type Lesson, type LessonStep } from './file';
import { lineIn } from './read';

/** A step as it opens, and as it ends for someone who gets it right. */
export interface Scene {
  readonly lesson: Lesson;
  readonly index: number;
  readonly step: LessonStep;
  readonly start: Conversation;
  readonly goal: Conversation;
}

/**
 * Plays a lesson through the real loop, on the simulator whatever the workbench is set to. Throws `Unreadable`, with
 * the line, at an action that cannot be played.
 */
export class Player {
  constructor(
    readonly lesson: Lesson,
    readonly resultSources: ResultSources,
    readonly signal?: AbortSignal,
  ) {}

  /** A step opens as for someone who got those before it right, so nothing that the learner did can spoil it. */
  async arriveAt(index: number, before?: Scene): Promise<Scene> {
    const { lesson } = this;
    const step = lesson.steps[index];
    if (!step) throw new RangeError(`The lesson has no step ${index + 1}.`);
    const opening =
      index === 0 || hasOpening(step)
        ? openingOf(lesson, step)
        : (before ?? (await this.arriveAt(index - 1))).goal;
    const start = await this.#perform(opening, step.start, [index, 'start'], step.name);
    const right = step.choices?.find((choice) => choice.right);
    const goal = await (right
      ? this.attempt({ index, step, start }, right)
      : this.#perform(start, step.solution, [index, 'solution'], step.name));
    return { lesson, index, step, start, goal };
  }

  async attempt(
    { index, step, start }: Pick<Scene, 'index' | 'step' | 'start'>,
    choice: Choice,
  ): Promise<Conversation> {
    const at = [index, 'choices', step.choices?.indexOf(choice) ?? 0, 'play'];
    const branch = choice.label.replaceAll('`', '');
    const played = await this.#perform(start, choice.play, at, branch);
    return this.#perform(played, step.afterwards, [index, 'afterwards'], branch);
  }

  async #perform(
    start: Conversation,
    actions: readonly Action[] | undefined,
    at: Path,
    branch: string,
  ): Promise<Conversation> {
    const { lesson, resultSources, signal } = this;
    const runner = new Runner(start, { modelFor: simulatorSource, resultSources }, signal);
    for (const [index, action] of (actions ?? []).entries()) {
      try {
        if (typeof action === 'string') await runner[action]();
        else
          runner.update((conversation) => withChange(conversation, action, { mocks: lesson.mocks, branch }));
      } catch (error) {
        throw new Unreadable(messageOf(error), lineIn(lesson, ['steps', ...at, index]));
      }
      signal?.throwIfAborted();
    }
    return runner.conversation;
  }
}
