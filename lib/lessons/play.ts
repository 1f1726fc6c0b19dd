import { newConversation, type Conversation } from '@/lib/conversation/conversation';
import type { LoopHost } from '@/lib/loop/host';
import { run, send, step } from '@/lib/loop/loop';
import { simulatorSource } from '@/lib/simulator';
import type { ResultSources } from '@/lib/tools/source';
import type { Action, Choice, Lesson, LessonStep, Question } from './lesson';

const LOOP = { step, run, send };

export interface Attempt {
  readonly conversation: Conversation;
  readonly passed: boolean;
}

/** Plays a lesson's actions through the real loop. It uses the simulator whatever the workbench is set to. */
export class Player {
  constructor(readonly resultSources: ResultSources) {}

  async perform(start: Conversation, actions: readonly Action[] = []): Promise<Conversation> {
    let conversation = start;
    const host: LoopHost = {
      read: () => conversation,
      update(change) {
        conversation = change(conversation);
      },
      get model() {
        return simulatorSource({ simulation: conversation.simulation });
      },
      resultSources: this.resultSources,
    };
    for (const action of actions) {
      if (typeof action === 'function') host.update(action);
      else await LOOP[action](host, new AbortController().signal);
    }
    return conversation;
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
