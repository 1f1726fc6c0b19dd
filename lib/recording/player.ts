import type { Outcome } from '@/lib/conversation/tree';
import { headersOf, jsonResponse, messageResponse, serve, streamResponse } from '@/lib/model/http';
import type { ModelSource } from '@/lib/model/source';
import { errorBody } from '@/lib/protocol/failure';
import { asList, type JsonObject } from '@/lib/protocol/json';
import { plural } from '@/lib/util/count';
import type { Recorded, SentRequest } from './format';
import { describeDifference, Matcher, type Difference, type Varying } from './match';

/** Why a request has no answer. */
export interface Miss {
  readonly message: string;
  /** From the nearest request that is recorded. */
  readonly difference?: Difference;
}

/** The error type of a miss, which the API never gives. */
export const NOT_RECORDED = 'not_recorded_error';

/**
 * Plays each exchange once, whatever the order in which they are asked for. Like requests, such as retries, are
 * answered in the order of the recording. It holds only ids, and reads an exchange when it needs it.
 */
export class Player {
  readonly #exact = new Matcher();
  readonly #matcher: Matcher;
  readonly #waiting = new Map<number, string[]>();
  readonly #played = new Set<string>();
  #prepared = 0;

  constructor(
    private readonly ids: readonly string[],
    private readonly read: (id: string) => Recorded,
    private readonly varying?: Varying,
  ) {
    this.#matcher = varying ? new Matcher(varying) : this.#exact;
  }

  /** Reads through the exchanges, which the first request would otherwise wait for. */
  prepare(): void {
    for (const id of this.ids.slice(this.#prepared)) {
      const fingerprint = this.#matcher.fingerprint(this.read(id));
      const alike = this.#waiting.get(fingerprint);
      if (alike) alike.push(id);
      else this.#waiting.set(fingerprint, [id]);
      this.#prepared++;
    }
  }

  get unplayed(): number {
    return this.ids.length - this.#played.size;
  }

  play(sent: SentRequest): { recorded: Recorded; miss?: never } | { recorded?: never; miss: Miss } {
    this.prepare();
    const alike = this.#waiting.get(this.#matcher.fingerprint(sent)) ?? [];
    const isStreamedAlike = (id: string): boolean => !this.read(id).request.stream === !sent.request.stream;
    const matchBy = (matcher: Matcher): string | undefined => {
      const matches = (id: string): boolean => !matcher.difference(this.read(id), sent);
      return alike.find((id) => isStreamedAlike(id) && matches(id)) ?? alike.find(matches);
    };
    // What may vary may also be all that tells two requests apart.
    const id = matchBy(this.#exact) ?? (this.varying && matchBy(this.#matcher));
    if (id === undefined) return { miss: this.#explain(sent) };
    alike.splice(alike.indexOf(id), 1);
    this.#played.add(id);
    return { recorded: this.read(id) };
  }

  #explain(sent: SentRequest): Miss {
    const nearest = this.#matcher.nearest(this.#unplayedFirst(), sent);
    if (!nearest)
      return { message: sent.endpoint ? `It holds no ${sent.endpoint}.` : 'Nothing was recorded for it.' };
    const difference = this.#matcher.difference(nearest, sent);
    if (!difference) {
      const times = [...this.#played].filter((id) => !this.#matcher.difference(this.read(id), sent)).length;
      return { message: `It was recorded ${plural(times, 'time')}, and has now been sent once more.` };
    }
    const { length } = asList(nearest.request.messages);
    const goesOn = difference.place === `messages.${length}`;
    return {
      message: goesOn
        ? `It goes on from the last request of its conversation, which had ${plural(length, 'message')}.`
        : describeDifference(difference),
      ...(!goesOn && { difference }),
    };
  }

  *#unplayedFirst(): Iterable<Recorded> {
    for (const id of this.ids) if (!this.#played.has(id)) yield this.read(id);
    for (const id of this.#played) yield this.read(id);
  }
}

/** A 400 that says not to retry, which no client does. */
export function missResponse({ message }: Miss): Response {
  const error = { type: NOT_RECORDED, message: `This request is not in the recording. ${message}` };
  return jsonResponse({ type: 'error', error }, 400, { 'x-should-retry': 'false' });
}

/** The outcome as a response, streamed if `body` asks for that. Throws where the recording got no response either. */
export function recordedResponse(outcome: Outcome, body: JsonObject): Response {
  const response = bodyOf(outcome, body);
  const { requestId, failure } = outcome;
  if (requestId) response.headers.set('request-id', requestId);
  if (failure?.retryAfterSeconds) response.headers.set('retry-after', String(failure.retryAfterSeconds));
  return response;
}

function bodyOf({ response, failure, sse, fragments }: Outcome, body: JsonObject): Response {
  if (sse && body.stream === true) return streamResponse([sse]);
  if (response && !failure) return messageResponse(body, response, fragments);
  const { status, message = 'No response came.', body: said } = failure ?? {};
  if (status === undefined && said === undefined) throw new Error(`as it did in the recording. ${message}`);
  if (typeof said === 'string') return new Response(said || null, { status });
  return jsonResponse(said ?? errorBody(status ?? 500, message), status ?? 500);
}

/** A recording as a model source. A miss is a failure of the type `NOT_RECORDED`. */
export function playerSource(player: Player): ModelSource {
  const fetch = serve((request, sent) => {
    const { recorded, miss } = player.play({ request, headers: headersOf(sent) });
    return recorded ? recordedResponse(recorded.outcome, request) : missResponse(miss);
  });
  return { kind: 'replay', fetch };
}
