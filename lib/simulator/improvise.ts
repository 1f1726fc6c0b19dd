import type { Move } from '@/lib/conversation/simulation';
import { isMet } from './conditions';
import { offerFor, type Offer } from './offers';
import { inCode, phrasesFor } from './phrases';
import { planFor, stepsFor, type Context, type Step } from './plan';
import { retry, standingFailures } from './recovery';
import { ranked } from './relevance';
import { stemsOf } from './words';

const MOST_WAITS = 3;
const SHORT_SUBJECT = /^[^\n?]{1,30}$/;

/** The next move for a prompt that nobody scripted. Undefined once there is nothing left but to answer. */
export function improvise(context: Context): Move | undefined {
  const { calls } = context.situation;
  if (standingFailures(calls).length > 0) return retry(context);
  const steps = nextSteps(context);
  const hidden = steps.find(({ offer }) => offer.isHidden);
  if (hidden) return searchForTools(context);
  return steps.length > 0 ? moveOf(steps, context) : undefined;
}

/** The steps that are still to do, and those that a condition has ruled out. */
export function progressOf(context: Context): { remaining: Step[]; ruledOut: Step[] } {
  const { calls, earlier } = context.situation;
  const succeeded = calls.filter(({ failed }) => !failed);
  const plan = planFor(context);
  const isDue = ({ condition }: Step): boolean => {
    if (!condition) return true;
    // Only the steps before it count, so that no later result changes the decision.
    const before = plan.findIndex((step) => step.condition?.claim === condition.claim);
    const evidence = before > 0 ? succeeded.slice(0, before) : earlier;
    return evidence.length > 0 ? isMet(condition, evidence) : !condition.isAlternative;
  };
  const done = succeeded.map((call) => offerFor(context.offers, call));
  const isUndone = ({ offer }: Step): boolean => {
    const at = done.indexOf(offer);
    if (at >= 0) done.splice(at, 1);
    return at < 0;
  };
  const due = plan.filter(isDue);
  const remaining = due.filter(isUndone);
  return { remaining, ruledOut: plan.filter((step) => !due.includes(step) && isUndone(step)) };
}

/** The first step of the plan that is not done, with those that can go beside it. */
function nextSteps(context: Context): Step[] {
  const { remaining } = progressOf(context);
  const [first] = remaining;
  const goesBeside = ({ isIndependent, offer }: Step): boolean =>
    isIndependent && (offer === first?.offer || first?.isIndependent === true);
  const end = remaining.findIndex((step, index) => index > 0 && !goesBeside(step));
  return end < 0 ? remaining : remaining.slice(0, end);
}

export function moveOf(steps: readonly Step[], { situation }: Context): Move {
  const phrases = phrasesFor(situation.prompt);
  const names = steps.map(({ call }) => call.name);
  const guessed = steps.flatMap((step) => step.guessed);
  const subjects = steps.flatMap(({ call, offer }) => {
    const [subject] = offer.family || guessed.length > 0 ? [] : Object.values(call.input);
    return typeof subject === 'string' && SHORT_SUBJECT.test(subject) ? [subject] : [];
  });
  const caveat = guessed.length > 0 ? phrases.guessed(guessed) : '';
  return {
    think: `The words of the request point to ${inCode(names)}.`,
    say: phrases.calling(names, subjects, situation.calls.length > 0) + caveat,
    calls: steps.map(({ call }) => call),
  };
}

function searchForTools(context: Context): Move | undefined {
  const search = context.offers.find(
    ({ family, label }) => family === 'tool_search' || /tool.?search|search.?tool/i.test(label),
  );
  if (!search || context.situation.calls.at(-1)?.name === search.label) return undefined;
  return {
    ...moveOf(stepsFor(search, context), context),
    say: phrasesFor(context.situation.prompt).searching,
  };
}

/** While an async call runs, the model waits for it, but not for ever. */
export function waitForResults(context: Context): Move | undefined {
  const { calls } = context.situation;
  const wait = context.offers.find(({ family }) => family === 'wait');
  const running = calls.filter((call) => call.running);
  const waits = calls.filter(({ name }) => name === 'wait').length;
  if (!wait || running.length === 0) return undefined;
  if (waits >= MOST_WAITS * calls.filter(({ name }) => name !== 'wait').length) return {};
  return {
    think: 'A call is still running, and the answer depends on it.',
    say: phrasesFor(context.situation.prompt).waiting(running.map(({ name }) => name)),
    calls: stepsFor(wait, context).map(({ call }) => call),
  };
}

/** Calls to the best of these tools, for when one has to be called whatever the prompt says. */
export function bestSteps(candidates: readonly Offer[], context: Context): Step[] {
  const planned = nextSteps(context).filter(({ offer }) => candidates.includes(offer));
  if (planned.length > 0) return planned;
  // A tool that is still unused comes first, since programs force a last call to collect the result.
  const { prompt, calls } = context.situation;
  const unused = candidates.filter((offer) => !calls.some((call) => offerFor([offer], call)));
  return ranked(unused.length > 0 ? unused : candidates, stemsOf(prompt), [], -Infinity)
    .slice(0, 1)
    .flatMap((offer) => stepsFor(offer, context))
    .filter((step, index) => index === 0 || step.isIndependent);
}
