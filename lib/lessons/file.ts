// A lesson as it is written. Teachers' files rely on these names, and `schema.ts` describes the same shape.
import type { Scenario } from '@/lib/conversation/simulation';
import type { Json, JsonObject } from '@/lib/protocol/json';
import type { Case, Expectations, ToolChanges } from '@/lib/suites/file';

export const LESSON_VERSION = 1;
export const AIDS = ['loop-code', 'round-trips'] as const;
const OPENING_KEYS = ['request', 'tools', 'mocks', 'prompt', 'messages', 'script'] as const;

/** A conversation to start from, in the words of a suite's case. */
export interface Opening extends Pick<Case, (typeof OPENING_KEYS)[number]> {
  readonly tools?: readonly JsonObject[];
}

/** The front matter. */
export interface LessonFile extends Opening {
  /** Of the format. A file without one is version 1. */
  readonly version?: typeof LESSON_VERSION;
  readonly title: string;
  readonly summary?: string;
  /** A BCP 47 tag. By default, `en`. */
  readonly lang?: string;
  readonly betas?: readonly string[];
  /** Work by hand must take the solution's course, as well as meet `expect`. */
  readonly follow_solution?: boolean;
  readonly steps: readonly WrittenStep[];
}

/** With any key of an `Opening` it starts a new conversation. Otherwise it goes on from the step before. */
export interface WrittenStep extends Opening {
  /** The `##` heading of its words in the body. */
  readonly name: string;
  readonly aid?: (typeof AIDS)[number];
  /** Played before the learner arrives. */
  readonly start?: readonly Action[];
  readonly expect?: Goal;
  readonly solution?: readonly Action[];
  readonly hints?: readonly Hint[];
  readonly choices?: readonly Choice[];
  /** Played after any choice. */
  readonly afterwards?: readonly Action[];
}

export interface Choice {
  readonly label: string;
  readonly right?: boolean;
  readonly play?: readonly Action[];
  readonly why?: string;
}

/** Explains a wrong turn. */
export interface Hint {
  readonly when?: Goal;
  readonly why: string;
}

/** A suite's expectations, and three about the side of the loop that the learner plays. */
export interface Goal extends Expectations {
  readonly stop_reason?: string;
  /** A subset of the last request's body. */
  readonly request?: JsonObject;
  /** The last result. */
  readonly result?: { readonly is_error?: boolean; readonly contains?: string; readonly matches?: string };
}

/** The real loop's Step or Run, a request with the history just as it stands, or a change to the conversation. */
export type Action = 'step' | 'run' | 'send' | Change;

export type Change =
  | WrittenResult
  | { readonly user: string | readonly (string | WrittenResult | JsonObject)[] }
  | { readonly back_to: number }
  | { readonly messages: readonly Json[] }
  | { readonly request: JsonObject }
  | { readonly tools: readonly JsonObject[] | ToolChanges }
  | { readonly script: NonNullable<Case['script']> }
  | { readonly scenario: Scenario };

export interface WrittenResult {
  readonly result: Json;
  readonly is_error?: boolean;
  /** Which call of the last turn it answers, from 1. */
  readonly call?: number;
}

/** A file that has been read: its front matter, with each step joined to its words. */
export interface Lesson extends LessonFile {
  /** The file itself, with plain line ends. */
  readonly source: string;
  readonly lang: string;
  readonly steps: readonly LessonStep[];
}

export interface LessonStep extends WrittenStep, Words {}

/** Markdown. */
export interface Words {
  readonly text: string;
  /** The last paragraph, which says what to do. */
  readonly ask: string;
  /** Shown once the step is passed. */
  readonly outcome: string;
}

export const hasOpening = (step: Opening): boolean => OPENING_KEYS.some((key) => step[key] !== undefined);
