import type { Conversation } from '@/lib/conversation/conversation';
import type { Text } from './text';

export type Change = (conversation: Conversation) => Conversation;

/** The real loop's Step or Run, a request with the history just as it stands, or a change to the conversation. */
export type Action = 'step' | 'run' | 'send' | Change;

export type Check = (conversation: Conversation) => boolean;

/** A lesson's file exports its steps. The first one's `start` opens a conversation. */
export type Lesson = readonly [LessonStep, ...LessonStep[]];

export type LessonStep = Task | Question;

interface Common {
  /** Done on arrival, to the conversation as the right way through the step before leaves it. */
  readonly start?: readonly Action[];
  readonly text: Text;
  readonly aid?: 'loop-code' | 'round-trips';
  readonly ask: Text;
  /** Shown once the step is passed. */
  readonly outcome: Text;
}

/** Something to do in the workbench. */
export interface Task extends Common {
  readonly isDone: Check;
  /** Wrong turns that deserve an explanation. */
  readonly misses?: readonly { readonly when: Check; readonly why: Text }[];
  /** For "Show me", and the course that the learner's own work must take (see `standingOf`). */
  readonly solution: readonly Action[];
}

/** A move to choose, or a prediction to make. Each attempt starts from where the step did. */
export interface Question extends Common {
  readonly choices: readonly Choice[];
  /** Done after any choice. */
  readonly afterwards?: readonly Action[];
  /** Judges a move, whether it was chosen here or made in the workbench. */
  readonly isDone?: Check;
}

export interface Choice {
  readonly label: Text;
  /** The move. */
  readonly play?: readonly Action[];
  /** Whether the prediction came true. A question with these and no `isDone` is passed only by choosing. */
  readonly holds?: Check;
  /** Shown where the choice does not pass. */
  readonly why?: Text;
}
