import type { Move, PlannedCall } from '@/lib/conversation/simulation';
import { mentionsIn } from './mentions';
import { fitsSchema, offerFor } from './offers';
import { phrasesFor } from './phrases';
import { stepsFor, type Context } from './plan';
import { resultText, type PastCall } from './situation';
import { cut } from './words';

const MOST_ATTEMPTS = 3;
const LONGEST_SUGGESTION = 200;
const TRANSIENT =
  /time[ds]? ?out|temporar|try again|retry|rate.?limit|too.many|unavailable|overload|busy|ECONN|\b(?:429|50[0234])\b|INVALID_JSON|^Not (?:run|executed)|逾時|稍後|重試/i;
const SUGGESTS = /\b(?:mean|try|use|one of|such as)\b|\be\.g\.|是指|是不是|改用|改成|試試|應該是/i;

/** The failures that no later call of the same tool has taken the place of. */
export function standingFailures(calls: readonly PastCall[]): PastCall[] {
  const lastRounds = new Map(calls.map(({ name, round }) => [name, round]));
  return calls.filter(({ failed, name, round }) => failed && lastRounds.get(name) === round);
}

/** Tries again where the error says that this may help, or says what to send instead. */
export function retry(context: Context): Move | undefined {
  const { prompt, calls } = context.situation;
  const retries = standingFailures(calls).flatMap((failure) => {
    const rounds = new Set(
      calls.filter(({ name, failed }) => failed && name === failure.name).map(({ round }) => round),
    );
    const offer = offerFor(context.offers, failure);
    if (!offer || rounds.size >= MOST_ATTEMPTS) return [];
    // Input that was broken or cut off is written afresh.
    const again = fitsSchema(offer, failure) ? secondTry(failure) : stepsFor(offer, context)[0]?.call;
    return again && fitsSchema(offer, again) ? [again] : [];
  });
  if (retries.length === 0) return undefined;
  return {
    think: 'The last result is an error, and it suggests that another attempt can work.',
    say: phrasesFor(prompt).retrying(retries.map(({ name }) => name)),
    calls: retries,
  };
}

/** What follows words such as "Did you mean", where it is quoted or looks like a name. */
function suggestionIn(error: string): string | undefined {
  const cue = SUGGESTS.exec(error);
  if (!cue) return undefined;
  const rest = cut(error.slice(cue.index + cue[0].length), LONGEST_SUGGESTION);
  const [first] = mentionsIn(`:${rest}`);
  if (!first || /\p{L}/u.test(rest.slice(0, first.start - 1))) return undefined;
  return first.kind !== 'word' || /mean/i.test(cue[0]) ? first.text : undefined;
}

function secondTry(failure: PastCall): PlannedCall | undefined {
  const { name, toolset, fromCode, input } = failure;
  const error = resultText(failure);
  const suggested = suggestionIn(error);
  const texts = Object.entries(input).filter(([, value]) => typeof value === 'string');
  const [field, value] =
    texts.find(([key, text]) => error.includes(text as string) || error.includes(key)) ?? texts[0] ?? [];
  if (suggested && field && suggested !== value) {
    return { name, toolset, fromCode, input: { ...input, [field]: suggested } };
  }
  return TRANSIENT.test(error) ? { name, toolset, fromCode, input } : undefined;
}
