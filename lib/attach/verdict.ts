import { checkBody, isError } from '@/lib/contract/check';
import type { Finding } from '@/lib/contract/rule';
import type { Arrival, Capture } from '@/lib/local-api/attach';
import { blocksOf, isBlock, roleOf } from '@/lib/protocol/blocks';
import {
  asList,
  asNumber,
  asObject,
  asString,
  sameJson,
  type Json,
  type JsonObject,
} from '@/lib/protocol/json';
import { essenceOfBlock, sameMessage } from '@/lib/protocol/loose';
import { continuationAfter, type Continuation } from '@/lib/protocol/stop-reasons';

export interface Verdict {
  /** `unknown` where a right program and a wrong one could both have sent the request. */
  readonly kind: 'right' | 'wrong' | 'unknown';
  readonly reason: string;
}

/** A turn that the user wrote or injected, and what the program's next request made of it. */
export interface Trial {
  readonly capture: Capture;
  readonly verdict?: Verdict;
  /** The id of that request. */
  readonly settledBy?: number;
}

/** Timers may fire a little early. */
const CLOCK_SLACK_MS = 100;

/** A request in which one of these differs asks for something else. */
const TASK_FIELDS = ['model', 'system', 'tools', 'tool_choice'];

const right = (reason: string): Verdict => ({ kind: 'right', reason });
const wrong = (reason: string): Verdict => ({ kind: 'wrong', reason });
const unknown = (reason: string): Verdict => ({ kind: 'unknown', reason });

export function errorsIn({ request, version, betas }: Arrival): Finding[] {
  return checkBody(request, 'request', { version, betas }).findings.filter(isError);
}

/** A request settles one trial at most, and only once, though it is seen both while held and when it has ended. */
export function withNextRequest(trials: readonly Trial[], next: Arrival): readonly Trial[] {
  if (trials.some(({ settledBy }) => settledBy === next.id)) return trials;
  const possible = trials.flatMap((trial) => {
    const verdict = trial.verdict ? undefined : judge(trial.capture, next);
    return verdict ? [{ trial, verdict }] : [];
  });
  const certain = possible.filter(({ trial }) => holdsTurn(next, trial.capture));
  const [first, ...others] = certain.length > 0 ? certain : possible;
  if (!first) return trials;
  const verdict = others.every((other) => other.verdict.kind === first.verdict.kind)
    ? first.verdict
    : unknown('Several held requests had this history, and the next one could follow any of them.');
  return trials.map((trial) => (trial === first.trial ? { ...trial, verdict, settledBy: next.id } : trial));
}

/** Whether `next` is what a correct loop sends after `capture`. Undefined where it is another conversation's. */
export function judge(capture: Capture, next: Arrival): Verdict | undefined {
  const [sent, messages] = [asList(capture.request.messages), asList(next.request.messages)];
  const response = wholeResponseOf(capture);
  const keptTurn = holdsTurn(next, capture);
  const keptHistory = sent.every((message, index) => sameMessage(message, messages[index] ?? {}));
  const follows = keptTurn || (keptHistory && !makesOtherCalls(messages[sent.length], capture));
  // An SDK retries only what has failed.
  if (waitedMs(capture, next) < 0 || !follows || (response && next.retries)) return undefined;
  if (!keptTurn && sent.length === messages.length) return judgeRetry(capture, next);

  const [error] = errorsIn(next);
  if (error) return wrong(error.message);
  if (!response) {
    return capture.outcome.response && roleOf(messages[sent.length]) === 'assistant'
      ? wrong('It changed the history to hold a response that never came whole.')
      : unknown('It added to the history and did not try again. It may have shown the error and gone on.');
  }
  const continuation = continuationOf(response);
  if (continuation === 'finished' && !keptTurn && !isSameRun(capture, next))
    return unknown('It lacks the response, but the turn had ended, so this may be a new run of the program.');
  switch (continuation) {
    case 'truncated':
      return judgeCutOff(response, messages);
    case 'discard':
      return keptTurn
        ? wrong('It sent back a response that was to be discarded.')
        : right('It left out the response that was to be discarded.');
    default:
      return keptTurn
        ? right('It sent the response back as it came, and broke no rule.')
        : wrong('It did not send the response back as it came.');
  }
}

