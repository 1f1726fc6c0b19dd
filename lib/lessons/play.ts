import { newConversation, type Conversation } from '@/lib/conversation/conversation';
import { Runner } from '@/lib/loop/runner';
import { simulatorSource } from '@/lib/simulator';
import type { ResultSources } from '@/lib/tools/source';
import type { Action, Choice, Lesson, LessonStep, Question } from './lesson';
import type { Scene } from './standing';

export interface Attempt {
  readonly conversation: Conversation;
  readonly passed: boolean;
}

/** Plays a lesson's actions through the real loop. It uses the simulator whatever the workbench is set to. */
export class Player {
  constructor(readonly resultSources: ResultSources) {}

  async perform(start: Conversation, actions: readonly Action[] = []): Promise<Conversation> {
    const runner = new Runner(start, { modelFor: simulatorSource, resultSources: this.resultSources });
    for (const action of actions) {
      if (typeof action === 'function') runner.update(action);
      else await runner[action]();
    }
    return runner.conversation;
  }

  async attempt(start: Conversation, question: Question, choice: Choice): Promise<Attempt> {
    const conversation = await this.perform(start, [...(choice.play ?? []), ...(question.afterwards ?? [])]);
    return { conversation, passed: (choice.holds ?? question.isDone)?.(conversation) ?? false };
  }

  /** A step opens as for someone who got those before it right, so nothing that the learner did can spoil it. */
  async arriveAt(lesson: Lesson, index: number): Promise<Scene> {
    const step = lesson[index];
    if (!step) throw new RangeError(`The lesson has no step ${index + 1}.`);
    const before = index === 0 ? newConversation('') : (await this.arriveAt(lesson, index - 1)).goal;
    const start = await this.perform(before, step.start);
    return { step, start, goal: await this.#solve(start, step) };
  }

  async #solve(start: Conversation, lessonStep: LessonStep): Promise<Conversation> {
    if ('solution' in lessonStep) return this.perform(start, lessonStep.solution);
    for (const choice of lessonStep.choices) {
      const { conversation, passed } = await this.attempt(start, lessonStep, choice);
      if (passed) return conversation;
    }
    throw new Error(`No choice passes: ${lessonStep.ask.en}`);
  }
}
