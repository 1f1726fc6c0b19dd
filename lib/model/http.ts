import type { RequestHeaders } from '@/lib/conversation/setup';
import { errorBody } from '@/lib/protocol/failure';
import { asObject, stringifyJson, tryParseJson, type Json, type JsonObject } from '@/lib/protocol/json';
import { yieldIfDue } from '@/lib/util/next-task';
import { sleep } from '@/lib/util/sleep';
import type { Fetch } from './source';
import { eventsOf, writeEvent, type Fragments } from './sse';

export interface Pace {
  /** The delay between a stream's events. Without one, no timer is set. */
  readonly paceMs?: number;
  readonly signal?: AbortSignal;
}

/** Thrown by a handler, to be answered as the API answers an error. */
export class HttpError extends Error {
  constructor(
    readonly status: number,
    message: string,
    readonly headers?: Record<string, string>,
  ) {
    super(message);
  }
}

/** A `fetch` that is answered in this process. `body` is empty where the request holds no JSON object. */
export function serve(handle: (body: JsonObject, request: Request) => Response | Promise<Response>): Fetch {
  const fetch: Fetch = async (input, init) => {
    const request = new Request(input, init);
    const body = init?.json ?? asObject(tryParseJson(await request.text()));
    await yieldIfDue();
    request.signal.throwIfAborted();
    try {
      return await handle(body, request);
    } catch (error) {
      if (!(error instanceof HttpError)) throw error;
      return jsonResponse(errorBody(error.status, error.message), error.status, error.headers);
    }
  };
  return Object.assign(fetch, { takesJson: true });
}

export function headersOf({ headers }: Request): RequestHeaders {
  return {
    version: headers.get('anthropic-version') ?? undefined,
    betas: headers.get('anthropic-beta')?.match(/[^,\s]+/g) ?? [],
  };
}

export function jsonResponse(body: Json, status = 200, headers?: Record<string, string>): Response {
  return new Response(stringifyJson(body), {
    status,
    headers: { 'content-type': 'application/json', ...headers },
  });
}

export function streamResponse(events: readonly string[], { paceMs, signal }: Pace = {}): Response {
  const encoder = new TextEncoder();
  const chunks = (paceMs ? events : [events.join('')]).values();
  const body = new ReadableStream<Uint8Array>({
    async pull(controller) {
      if (paceMs) await sleep(paceMs);
      signal?.throwIfAborted();
      const chunk = chunks.next();
      if (chunk.done) controller.close();
      else controller.enqueue(encoder.encode(chunk.value));
    },
  });
  return new Response(body, { headers: { 'content-type': 'text/event-stream' } });
}

/** A whole response, streamed if the request's body asks for that. */
export function messageResponse(
  body: JsonObject,
  response: JsonObject,
  fragments?: Fragments,
  pace?: Pace,
): Response {
  if (body.stream !== true) return jsonResponse(response);
  return streamResponse(eventsOf(response, fragments).map(writeEvent), pace);
}
