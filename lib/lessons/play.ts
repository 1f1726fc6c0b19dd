import { newConversation, type Conversation } from '@/lib/conversation/conversation';
import { Runner } from '@/lib/loop/runner';
import { simulatorSource } from '@/lib/simulator';
import type { ResultSources } from '@/lib/tools/source';
import type { Action, Choice, Lesson, LessonStep, Question } from './lesson';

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

  /** The conversation as a step opens for someone who got the steps before it right. */
  async arriveAt(lesson: Lesson, index: number): Promise<Conversation> {
    let conversation = newConversation('');
    for (const earlier of lesson.slice(0, index)) {
      conversation = await this.#solve(await this.perform(conversation, earlier.start), earlier);
    }
    return this.perform(conversation, lesson[index]?.start);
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
