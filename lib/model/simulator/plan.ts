import type { PlannedCall } from '@/lib/conversation/simulation';
import { asObject } from '@/lib/protocol/json';
import { BUILT_INS } from './built-in';
import { ARITHMETIC, isMadeFor, type Clues } from './clues';
import { fillInput } from './input';
import { isLookupVerb, mentionsIn, type Mention } from './mentions';
import { offerFor, type Offer } from './offers';
import { isLookup, NAMED, propertiesOf, ranked, RELEVANT, weightOf } from './relevance';
import type { Situation } from './situation';
import { stemsOf, topicOf } from './words';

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
}

/** A stretch of the prompt. */
interface Clause {
  readonly start: number;
  readonly end: number;
}

interface Task extends Clause {
  readonly offer: Offer;
}

const CLAUSE_END = /[.?!;](?=\s)|[。？！；，\n]|,?\s(?=(?:and|then|if)\s)|(?=然後|然后)/g;
const IN_SEQUENCE = /\b(?:then|after|if|first)\b|然後|然后|如果/i;
const QUESTION = /[?？]|^(?:what|who|when|where|why|how|which|is|are)\b/i;
const AGAIN = /\b(?:again|retry|once more|how about|what about|instead|same)\b|^and\b|再|呢/i;
const MOST_STEPS = 12;

/** The calls that the prompt asks for, with their input as far as the results so far give it. */
export function planFor(context: Context): Step[] {
  const { prompt } = context.situation;
  const mentions = mentionsIn(prompt);
  const matched = matchedTasks(context, mentions);
  const tasks = matched.length > 0 ? matched : fallbackTasks(context, mentions);
  const steps = tasks.slice(0, MOST_STEPS).flatMap((task) => stepsOf(task, context, mentions));
  const planned = new Set(steps.map(({ offer }) => offer));
  const sources = [...planned].flatMap((offer) => sourceOf(offer, planned, context));
  return [...new Set(sources)]
    .flatMap((offer) => stepsFor(offer, context))
    .concat(steps)
    .slice(0, MOST_STEPS);
}

/** What the prompt asks of one tool, whether or not its words point to it. */
export function stepsFor(offer: Offer, context: Context): Step[] {
  const { prompt } = context.situation;
  return stepsOf({ offer, start: 0, end: prompt.length }, context, mentionsIn(prompt));
}

const within = (mentions: readonly Mention[], { start, end }: Clause): Mention[] =>
  mentions.filter((mention) => mention.start >= start && mention.start < end);

function clausesOf(prompt: string, mentions: readonly Mention[]): Clause[] {
  const ends = [...prompt.matchAll(CLAUSE_END)]
    .map((match) => match.index + match[0].length)
    .filter((at) => !mentions.some(({ start, end }) => start < at && at < end));
  return [...ends, prompt.length].map((end, index) => ({ start: ends[index - 1] ?? 0, end }));
}

/** For each clause its best tool, and any other that is named by words that the best one leaves over. */
function matchedTasks({ situation: { prompt }, offers }: Context, mentions: readonly Mention[]): Task[] {
  const tasks: Task[] = [];
  let start = 0;
  for (const clause of clausesOf(prompt, mentions)) {
    const near = within(mentions, clause);
    const text = prompt.slice(clause.start, clause.end);
    const stems = stemsOf(ARITHMETIC.test(text) ? `${text} calculate` : text);
    const [best] = ranked(offers, stems, near, tasks.length > 0 ? NAMED : RELEVANT);
    const last = tasks.at(-1);
    const isRepeat = best === last?.offer && near.every(({ kind }) => kind === 'word');
    if (!best || isRepeat) {
      // "and Tokyo" belongs to the clause before it.
      if (last) tasks[tasks.length - 1] = { ...last, end: clause.end };
      if (last) start = clause.end;
      continue;
    }
    const leftOver = stems.filter((stem) => weightOf(best, stem) < NAMED);
    const others = offers.filter((offer) => offer !== best && !offer.family);
    const isNamed = ({ label }: Offer): boolean =>
      stemsOf(label).some((stem) => !isLookupVerb(stem) && leftOver.includes(stem));
    const chosen = [best, ...ranked(others, leftOver, [], NAMED).filter(isNamed).slice(0, 1)];
    chosen.sort((a, b) => Number(isLookup(b)) - Number(isLookup(a)));
    tasks.push(...chosen.map((offer) => ({ offer, start, end: clause.end })));
    start = clause.end;
  }
  return tasks;
}

