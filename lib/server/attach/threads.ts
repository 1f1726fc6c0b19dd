import type { Outcome } from '@/lib/conversation/tree';
import type { Arrival } from '@/lib/local-api/attach';
import { asList, asObject, asString, isList, isObject, withFields } from '@/lib/protocol/json';
import type { Json, JsonObject } from '@/lib/protocol/json';

const MOST_THREADS = 200;

/**
 * A program that uses message threads, as the SDK's tool runner does, sends only what is new. This remembers the
 * rest, as the API does, so that the simulator, the checker and the page all see whole requests.
 */
export class Threads {
  /** By the id of its last response, a thread's `system`, `tools` and `messages`. */
  readonly #threads = new Map<string, JsonObject>();

  constructor(private readonly mostThreads = MOST_THREADS) {}

  /** With `thread.known`, the request is now the one that would start the same thread afresh. */
  complete(request: JsonObject): Pick<Arrival, 'request' | 'thread'> {
    const { type, previous_message_id: previous } = asObject(request.thread);
    if (type !== 'continue') return { request };
    const before = this.#threads.get(asString(previous));
    const thread = { previous: asString(previous), known: before !== undefined };
    if (!before) return { request, thread };
    const messages = [...asList(before.messages), ...asList(request.messages)];
    return { request: { ...request, ...before, messages, thread: { type: 'create' } }, thread };
  }

  remember(arrival: Arrival, { response, failure }: Outcome): void {
    const { thread, system, tools, messages } = arrival.request;
    if (asObject(thread).type !== 'create' || !response || failure) return;
    const history = [
      ...asList(messages).map(withoutMarkers),
      { role: 'assistant', content: response.content },
    ];
    this.#threads.delete(arrival.thread?.previous ?? '');
    this.#threads.set(asString(response.id), { system, tools, messages: history });
    if (this.#threads.size > this.mostThreads) this.#threads.delete(this.#threads.keys().next().value ?? '');
  }
}

/** A `cache_control` counts only in the request that sent it. Piled up, they would pass the limit of four. */
function withoutMarkers(message: Json): Json {
  if (!isObject(message) || !isList(message.content)) return message;
  const unmarked = (block: Json): Json =>
    isObject(block) ? withFields(block, { cache_control: undefined }) : block;
  return { ...message, content: message.content.map(unmarked) };
}

/** The error on which the SDK sends the whole history again. */
export function threadNotFound(): Response {
  const message = 'Loopstep holds no thread that ends in `previous_message_id`.';
  const error = { type: 'not_found_error', message, details: { error_code: 'thread_not_found' } };
  return Response.json({ type: 'error', error }, { status: 404 });
}
