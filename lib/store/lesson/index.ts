import { create } from 'zustand';
import type { Conversation } from '@/lib/conversation/conversation';
import { newId } from '@/lib/conversation/id';
import { LESSONS, type LessonId } from '@/lib/lessons/catalogue';
import type { Choice, Lesson, Question } from '@/lib/lessons/lesson';
import type { Player } from '@/lib/lessons/play';
import { standingOf, type Scene, type Standing } from '@/lib/lessons/standing';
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
export interface OpenStep extends Scene {
  readonly id: LessonId;
  readonly lesson: Lesson;
  readonly index: number;
  readonly player: Player;
  /** Once `done`, it stays so, whatever the learner tries next. */
  readonly standing: Standing;
  readonly missed: readonly Choice[];
  /** The latest choice, where it did not pass. */
  readonly wrong?: Choice;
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
    const scene = await player.arriveAt(lesson, index);
    if (isCurrent) openStep({ id, lesson, player }, index, scene);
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
  { step, start, goal }: Scene,
): void {
  useLesson.setState({
    open: { id, lesson, player, index, step, start, goal, standing: 'under-way', missed: [] },
  });
  recordProgress(id, { step: index });
  useModel.setState({ choice: 'simulator' });
  show(start);
}

const show = (conversation: Conversation): void => openConversation(conversation, { save: 'never' });

function judge({ conversation }: WorkbenchState): void {
  const { open } = useLesson.getState();
  if (!open?.step.isDone || open.standing === 'done') return;
  if (conversation.id !== open.start.id || conversation.inFlight) return;
  const standing = standingOf(open, conversation);
  if (standing === 'done') pass(open);
  else if (standing !== open.standing) useLesson.setState({ open: { ...open, standing } });
}

function pass(open: OpenStep, chosen?: Choice): void {
  useLesson.setState({ open: { ...open, standing: 'done', chosen, wrong: undefined } });
  if (open.index === open.lesson.length - 1) recordProgress(open.id, { step: 0, done: true });
}

/** Plays something for the open step, and drops the outcome if the learner has moved on meanwhile. */
function whenPlayed<Outcome>(
  { start }: OpenStep,
  playing: Promise<Outcome>,
  use: (outcome: Outcome, latest: OpenStep) => void,
): Promise<void> {
  return playing
    .then((outcome) => {
      const { open } = useLesson.getState();
      if (open?.start === start) use(outcome, open);
    })
    .catch(notifyError);
}

export function choose(open: OpenStep, question: Question, choice: Choice): Promise<void> {
  const attempt = open.player.attempt(open.start, question, choice);
  return whenPlayed(open, attempt, ({ conversation, passed }, latest) => {
    if (passed) pass(latest, choice);
    else useLesson.setState({ open: { ...latest, missed: [...latest.missed, choice], wrong: choice } });
    show(conversation);
  });
}

export const showSolution = ({ goal }: OpenStep): void => show(goal);

export function goToStep(open: OpenStep, index: number): Promise<void> {
  return whenPlayed(open, open.player.arriveAt(open.lesson, index), (scene) => openStep(open, index, scene));
}

/** Saves a copy of the lesson's conversation among the learner's own, and opens it. */
export function carryIntoWorkbench(): void {
  openConversation({ ...currentConversation(), id: newId(), createdAt: Date.now(), inFlight: undefined });
}
