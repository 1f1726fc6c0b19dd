import { asList, asObject } from '@/lib/protocol/json';
import { propertiesOf } from '@/lib/protocol/schema';
import { ARITHMETIC, isUnmistakably, takesQuery } from './clues';
import { conditionOn, conditionsIn, type Condition } from './conditions';
import { isLookupVerb, mentionsIn, within, withoutValues, type Mention } from './mentions';
import { offerFor, type Offer } from './offers';
import { DESCRIBED, isLookup, NAMED, profileOf, ranked, RELEVANT, weightOf } from './relevance';
import type { Situation } from './situation';
import { contains, stemsOf, topicOf, type Stretch } from './words';

/** A tool, and the stretch of the prompt that asks for it. */
export interface Task extends Stretch {
  readonly offer: Offer;
  readonly condition?: Condition;
}

const CLAUSE_END =
  /[.?!;](?=\s)|[。？！；，\n]|,?\s(?=(?:and|then|but)\s)|,\s(?=don't|do not)|(?=然後|然后)/g;
const FORBIDS = /^\W*(?:(?:and|but|please)\s+)*(?:do not|don't|never)\b(?! forget)|^\s*[但請先]*(?:不要|別)/i;
const QUESTION = /[?？]|^(?:what|who|when|where|why|how|which|is|are)\b/i;
const AGAIN = /\b(?:again|retry|once more|how about|what about|instead|same)\b|^and\b|再|呢/i;
/** What a message is to say asks for no tool. */
const DICTATED = /\b(?:saying|to say)\b.*/i;
const OPERATIONS: Readonly<Record<string, string>> = {
  '+': 'add',
  '-': 'subtract',
  '*': 'multiply',
  '×': 'multiply',
  '/': 'divide',
  '÷': 'divide',
  '^': 'power',
};
const AS_WELL = /\b(?:too|also|as well)\b|也/i;

/** In the order in which they are to be done. */
export function tasksFor(situation: Situation, offers: readonly Offer[]): Task[] {
  const { prompt } = situation;
  const mentions = mentionsIn(prompt);
  const matched = matchedTasks(prompt, offers, mentions);
  if (matched.length > 0 || FORBIDS.test(prompt)) return matched;
  const offer = fallback(situation, offers, mentions);
  return offer ? [{ offer, start: 0, end: prompt.length }] : [];
}

function clausesOf(
  prompt: string,
  mentions: readonly Mention[],
  conditions: readonly Condition[],
): Stretch[] {
  const ends = [...prompt.matchAll(CLAUSE_END)]
    .map((match) => match.index + match[0].length)
    .filter((at) => !conditions.some((condition) => contains(condition, at)))
    .concat(conditions.flatMap(({ start, end }) => [start, end]))
    .filter((at) => at > 0 && !mentions.some(({ start, end }) => start < at && at < end));
  const ordered = [...new Set([...ends, prompt.length])].sort((a, b) => a - b);
  return ordered.map((end, index) => ({ start: ordered[index - 1] ?? 0, end }));
}

const isSpecific = ({ kind }: Mention): boolean => kind !== 'word';

function matchedTasks(prompt: string, offers: readonly Offer[], mentions: readonly Mention[]): Task[] {
  const conditions = conditionsIn(prompt);
  const names = offers.map(({ label }) => label);
  const tasks: Task[] = [];
  // Once some word names a tool, a mere synonym in another's description no longer counts.
  const least =
    ranked(offers, stemsOf(withoutValues(prompt, names)), mentions, NAMED).length > 0 ? DESCRIBED : RELEVANT;
  let start = 0;
  for (const clause of clausesOf(prompt, mentions, conditions)) {
    const text = prompt.slice(clause.start, clause.end);
    if (FORBIDS.test(text)) continue;
    const near = within(mentions, clause);
    const tested = conditions.find((condition) => contains(condition, clause.start));
    const condition = conditionOn(clause, conditions);
    const last = tasks.at(-1);
    const chosen = toolsFor(
      withoutValues(text, names),
      near,
      tested ? offers.filter(isLookup) : offers,
      last && !condition ? NAMED : least,
    );
    if (chosen.length === 0 && last && AS_WELL.test(text)) chosen.push(last.offer);
    // "and Tokyo" belongs to the clause before it, as does the rest of an input that the clause began.
    const goesOn =
      chosen.length === 1 &&
      last !== undefined &&
      chosen[0] === last.offer &&
      (tested || !near.some(isSpecific) || (!condition && lacksInput(last, mentions)));
    if (chosen.length === 0 || goesOn) {
      if (last && !tested && last.end === clause.start)
        tasks[tasks.length - 1] = { ...last, end: clause.end };
      if (last) start = clause.end;
      continue;
    }
    // What a condition needs to know is looked up before the call that depends on it.
    const dependent = tested ? tasks.findIndex((task) => task.condition === tested) : -1;
    const added = chosen.map((offer) => ({ offer, start, end: clause.end, condition }));
    tasks.splice(dependent < 0 ? tasks.length : dependent, 0, ...added);
    start = clause.end;
  }
  return tasks;
}

function lacksInput(task: Task, mentions: readonly Mention[]): boolean {
  const { length: required } = asList(asObject(task.offer.definition.input_schema).required);
  return required > 1 && within(mentions, task).filter(isSpecific).length < required;
}

/** A clause's best tool, and any other that is named by words that the best one leaves over. Lookups come first. */
function toolsFor(text: string, near: readonly Mention[], offers: readonly Offer[], least: number): Offer[] {
  const operation = OPERATIONS[ARITHMETIC.exec(text)?.[0].match(/[^\d.() ]/)?.[0] ?? ''];
  const stems = stemsOf(`${text.replace(DICTATED, '')} ${operation ? `calculate ${operation}` : ''}`);
  const [best] = ranked(offers, stems, near, least);
  if (!best) return [];
  const leftOver = stems.filter((stem) => weightOf(best, stem) < NAMED);
  const others = offers.filter((offer) => offer !== best && !offer.family);
  const isNamed = (offer: Offer): boolean =>
    profileOf(offer).nameStems.some((stem) => !isLookupVerb(stem) && leftOver.includes(stem));
  const chosen = [best, ...ranked(others, leftOver, [], NAMED).filter(isNamed).slice(0, 1)];
  return chosen.sort((a, b) => Number(isLookup(b)) - Number(isLookup(a)));
}

/** No word points to a tool. The prompt may still follow up on a call, hold just what a tool takes, or be a question. */
function fallback(
  { prompt, earlier }: Situation,
  offers: readonly Offer[],
  mentions: readonly Mention[],
): Offer | undefined {
  const previous = earlier.findLast(({ name }) => name !== 'wait');
  const followsUp = AGAIN.test(prompt) || (mentions.length > 0 && mentions.every(isSpecific));
  const takesAMention = (offer: Offer): boolean =>
    [...profileOf(offer).takes].some((kind) => mentions.some((mention) => isUnmistakably(mention, kind)));
  const searches = ({ family, label, definition }: Offer): boolean =>
    family
      ? family === 'web_search' || family === 'mcp_toolset'
      : /search/i.test(label) && Object.keys(propertiesOf(definition.input_schema)).some(takesQuery);
  return (
    offers.find(takesAMention) ??
    (previous && followsUp ? offerFor(offers, previous) : undefined) ??
    (QUESTION.test(prompt) && mentions.length > 0 ? offers.find(searches) : undefined) ??
    onlyGuess(prompt, offers, mentions)
  );
}

/** A lone tool is tried on a prompt that names something, unless either is known to be about something else. */
function onlyGuess(
  prompt: string,
  offers: readonly Offer[],
  mentions: readonly Mention[],
): Offer | undefined {
  const [only, ...others] = offers.filter(({ family }) => !family);
  if (!only || others.length > 0 || !mentions.some(isSpecific)) return undefined;
  return stemsOf(`${only.label} ${prompt}`).some(topicOf) ? undefined : only;
}
