import type { PlannedCall } from '@/lib/conversation/simulation';
import { asObject } from '@/lib/protocol/json';
import { BUILT_INS, type Ask } from './built-in';
import type { Clues } from './clues';
import { comparisonIn, conditionsIn, type Condition } from './conditions';
import { fillInput } from './input';
import { isKind, mentionsIn, within, type Mention } from './mentions';
import type { Offer } from './offers';
import { isAbout, isLookup, ranked, RELEVANT, weightOf } from './relevance';
import type { Situation } from './situation';
import { tasksFor, type Task } from './tasks';
import { stemsOf } from './words';

export interface Context {
  readonly situation: Situation;
  readonly offers: readonly Offer[];
  readonly seed: number;
}

/** One call that the prompt asks for. */
export interface Step {
  readonly offer: Offer;
  readonly call: PlannedCall;
  readonly guessed: readonly string[];
  /** It needs nothing from the step before, so the two can be called together. */
  readonly isIndependent: boolean;
  readonly condition?: Condition;
}

const IN_SEQUENCE = /\b(?:then|after|if|unless|first)\b|然後|然后|如果/i;
const MOST_STEPS = 12;

/** The calls that the prompt asks for, with their input as far as the results so far give it. */
export function planFor(context: Context): Step[] {
  const tasks = tasksFor(context.situation, context.offers).slice(0, MOST_STEPS);
  const suppliers = new Set(tasks.flatMap((task) => suppliersOf(task, tasks, context)));
  return [...suppliers]
    .flatMap((offer) => stepsFor(offer, context))
    .concat(tasks.flatMap((task) => stepsOf(task, context)))
    .slice(0, MOST_STEPS);
}

/** What the prompt asks of one tool, whether or not its words point to it. */
export function stepsFor(offer: Offer, context: Context): Step[] {
  return stepsOf({ offer, start: 0, end: context.situation.prompt.length }, context);
}

/** A lookup to run first: for a `customer_id` that the prompt lacks, or for a condition that nothing else tests. */
function suppliersOf({ offer, condition }: Task, tasks: readonly Task[], context: Context): Offer[] {
  if (offer.family) return [];
  // Judged before any result, so that the plan stays the same once the lookup has run.
  const unaided = { ...context, situation: { ...context.situation, calls: [] } };
  const isUntested = condition && tasks[0]?.condition === condition;
  const guessed = stepsFor(offer, unaided)[0]?.guessed ?? [];
  const needed = stemsOf([...guessed, ...(isUntested ? [offer.label, condition.claim] : [])].join(' '));
  const lookups = context.offers.filter(
    (other) => !other.family && isLookup(other) && !tasks.some((task) => task.offer === other),
  );
  // A tool that takes a `date` is no source of one.
  const gives = (other: Offer): boolean =>
    needed.some((stem) => isAbout(other, stem)) && stepsFor(other, unaided)[0]?.guessed.length === 0;
  return ranked(lookups, needed, [], RELEVANT).filter(gives).slice(0, 1);
}

/** What the prompt holds for this tool's input: not the words that name the tool, nor a condition's limit. */
function mentionsFor(offer: Offer, prompt: string): Mention[] {
  const mentions = mentionsIn(prompt, stemsOf(offer.label));
  const limits = conditionsIn(prompt)
    .filter(comparisonIn)
    .map((condition) => within(mentions, condition).findLast(({ kind }) => kind === 'number'));
  return mentions.filter(
    (mention) =>
      !limits.includes(mention) &&
      !(mention.kind === 'quoted' && mention.text === offer.label) &&
      (mention.kind !== 'word' || stemsOf(mention.text).some((stem) => weightOf(offer, stem) === 0)),
  );
}

function stepsOf(task: Task, { situation, seed }: Context): Step[] {
  const { offer, condition } = task;
  const text = situation.prompt
    .slice(task.start, task.end)
    .replace(/^[\s,，]*(?:(?:and|then|but)\s+)*/i, '')
    .replace(/[\s,，]+$/, '');
  const usable = mentionsFor(offer, situation.prompt);
  const near = within(usable, task);
  const far = usable.filter((mention) => !near.includes(mention));

  if (offer.family) {
    const guessed: string[] = [];
    const ask: Ask = {
      text: text || offer.label,
      all: (kind) => [...near, ...far].flatMap((mention) => (isKind(mention, kind) ? [mention.text] : [])),
      guess(parameter, value) {
        guessed.push(parameter);
        return value;
      },
    };
    return BUILT_INS[offer.family]
      .calls(ask, offer)
      .map((call) => ({ offer, call, guessed, isIndependent: false, condition }));
  }

  const fill = (without: readonly Mention[]): Step & Pick<Clues, 'taken'> => {
    const keep = (mention: Mention): boolean => !without.includes(mention);
    const clues: Clues = {
      situation,
      text,
      near: near.filter(keep),
      far: far.filter(keep),
      taken: new Set(),
    };
    const { input, guessed } = fillInput(asObject(offer.definition.input_schema), clues, seed);
    const call = { name: offer.label, input, fromCode: !offer.takesDirectCalls };
    const isIndependent = isLookup(offer) && guessed.length === 0 && !IN_SEQUENCE.test(situation.prompt);
    return { offer, call, guessed, isIndependent, condition, taken: clues.taken };
  };
  const step = fill([]);
  // Where the input took just one member of a list, each member gets a call of its own.
  const list = usable.find((mention) => mention.list && step.taken.has(mention))?.list;
  const members = usable.filter((mention) => list && mention.list === list);
  if (members.filter((member) => step.taken.has(member)).length !== 1) return [step];
  return members.slice(0, MOST_STEPS).map((member, index) => ({
    ...fill(members.filter((other) => other !== member)),
    ...(index > 0 && { isIndependent: true }),
  }));
}
