import { create } from 'zustand';
import type { Conversation } from '@/lib/conversation/conversation';
import { newId } from '@/lib/conversation/id';
import type { Choice } from '@/lib/lessons/file';
import { isPassedByHand, standingOf, type Standing } from '@/lib/lessons/judge';
import type { Player, Scene } from '@/lib/lessons/player';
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
  readonly id: string;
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

interface Visit {
  /** By default, where the learner left off. */
  readonly index?: number;
  /** Called once the workbench holds one of the learner's own conversations instead. */
  readonly onLeave: (conversationId: string) => void;
  readonly onFailure: (error: unknown) => void;
}

export function startLesson(id: string, source: string, { index, onLeave, onFailure }: Visit): () => void {
  const { folded } = useUi.getState();
  const visit = new AbortController();
  startSaving();
  void connectLocalServer();
  useUi.setState({ pane: 'loop', folded: { inspector: true, problems: true } });

  const arrive = async (): Promise<void> => {
    const [{ readLesson }, { Player }, { resultSources }] = await Promise.all([
      import('@/lib/lessons/read'),
      import('@/lib/lessons/player'),
      loadEngine(),
    ]);
    const player = new Player(readLesson(source), resultSources, visit.signal);
    const saved = index ?? useLessonProgress.getState().lessons[id]?.step ?? 0;
    const scene = await player.arriveAt(saved < player.lesson.steps.length ? saved : 0);
    if (visit.signal.aborted) return;
    recordProgress(id, { step: scene.index });
    openStep({ id, player }, scene);
  };
  arrive().catch((error: unknown) => visit.signal.aborted || onFailure(error));

  const unsubscribe = useWorkbench.subscribe((state, before) => {
    if (!state.scratch && before.scratch) onLeave(state.conversation.id);
    else if (state.conversation !== before.conversation) judge(state);
  });
  return () => {
    visit.abort();
    unsubscribe();
    useLesson.setState({ open: undefined });
    useUi.setState({ folded });
  };
}

function openStep({ id, player }: Pick<OpenStep, 'id' | 'player'>, scene: Scene): void {
  useLesson.setState({ open: { ...scene, id, player, standing: 'under-way', missed: [] } });
  useModel.setState({ choice: 'simulator' });
  show(scene.start);
}

const show = (conversation: Conversation): void => openConversation(conversation, { save: 'never' });

function judge({ conversation }: WorkbenchState): void {
  const { open } = useLesson.getState();
  if (!open || !isPassedByHand(open.step) || open.standing === 'done') return;
  if (conversation.id !== open.start.id || conversation.inFlight) return;
  const standing = standingOf(open, conversation);
  if (standing === 'done') pass(open);
  else if (standing !== open.standing) useLesson.setState({ open: { ...open, standing } });
}

function pass(open: OpenStep, chosen?: Choice): void {
  useLesson.setState({ open: { ...open, standing: 'done', chosen, wrong: undefined } });
  if (open.index === open.lesson.steps.length - 1) recordProgress(open.id, { step: 0, done: true });
}

/** Plays something for the open step, and drops the outcome if the learner has moved on meanwhile. */
function whenPlayed<Outcome>(
  { start, player }: OpenStep,
  playing: Promise<Outcome>,
  use: (outcome: Outcome, latest: OpenStep) => void,
): Promise<void> {
  return playing
    .then((outcome) => {
      const { open } = useLesson.getState();
      if (open?.start === start) use(outcome, open);
    })
    .catch((error: unknown) => {
      if (!player.signal?.aborted) notifyError(error);
    });
}

export function choose(open: OpenStep, choice: Choice): Promise<void> {
  return whenPlayed(open, open.player.attempt(open, choice), (conversation, latest) => {
    if (choice.right) pass(latest, choice);
    else useLesson.setState({ open: { ...latest, missed: [...latest.missed, choice], wrong: choice } });
    show(conversation);
  });
}

export const showSolution = ({ goal }: OpenStep): void => show(goal);

export function goToStep(open: OpenStep, index: number): Promise<void> {
  // Before the step is played, so that a reload meanwhile opens it.
  recordProgress(open.id, { step: index });
  return whenPlayed(open, open.player.arriveAt(index), (scene) => openStep(open, scene));
}

/** Saves a copy of the lesson's conversation among the learner's own, and opens it. */
export function carryIntoWorkbench(): void {
  // The guide stays until the workbench has loaded, so a double click comes here twice.
  if (!useWorkbench.getState().scratch) return;
  openConversation({ ...currentConversation(), id: newId(), createdAt: Date.now(), inFlight: undefined });
}
