import { stringifyJson } from '@/lib/protocol/json';
import { fieldsOfResult } from './facts';
import { resultOpening, type PastCall } from './situation';
import { contains, stemsOf, type Stretch } from './words';

/** Words such as "if it is late", which make a call depend on a result. */
export interface Condition extends Stretch {
  readonly text: string;
  /** What the results must show: "it is late". */
  readonly claim: string;
  /** For "unless" and "otherwise". */
  readonly isInverted: boolean;
  /** "Otherwise", which shares the claim of the condition before it. */
  readonly isAlternative?: boolean;
  /** Where its sentence ends, if it opens one. Otherwise it follows the one clause that depends on it. */
  readonly reach?: number;
}

const ASKS_WHETHER = String.raw`(?<!\b(?:check|see|know|ask|wonder|out|tell me|even|what) )`;
const OPENING = String.raw`${ASKS_WHETHER}\b(?:if|unless) (?!possible|you\b|so\b|not\b)|如果|要是|除非`;
const CLOSING = String.raw`[,;，。；\n]|[.?!](?:\s|$)| then | otherwise |的話|就|$`;
const CONDITION = new RegExp(
  String.raw`(?:${OPENING})(?<claim>.+?)(?!,\d)(?=${CLOSING})|\botherwise\b|\bif not\b|否則`,
  'gi',
);
const OPENS_CLAUSE = /(?:^|[.?!;。；，\n]|\b(?:and|but|then))\s*$/i;
const SENTENCE_END = /[.?!](?:\s|$)|[。\n]|$/;
const NEGATION = /\b(?:not|no|never|out of)\b|n't|[沒不]/i;
const DENIED = /\b(?:not|no) \w+|(?:沒有?|不會?)\p{sc=Han}{1,2}/giu;
const NUMBER = /-?\d[\d,]*(?:\.\d+)?/;
const COMPARISONS: readonly (readonly [RegExp, (value: number, limit: number) => boolean])[] = [
  [/at least|>=|至少/i, (value, limit) => value >= limit],
  [/at most|<=/i, (value, limit) => value <= limit],
  [/\b(?:below|under|less|fewer|lower|colder|cheaper)\b|<|[低少小]於/i, (value, limit) => value < limit],
  [
    /\b(?:above|over|more|higher|greater|warmer|exceeds)\b|>|[高多大]於|超過/i,
    (value, limit) => value > limit,
  ],
];

export function conditionsIn(prompt: string): Condition[] {
  const conditions: Condition[] = [];
  for (const { 0: text, index: start, groups } of prompt.matchAll(CONDITION)) {
    const end = start + text.length;
    const sentenceEnd = end + prompt.slice(end).search(SENTENCE_END);
    const previous = conditions.at(-1);
    if (groups?.claim) {
      const reach = OPENS_CLAUSE.test(prompt.slice(0, start)) ? sentenceEnd : undefined;
      // In "If it rains email Bob", nothing shows where the condition ends.
      if (reach === end) continue;
      conditions.push({
        start,
        end,
        text,
        claim: groups.claim,
        isInverted: /^unless|^除非/i.test(text),
        reach,
      });
    } else if (previous) {
      conditions.push({
        ...previous,
        start,
        end,
        text,
        isInverted: !previous.isInverted,
        isAlternative: true,
        reach: sentenceEnd,
      });
    }
  }
  return conditions;
}

/** The condition that a clause depends on. */
export function conditionOn(clause: Stretch, conditions: readonly Condition[]): Condition | undefined {
  return conditions.findLast(({ start, end, reach }) =>
    reach === undefined ? clause.end === start : contains({ start: end, end: reach }, clause.start),
  );
}

/** The limit in "if it is below 200" is no tool's input. */
export const comparisonIn = ({ claim }: Condition): (typeof COMPARISONS)[number] | undefined =>
  COMPARISONS.find(([pattern]) => pattern.test(claim) && NUMBER.test(claim));

/** A claim that the results do not bear out counts as false. */
export function isMet(condition: Condition, calls: readonly PastCall[]): boolean {
  return (isShown(condition, calls) !== NEGATION.test(condition.claim)) !== condition.isInverted;
}

const numberIn = (text: string): number => Number(NUMBER.exec(text)?.[0].replaceAll(',', ''));

function isShown(condition: Condition, calls: readonly PastCall[]): boolean {
  const { claim } = condition;
  const words = stemsOf(claim);
  const latestFirst = calls.toReversed();
  const text = latestFirst.map(resultOpening).join('\n');
  const fields = latestFirst.flatMap(fieldsOfResult).filter(([key]) => stemsOf(key).at(-1) !== 'id');
  const named = fields.filter(([key]) => stemsOf(key).some((word) => words.includes(word)));

  const comparison = comparisonIn(condition);
  if (comparison) {
    const [pattern, compare] = comparison;
    const value = [...named, ...fields].find(([, item]) => typeof item === 'number')?.[1] ?? numberIn(text);
    return compare(Number(value), numberIn(claim.slice(claim.search(pattern))));
  }
  // In "the carrier is on strike", the carrier is only the subject: a key, a tool or an input names it.
  const subjects = stemsOf(
    stringifyJson([named.map(([key]) => key), calls.map(({ name, input }) => [name, input])]),
  );
  const predicate = words.filter((word) => !subjects.includes(word));
  const flag = named.find(([, value]) => typeof value === 'boolean' || predicate.length === 0);
  if (flag) return Boolean(flag[1]);
  const said = stemsOf(text.replace(DENIED, ''));
  return predicate.some((word) => said.includes(word));
}