/** The same messages again: a retry, or just as well the same program started afresh. */
function judgeRetry(capture: Capture, next: Arrival): Verdict | undefined {
  const [before, after] = [capture.request, next.request];
  const response = wholeResponseOf(capture);
  const continuation = response && continuationOf(response);
  if (continuation === 'finished') return undefined;

  const essence = (value: Json | undefined): Json => essenceOfBlock(value ?? null);
  const changed = TASK_FIELDS.filter((field) => !sameJson(essence(before[field]), essence(after[field])));
  if (changed.length > 0) {
    const fields = changed.map((field) => `\`${field}\``).join(', ');
    return unknown(
      `The same messages came with a change to ${fields}. That may be a fallback, or other work.`,
    );
  }
  // A fresh start would have asked for as little as before.
  const hasMoreRoom =
    continuation === 'truncated' && asNumber(after.max_tokens) > asNumber(before.max_tokens);
  const waited = `after ${(waitedMs(capture, next) / 1000).toFixed(1)} s`;
  if (!isSameRun(capture, next) && !hasMoreRoom) {
    return unknown(
      `The same request came ${waited}, but the first one's connection had closed. The program may have tried again, or have ended and been started again.`,
    );
  }

  const [error] = errorsIn(next);
  if (error) return wrong(error.message);
  if (hasMoreRoom) return right('It asked again with a larger `max_tokens`.');
  if (continuation === 'truncated')
    return wrong('It tried again with no larger `max_tokens`, which would cut the response off again.');
  if (continuation === 'discard') return right('It discarded the response, and asked again.');
  if (response) return wrong('It did not send the response back as it came.');
  const asked = capture.outcome.failure?.retryAfterSeconds ?? 0;
  return waitedMs(capture, next) + CLOCK_SLACK_MS < asked * 1000
    ? wrong(`It tried again ${waited}, though \`retry-after\` said ${asked}.`)
    : right('It sent the same request again.');
}

function judgeCutOff(response: JsonObject, messages: readonly Json[]): Verdict {
  const call = blocksOf(response).at(-1);
  if (!isBlock(call, 'tool_use'))
    return right('It went on from a response that was cut off, and broke no rule.');
  const result = messages
    .flatMap(blocksOf)
    .find((block) => isBlock(block, 'tool_result') && block.tool_use_id === call.id);
  if (!result) return right('It left out the call that was cut off.');
  return asObject(result).is_error === true
    ? unknown(
        'It answered the cut-off call with an error. That is right if it declined the call, and wrong if it ran it and the tool threw.',
      )
    : wrong('It answered a call whose input was cut off as if it had run well.');
}

const isSameRun = (capture: Capture, { retries = 0, stillConnected = [] }: Arrival): boolean =>
  retries > (capture.retries ?? 0) || stillConnected.includes(capture.id);

const wholeResponseOf = ({ outcome }: Capture): JsonObject | undefined =>
  outcome.failure ? undefined : outcome.response;

const continuationOf = (response: JsonObject): Continuation =>
  continuationAfter(asString(response.stop_reason));

const waitedMs = ({ startedAt, outcome }: Capture, next: Arrival): number =>
  next.startedAt - startedAt - (outcome.durationMs ?? 0);

function holdsTurn(next: Arrival, capture: Capture): boolean {
  const response = wholeResponseOf(capture);
  const turn = { role: 'assistant', content: response?.content };
  return (
    response !== undefined && asList(next.request.messages).some((message) => sameMessage(message, turn))
  );
}

/** A concurrent run from the same prompt has had a turn of its own. */
function makesOtherCalls(message: Json | undefined, { outcome }: Capture): boolean {
  const calls = blocksOf(message).filter((block) => isBlock(block, 'tool_use'));
  const given = blocksOf(outcome.response).map((block) => asObject(block).id);
  return calls.length > 0 && !calls.some(({ id }) => given.includes(id));
}
