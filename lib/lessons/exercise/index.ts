// Starts a lesson from a conversation: a step for each iteration that has a note, or else for each prompt.
import { checkBranch } from '@/lib/contract/conversation';
import { toolNameOf } from '@/lib/conversation/block-filter';
import { forkWithMessages } from '@/lib/conversation/branches';
import { newConversation, type Conversation } from '@/lib/conversation/conversation';
import { historyOf } from '@/lib/conversation/history';
import { placedNotes, type PlacedNote } from '@/lib/conversation/notes';
import { storyHistoryOf } from '@/lib/conversation/story-history';
import { rowAt } from '@/lib/conversation/tree';
import { Unreadable } from '@/lib/formats/limits';
import { blocksOf, typeOf } from '@/lib/protocol/blocks';
import { asObject, sameJson, stringifyJson } from '@/lib/protocol/json';
import { isPrompt, type PairedMessage, type Pairing } from '@/lib/protocol/pairing';
import { redact } from '@/lib/redaction/redact';
import { expectationsFrom, mocksFrom } from '@/lib/suites/propose';
import type { ResultSources } from '@/lib/tools/source';
import { sleep } from '@/lib/util/sleep';
import { checkLesson } from '../check';
import type { Choice, Opening, WrittenStep } from '../file';
import { Player, type Scene } from '../player';
import { readLesson } from '../read';
import { gistOf, movesOf } from './script';
import { contained, headerOf, textOfLesson, type Draft, type Header } from './text';

/** A lesson may have 50 steps and 1 MB, and a question holds its history twice. */
const HISTORY_CHARACTERS = { ofStep: 40_000, inAll: 200_000 };
const MOST_STEPS = 50;
const MOST_UNNOTED_STEPS = 10;
/** Further than this, the learner is put just before the iteration and does not step there. */
const MOST_ROUNDS_TO_STEP = 8;

/** Messages `from` up to `to`: a turn and the results that follow it. */
interface Round {
  readonly iteration: number;
  readonly from: number;
  readonly to: number;
  /** The prompt that it serves, or -1. */
  readonly prompt: number;
  /** On its own messages, and on a prompt just before it. */
  readonly notes: readonly PlacedNote[];
}

/** The text of a lesson that `checkLesson` passes, with no key in it. Throws where the conversation gives none. */
export async function exerciseFrom(
  conversation: Conversation,
  resultSources: ResultSources,
  ownKeys?: readonly string[],
): Promise<string> {
  const make = (from: Conversation): Promise<string> => new Maker(from, resultSources).lesson();
  const plain = await make(conversation);
  // To search the lesson for keys is far quicker than to search a long conversation.
  const holdsKeys = redact(newConversation('', { prompt: plain }), [], ownKeys).matches.length > 0;
  const text = holdsKeys ? await make(redact(conversation, [], ownKeys).conversation) : plain;
  await sleep();
  const [fault] = (await checkLesson(readLesson(text), resultSources)).flatMap(({ faults }) => faults);
  if (fault) throw new Error(`This conversation cannot be played as a lesson. ${fault.reason}`);
  return text;
}

class Maker {
  /** The whole story as one history, so that notes on what a client has trimmed away count too. */
  readonly #told: Conversation;
  readonly #pairing: Pairing;
  readonly #notes: readonly PlacedNote[];
  readonly #rounds: readonly Round[];
  readonly #header: Header;

