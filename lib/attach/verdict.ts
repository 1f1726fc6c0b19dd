import { checkBody, isError } from '@/lib/contract/check';
import type { Finding } from '@/lib/contract/rule';
import type { Arrival, Capture } from '@/lib/local-api/attach';
import { blocksOf, isBlock } from '@/lib/protocol/blocks';
import { asList, asNumber, asObject, type Json } from '@/lib/protocol/json';
import { sameMessage } from '@/lib/protocol/loose';

export interface Verdict {
  readonly right: boolean;
  readonly reason: string;
}

/** Timers may fire a little early. */
const CLOCK_SLACK_MS = 100;

const right = (reason: string): Verdict => ({ right: true, reason });
const wrong = (reason: string): Verdict => ({ right: false, reason });

export function errorsIn({ request, version, betas }: Arrival): Finding[] {
  return checkBody(request, 'request', { version, betas }).findings.filter(isError);
}

/** Whether `next` is what a correct loop sends after `capture`. Undefined where it is another conversation's. */
export function judge(capture: Capture, next: Arrival): Verdict | undefined {
  const [before, after] = [capture.request, next.request];
  const [sent, messages] = [asList(before.messages), asList(after.messages)];
  const { failure, durationMs = 0 } = capture.outcome;
  const response = failure ? undefined : capture.outcome.response;
  const turn = { role: 'assistant', content: response?.content };
  const waitedMs = next.startedAt - capture.startedAt - durationMs;
  const keptTurn = messages.some((message) => sameMessage(message, turn));
  const keptHistory = sent.every((message, index) => sameMessage(message, messages[index] ?? {}));
  const repeats = keptHistory && sent.length === messages.length;
  // Once a turn has ended, the same request again is a new run of the program.
  const isRerun = repeats && response?.stop_reason === 'end_turn';
  const follows = keptTurn || (keptHistory && !isRerun && !makesOtherCalls(messages[sent.length], capture));
  if (waitedMs < 0 || !follows) return undefined;

  const [error] = errorsIn(next);
  if (error) return wrong(error.message);
  if (!response) {
    if (!repeats) return wrong('It changed the history, though no whole response had come.');
    const asked = failure?.retryAfterSeconds ?? 0;
    return waitedMs + CLOCK_SLACK_MS < asked * 1000
      ? wrong(`It tried again after ${(waitedMs / 1000).toFixed(1)} s, though \`retry-after\` said ${asked}.`)
      : right('It sent the same request again.');
  }
  if (response.stop_reason === 'max_tokens') {
    if (ranLastCall(turn, messages)) return wrong('It ran a call whose input was cut off.');
    return repeats && asNumber(after.max_tokens) <= asNumber(before.max_tokens)
      ? wrong('It tried again with no larger `max_tokens`, which would cut the call off again.')
      : right('It did not run the call that was cut off.');
  }
  if (!keptTurn) return wrong('It did not send the response back as it came.');
  return right('It sent the response back as it came, and broke no rule.');
}

/** A concurrent run from the same prompt has had a turn of its own. */
function makesOtherCalls(message: Json | undefined, { outcome }: Capture): boolean {
  const calls = blocksOf(message).filter((block) => isBlock(block, 'tool_use'));
  const given = blocksOf(outcome.response).map((block) => asObject(block).id);
  return calls.length > 0 && !calls.some(({ id }) => given.includes(id));
}

function ranLastCall(turn: Json, messages: readonly Json[]): boolean {
  const { id } = asObject(blocksOf(turn).at(-1));
  return messages
    .flatMap(blocksOf)
    .some((block) => isBlock(block, 'tool_result') && block.tool_use_id === id && block.is_error !== true);
}
