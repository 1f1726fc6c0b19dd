import { create } from 'zustand';
import type { Conversation } from '@/lib/conversation/conversation';
import { newId } from '@/lib/conversation/id';
import { LESSONS, type LessonId } from '@/lib/lessons/catalogue';
import type { Choice, Lesson, LessonStep, Question, Task } from '@/lib/lessons/lesson';
import type { Player } from '@/lib/lessons/play';
import { loadEngine } from '../controls';
import { recordProgress, useLessonProgress } from './progress';
import { openConversation } from '../library';
import { connectLocalServer } from '../local-server';
import { useModel } from '../model';
import { notifyError } from '../notices';
import { startSaving } from '../saving';
import { useUi } from '../ui';
import { currentConversation, useWorkbench, type WorkbenchState } from '../workbench';

/** The step that is open. Its conversation is in the workbench, and is never saved. */
export interface OpenStep {
  readonly id: LessonId;
  readonly lesson: Lesson;
  readonly index: number;
  readonly step: LessonStep;
  readonly player: Player;
  readonly start: Conversation;
  readonly missed: readonly Choice[];
  /** The latest choice, where it did not pass. */
  readonly wrong?: Choice;
  /** The conversation when the step was passed. The next one starts from here, however far the learner runs on. */
  readonly solved?: Conversation;
  /** The choice that passed. */
  readonly chosen?: Choice;
}

export const useLesson = create<{ readonly open?: OpenStep }>(() => ({}));

/**
 * Opens a lesson where the learner left it. `onLeave` is called once the workbench holds one of the learner's
 * own conversations instead.
 */
export function startLesson(id: LessonId, onLeave: (conversationId: string) => void): () => void {
  const { folded } = useUi.getState();
  let isCurrent = true;
  startSaving();
  void connectLocalServer();
  useModel.setState({ choice: 'simulator' });
  useUi.setState({ pane: 'loop', folded: { inspector: true, problems: true } });

  const arrive = async (): Promise<void> => {
    const [{ default: lesson }, { Player }, { resultSources }] = await Promise.all([
      LESSONS[id].load(),
      import('@/lib/lessons/play'),
      loadEngine(),
    ]);
    const player = new Player(resultSources);
    const saved = useLessonProgress.getState().lessons[id]?.step ?? 0;
    const index = saved < lesson.length ? saved : 0;
    const start = await player.arriveAt(lesson, index);
    if (isCurrent) openStep({ id, lesson, player }, index, start);
  };
  arrive().catch(notifyError);

  const unsubscribe = useWorkbench.subscribe((state, before) => {
    if (!state.scratch && before.scratch) onLeave(state.conversation.id);
    else if (state.conversation !== before.conversation) judge(state);
  });
  return () => {
    isCurrent = false;
    unsubscribe();
    useLesson.setState({ open: undefined });
    useUi.setState({ folded });
  };
}

function openStep(
  { id, lesson, player }: Pick<OpenStep, 'id' | 'lesson' | 'player'>,
  index: number,
  start: Conversation,
): void {
  useLesson.setState({
    open: { id, lesson, player, index, step: lesson[index] ?? lesson[0], start, missed: [] },
  });
  recordProgress(id, { step: index });
  show(start);
}

const show = (conversation: Conversation): void => openConversation(conversation, { save: 'never' });

function judge({ conversation }: WorkbenchState): void {
  const { open } = useLesson.getState();
  if (!open || open.solved || conversation.id !== open.start.id || conversation.inFlight) return;
  if (open.step.isDone?.(conversation)) pass(open, conversation);
}

function pass(open: OpenStep, solved: Conversation, chosen?: Choice): void {
  useLesson.setState({ open: { ...open, solved, chosen, wrong: undefined } });
  if (open.index === open.lesson.length - 1) recordProgress(open.id, { step: 0, done: true });
}

/** Plays something for the open step, and drops the outcome if the learner has moved on meanwhile. */
function whenPlayed<Outcome>(
  open: OpenStep,
  playing: Promise<Outcome>,
  use: (outcome: Outcome) => void,
): void {
  playing
    .then((outcome) => {
      if (useLesson.getState().open === open) use(outcome);
    })
    .catch(notifyError);
}

export function choose(open: OpenStep, question: Question, choice: Choice): void {
  whenPlayed(open, open.player.attempt(open.start, question, choice), ({ conversation, passed }) => {
    if (passed) pass(open, conversation, choice);
    else useLesson.setState({ open: { ...open, missed: [...open.missed, choice], wrong: choice } });
    show(conversation);
  });
}

export function showSolution(open: OpenStep, task: Task): void {
  whenPlayed(open, open.player.perform(open.start, task.solution), show);
}

export function goToNextStep(open: OpenStep): void {
  const index = open.index + 1;
  const playing = open.player.perform(open.solved ?? open.start, open.lesson[index]?.start);
  whenPlayed(open, playing, (start) => openStep(open, index, start));
}

export const retryStep = (open: OpenStep): void => openStep(open, open.index, open.start);

export function restartLesson(open: OpenStep): void {
  whenPlayed(open, open.player.arriveAt(open.lesson, 0), (start) => openStep(open, 0, start));
}

/** Saves a copy of the lesson's conversation among the learner's own, and opens it. */
export function carryIntoWorkbench(): void {
  openConversation({ ...currentConversation(), id: newId(), createdAt: Date.now(), inFlight: undefined });
}