  constructor(
    conversation: Conversation,
    private readonly resultSources: ResultSources,
  ) {
    this.#notes = placedNotes(conversation);
    this.#told = forkWithMessages(
      { ...conversation, notes: undefined },
      storyHistoryOf(conversation).messages,
    );
    this.#pairing = historyOf(this.#told).pairing;
    this.#rounds = roundsOf(this.#pairing.entries, this.#notes);
    this.#header = headerOf(this.#told);
  }

  async lesson(): Promise<string> {
    const questions = this.#requestQuestions();
    const passages = this.#passages();
    const count = passages.flat().length + questions.length;
    if (count === 0)
      throw new Error('An exercise is made from a response. Step until the model has given one.');
    if (count > MOST_STEPS)
      throw new Error(
        `These notes would make ${count} steps, and a lesson may have ${MOST_STEPS}. Fork earlier.`,
      );
    const drafts: Draft[] = [];
    for (const stops of passages) drafts.push(...(await this.#stepsFor(stops)));
    return textOfLesson(
      this.#header,
      [...drafts, ...questions].sort((a, b) => a.at - b.at),
    );
  }

  /** The rounds at which steps end, grouped where the learner can step from one to the next. */
  #passages(): Round[][] {
    const rounds = this.#rounds;
    const stops =
      this.#notes.length > 0
        ? rounds.filter((round) => round.notes.length > 0 || round === rounds.at(-1))
        : rounds
            .filter(({ prompt }, index) => rounds[index + 1]?.prompt !== prompt)
            .slice(0, MOST_UNNOTED_STEPS);
    const passages: Round[][] = [];
    for (const stop of stops) {
      const last = passages.at(-1)?.at(-1);
      if (last && this.#leadsTo(last, stop)) passages.at(-1)?.push(stop);
      else passages.push([stop]);
    }
    return passages;
  }

  /** A failed request with a note is a step of its own, so no other step goes on across it. */
  #leadsTo(earlier: Round, later: Round): boolean {
    const isBetween = ({ place }: PlacedNote): boolean =>
      place.attempt !== undefined && place.message >= earlier.from && place.message < later.to - 1;
    const isNear = later.iteration - earlier.iteration <= MOST_ROUNDS_TO_STEP;
    return earlier.prompt === later.prompt && isNear && !this.#notes.some(isBetween);
  }

  /** The simulator plays only what the API would accept and the tools allow. Anything else becomes a question. */
  async #stepsFor(stops: readonly Round[]): Promise<Draft[]> {
    const first = rowAt(stops, 0);
    const opening = this.#rounds.find(({ prompt }) => prompt === first.prompt) ?? first;
    const replay = async (start: Round, ends: readonly Round[]): Promise<Draft[] | undefined> => {
      const drafts = this.#replay(start, ends);
      return (await this.#playsAsRecorded(drafts, start.from)) ? drafts : undefined;
    };
    const whole = await replay(this.#leadsTo(opening, first) ? opening : first, stops);
    if (whole) return whole;
    const drafts: Draft[] = [];
    for (const stop of stops) drafts.push(...((await replay(stop, [stop])) ?? [this.#turnQuestion(stop)]));
    return drafts;
  }

  #replay(start: Round, stops: readonly Round[]): Draft[] {
    const { entries } = this.#pairing;
    const given = this.#historyBefore(start.from);
    const played = entries.slice(start.from, stops.at(-1)?.to);
    const mocks = mocksFrom(
      played.flatMap(({ calls }) => calls),
      this.#told,
    );
    const turns = [...given, ...played].filter(
      ({ role, index }) => role === 'assistant' && index > start.prompt,
    );
    const opening = {
      ...openingWith(given),
      mocks: Object.keys(mocks).length > 0 ? mocks : undefined,
      script: turns.flatMap((turn) => movesOf(turn, this.#pairing)),
    };
    return stops.map((stop, index): Draft => {
      const from = stops[index - 1]?.to ?? start.from;
      const { calls = [] } = expectationsFrom(this.#told, from, stop.to);
      const hasEnded = endsTask(rowAt(entries, stop.from));
      const presses = stop.to - from;
      const step: WrittenStep = {
        name: `Iteration ${stop.iteration}`,
        ...(index === 0 && opening),
        expect: {
          calls: calls.length > 0 ? calls : undefined,
          stop_reason: hasEnded ? 'end_turn' : undefined,
        },
        solution: hasEnded ? ['run'] : Array.from({ length: presses }, () => 'step'),
      };
      const ask = hasEnded
        ? 'Press **Run**, and read how the model ends its turn.'
        : `Press **Step** ${['', 'once', 'twice'][presses] ?? `${presses} times`}, and watch what the model calls.`;
      const [before, after] = this.#wordsOfNotes(stop);
      const preface = index === 0 ? gapIn(given) : [];
      return { at: stop.to - 1, step, before: [...preface, ...before, ask], after };
    });
  }

  /** Where its script no longer holds the simulator improvises, and the notes would be about something else. */
  async #playsAsRecorded(drafts: readonly Draft[], from: number): Promise<boolean> {
    // The simulator never waits, so nothing else here would let the page draw.
    await sleep();
    try {
      const lesson = readLesson(textOfLesson(this.#header, drafts));
      const player = new Player(lesson, this.resultSources);
      let scene: Scene | undefined;
      let given: number | undefined;
      for (const [index, { at }] of drafts.entries()) {
        scene = await player.arriveAt(index, scene);
        given ??= historyOf(scene.start).messages.length;
        const played = historyOf(scene.goal).pairing.entries.slice(given);
        if (!sameJson(played.map(gistOf), this.#pairing.entries.slice(from, at + 1).map(gistOf)))
          return false;
      }
      return (await checkLesson(lesson, this.resultSources)).every(({ faults }) => faults.length === 0);
    } catch (error) {
      if (error instanceof Unreadable) return false;
      throw error;
    }
  }

  #turnQuestion(round: Round): Draft {
    const { entries, messages } = this.#pairing;
    const given = this.#historyBefore(round.from);
    const called = rowAt(entries, round.from).calls.map(({ block }) => toolNameOf(block));
    const others = entries.flatMap(({ calls }) => calls.map(({ block }) => toolNameOf(block)));
    const tools = [...new Set([...called, ...others])].slice(0, 3).sort();
    const choices: Choice[] = [
      ...tools.map((tool) => ({ label: `It calls \`${tool}\``, right: called.includes(tool) || undefined })),
      ...(tools.length === 0 ? [{ label: 'It calls a tool' }] : []),
      { label: 'It answers without a tool', right: called.length === 0 || undefined },
    ];
    const shown = [...given.map(({ message }) => message), ...messages.slice(round.from, round.to)];
    const step = {
      name: `Iteration ${round.iteration}`,
      ...openingWith(given),
      choices,
      afterwards: [{ messages: shown }],
    };
    const [before, after] = this.#wordsOfNotes(round);
    const ask = 'What does the model do next?';
    return { at: round.to - 1, step, before: [...gapIn(given), ...before, ask], after };
  }

  /** About each request that has a note and no response, and about a last one that the API would refuse. */
  #requestQuestions(): Draft[] {
    const { entries } = this.#pairing;
    const last = entries.length - 1;
    const unplaced = this.#notes.filter((note) => !this.#rounds.some(({ notes }) => notes.includes(note)));
    const pointOf = ({ place }: PlacedNote): number => (place.attempt === undefined ? last : place.message);
    const isBroken = last >= 0 && entries[last]?.role !== 'assistant' && errorIn(this.#told) !== undefined;
    return [...new Set([...unplaced.map(pointOf), ...(isBroken ? [last] : [])])].map((at) => {
      const notes = unplaced.filter((note) => pointOf(note) === at);
      const given = this.#historyBefore(at + 1);
      const attempt = notes.find(({ place }) => place.attempt !== undefined)?.place.attempt;
      const { failure } = this.#told.tree.exchanges[attempt ?? -1] ?? {};
      const error = errorIn(
        forkWithMessages(
          this.#told,
          given.map(({ message }) => message),
        ),
      );
      const why = failure ? `It failed with \`${failure.type}\`: ${failure.message}` : error;
      const choices = [
        { label: 'The model responds', right: why === undefined || undefined },
        { label: 'The request fails', right: why !== undefined || undefined },
      ];
      return {
        at,
        step: {
          name: `The request after ${at + 1} ${at === 0 ? 'message' : 'messages'}`,
          ...openingWith(given),
          choices,
        },
        before: [...gapIn(given), 'This history is sent as it stands. What becomes of the request?'],
        after: [...(why ? [contained(why)] : []), ...notes.flatMap((note) => this.#wordsOf(note))],
      };
    });
  }

  /** A note on a prompt introduces its step. The others are shown once the learner has seen what they are about. */
  #wordsOfNotes({ notes, from }: Round): [before: string[], after: string[]] {
    return [
      notes.filter(({ place }) => place.message < from).map(({ note }) => contained(note.text)),
      notes.filter(({ place }) => place.message >= from).flatMap((note) => this.#wordsOf(note)),
    ];
  }

  #wordsOf({ note, place: { message, block } }: PlacedNote): string[] {
    const type = block === undefined ? '' : typeOf(blocksOf(this.#pairing.messages[message])[block]);
    return [...(/^\w+$/.test(type) ? [`**On the \`${type}\`:**`] : []), contained(note.text)];
  }

  /** All of it, or where that is long the latest prompt and as many whole rounds as fit, but at least one. */
  #historyBefore(end: number): PairedMessage[] {
    const entries = this.#pairing.entries.slice(0, end);
    const room = Math.min(
      HISTORY_CHARACTERS.ofStep,
      HISTORY_CHARACTERS.inAll / (this.#notes.length || MOST_UNNOTED_STEPS),
    );
    let [start, size] = [end, 0];
    while (start > 0 && size <= room) size += stringifyJson(rowAt(entries, --start).message).length;
    const prompt = entries.findLast(isPrompt);
    if (start === 0 || !prompt) return entries;
    const turns = entries.filter(({ role, index }) => role === 'assistant' && index > prompt.index);
    const kept = turns.find(({ index }) => index > start) ?? turns.at(-1);
    return [prompt, ...entries.slice(kept?.index ?? prompt.index + 1)];
  }
}

function roundsOf(entries: readonly PairedMessage[], notes: readonly PlacedNote[]): Round[] {
  const rounds: Round[] = [];
  let prompt = -1;
  for (const entry of entries) {
    if (isPrompt(entry)) prompt = entry.index;
    if (entry.role !== 'assistant') continue;
    const since = rounds.at(-1)?.to ?? 0;
    let to = entry.index + 1;
    while (entries[to]?.role === 'user' && !isPrompt(rowAt(entries, to))) to++;
    const own = notes.filter(
      ({ place }) => place.attempt === undefined && place.message >= since && place.message < to,
    );
    rounds.push({ iteration: rounds.length + 1, from: entry.index, to, prompt, notes: own });
  }
  return rounds;
}

/** It waits for no result, from the app or from a server tool. */
const endsTask = ({ calls, results }: PairedMessage): boolean =>
  calls.every((call) => results.some((result) => result.call === call));

function openingWith(given: readonly PairedMessage[]): Opening {
  const messages = given.map(({ message }) => message);
  const { role, content } = asObject(messages.at(-1));
  if (role !== 'user' || typeof content !== 'string') return { messages };
  return { messages: messages.length > 1 ? messages.slice(0, -1) : undefined, prompt: content };
}

const gapIn = (given: readonly PairedMessage[]): string[] =>
  given.some(({ index }, at) => index !== at) ? ['Some earlier messages are left out here.'] : [];

const errorIn = (conversation: Conversation): string | undefined =>
  checkBranch(conversation).findings.find(({ severity }) => severity === 'error')?.message;