/** No word points to a tool. The prompt may still follow up on a call, hold just what a tool takes, or be a question. */
function fallbackTasks(context: Context, mentions: readonly Mention[]): Task[] {
  const { situation, offers } = context;
  const { prompt, earlier } = situation;
  const previous = earlier.findLast(({ name }) => name !== 'wait');
  const followsUp =
    AGAIN.test(prompt) || (mentions.length > 0 && mentions.every(({ kind }) => kind !== 'word'));
  const takesAMention = ({ definition }: Offer): boolean =>
    Object.entries(propertiesOf(definition.input_schema)).some(([name, schema]) =>
      mentions.some((mention) => isMadeFor({ name, schema: asObject(schema), isRequired: true }, mention)),
    );
  const searches = ({ family, label }: Offer): boolean =>
    family === 'web_search' || family === 'mcp_toolset' || (!family && /search/i.test(label));
  const offer =
    offers.find(takesAMention) ??
    (previous && followsUp ? offerFor(offers, previous) : undefined) ??
    (QUESTION.test(prompt) && mentions.length > 0 ? offers.find(searches) : undefined) ??
    onlyGuess(context, mentions);
  return offer ? [{ offer, start: 0, end: prompt.length }] : [];
}

/** A lone tool is tried on a prompt that names something, unless either is known to be about something else. */
function onlyGuess({ situation, offers }: Context, mentions: readonly Mention[]): Offer | undefined {
  const [only, ...others] = offers.filter(({ family }) => !family);
  if (!only || others.length > 0 || mentions.every(({ kind }) => kind === 'word')) return undefined;
  return stemsOf(`${only.label} ${situation.prompt}`).some(topicOf) ? undefined : only;
}

/** A lookup to run first, where a step needs a `customer_id` and there is a `find_customer`. */
function sourceOf(offer: Offer, planned: ReadonlySet<Offer>, context: Context): Offer[] {
  if (offer.family) return [];
  // Judged before any result, so that the plan stays the same once the lookup has run.
  const unaided = { ...context, situation: { ...context.situation, calls: [] } };
  const needed = stepsFor(offer, unaided)[0]?.guessed ?? [];
  const lookups = context.offers.filter((other) => !other.family && isLookup(other) && !planned.has(other));
  const isGrounded = (other: Offer): boolean => stepsFor(other, unaided)[0]?.guessed.length === 0;
  return ranked(lookups, stemsOf(needed.join(' ')), [], RELEVANT)
    .filter(isGrounded)
    .slice(0, 1);
}

function stepsOf(task: Task, { situation, seed }: Context, mentions: readonly Mention[]): Step[] {
  const { offer } = task;
  const text = situation.prompt
    .slice(task.start, task.end)
    .replace(/^\s*(?:(?:and|then)\s+)*/i, '')
    .trim();
  const usable = mentions.filter(
    ({ kind, text: words }) => kind !== 'word' || stemsOf(words).some((stem) => weightOf(offer, stem) === 0),
  );
  const near = within(usable, task);
  const far = usable.filter((mention) => !near.includes(mention));

  if (offer.family) {
    const all = (kind: string): string[] =>
      [...near, ...far].flatMap((mention) => (mention.kind === kind ? [mention.text] : []));
    return BUILT_INS[offer.family]
      .calls({ text: text || offer.label, all }, offer)
      .map((call) => ({ offer, call, guessed: [], isIndependent: false }));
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
    return { offer, call, guessed, isIndependent, taken: clues.taken };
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
