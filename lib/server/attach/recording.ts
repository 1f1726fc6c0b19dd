// The server of `loopstep record` and `loopstep replay`: attach's, with a recording in place of the page.
import { once } from 'node:events';
import type { Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { serve, type HttpBindings } from '@hono/node-server';
import { RESPONSE_ALREADY_SENT } from '@hono/node-server/utils/response';
import { Hono, type Context, type MiddlewareHandler } from 'hono';
import type { Outcome } from '@/lib/conversation/tree';
import type { Arrival, Capture } from '@/lib/local-api/attach';
import { withoutLongKeys, type Keys } from '@/lib/protocol/credentials';
import type { Failure } from '@/lib/protocol/failure';
import { isObject } from '@/lib/protocol/json';
import type { Recorded, SentRequest } from '@/lib/recording/format';
import { missResponse, recordedResponse, type Miss, type Player } from '@/lib/recording/player';
import { apiBodyLimit, apiError } from '../api-error';
import { ownOriginOnly, programsOnly } from '../guards';
import { answerProgram, passOnUncaptured, PROGRAM_LEFT, type Delivery, type Observer } from './answer';
import { Arrivals, MESSAGES, UNVERSIONED_MESSAGES } from './arrivals';

/** A thread that was forgotten in a replay, and not in its recording, would be a miss. */
const MOST_THREADS = 5000;
const RETRY_HEADERS = ['retry-after', 'retry-after-ms', 'x-should-retry'];
/** Where the recorded program gave up on a response, how long a replay waits for it to do so again. */
const PATIENCE_MS = 5000;

const LEFT_MIDWAY: Failure = { ...PROGRAM_LEFT, message: 'The program left before the response had ended.' };
const DROPPED: Failure = {
  type: 'connection_error',
  message: 'The upstream closed the connection before the response had ended.',
};

export interface ProgramServer {
  readonly origin: string;
  /** Resolves once the requests that were still under way have been dealt with. */
  close(): Promise<void>;
}

interface RecordOptions {
  readonly upstream: string;
  readonly settings: Observer['settings'];
  onExchange(recorded: Recorded, arrival: Arrival): void;
  /** A request of a kind that no recording holds, such as an upload. */
  onUnrecorded(endpoint: string): void;
}

export function startRecording({ upstream, settings, ...listener }: RecordOptions): Promise<ProgramServer> {
  const observer: Observer = {
    settings,
    add: (capture, delivery) => listener.onExchange(recordedFrom(capture, delivery), capture),
  };
  const passOn = passOnUncaptured(observer, upstream);
  return listen(answerProgram(observer, upstream, new Arrivals(MOST_THREADS)), (context, next) => {
    listener.onUnrecorded(`${context.req.method} ${context.req.path}`);
    return passOn(context, next);
  });
}

function recordedFrom(capture: Capture, { endpoint, head, brokenBy }: Delivery): Recorded {
  const { source, outcome } = capture;
  const { failure, requestId } = outcome;
  const retryHeaders = failure ? [...head.headers].filter(([name]) => RETRY_HEADERS.includes(name)) : [];
  // The recorder takes any body but a turn for a failure.
  const asSeen = (): Outcome => {
    if (failure && brokenBy) return { ...outcome, failure: brokenBy === 'program' ? LEFT_MIDWAY : DROPPED };
    return endpoint && head.status < 300 && isObject(failure?.body)
      ? { response: failure.body, requestId }
      : outcome;
  };
  const seen = asSeen();
  return {
    ...sentIn(capture, endpoint),
    source,
    outcome: seen,
    ...(seen.failure && retryHeaders.length > 0 && { retryHeaders: Object.fromEntries(retryHeaders) }),
  };
}

const sentIn = ({ request, version, betas }: Arrival, endpoint: string | undefined): SentRequest => ({
  request,
  headers: { version, betas },
  endpoint,
});

interface ReplayOptions {
  readonly player: Player;
  /** Taken out of each request, as they were when it was recorded. */
  readonly keys: Keys;
  onRequest(sent: SentRequest, arrival: Arrival): void;
  onMiss(miss: Miss): void;
}

/** It has no upstream, so nothing can reach one. */
export function startReplay({ player, keys, ...listener }: ReplayOptions): Promise<ProgramServer> {
  const arrivals = new Arrivals(MOST_THREADS);
  const refuse = (miss: Miss): Response => {
    listener.onMiss(miss);
    return missResponse(miss);
  };
  const answer = async (context: Context): Promise<Response> => {
    const received = await arrivals.read(context);
    const sent = sentIn(withoutLongKeys(received.arrival, keys), received.endpoint);
    listener.onRequest(sent, received.arrival);
    const { recorded, miss } = player.play(sent);
    if (!recorded) return refuse(miss);
    const { outcome, retryHeaders = {}, source } = recorded;
    received.settle(outcome);
    if (outcome.failure?.type === PROGRAM_LEFT.type || outcome.failure?.type === DROPPED.type)
      return breakOff(context, outcome);
    const response = recordedResponse(outcome, sent.request);
    for (const name of RETRY_HEADERS) if (retryHeaders[name]) response.headers.set(name, retryHeaders[name]);
    response.headers.set('x-loopstep-source', source === 'simulator' ? source : 'replay');
    return response;
  };
  return listen(answer, async ({ req }) =>
    refuse({
      message: `A recording holds only messages, token counts and models, not ${req.method} ${req.path}.`,
    }),
  );
}

async function breakOff({ req, env }: Context, { sse, failure }: Outcome): Promise<Response> {
  const { outgoing } = env as HttpBindings;
  if (sse)
    await new Promise((sent) =>
      outgoing.writeHead(200, { 'content-type': 'text/event-stream' }).write(sse, sent),
    );
  if (failure?.type === PROGRAM_LEFT.type)
    await sleep(PATIENCE_MS, undefined, { signal: req.raw.signal }).catch(() => undefined);
  outgoing.socket?.destroySoon();
  return RESPONSE_ALREADY_SENT;
}

async function listen(
  answer: (context: Context) => Promise<Response>,
  others: MiddlewareHandler,
): Promise<ProgramServer> {
  const underWay = new Set<Promise<Response>>();
  const tracked = (context: Context): Promise<Response> => {
    const answering = answer(context);
    underWay.add(answering);
    return answering.finally(() => underWay.delete(answering));
  };
  const app = new Hono()
    .use(ownOriginOnly, programsOnly)
    .on('POST', [MESSAGES, UNVERSIONED_MESSAGES, `${MESSAGES}/count_tokens`], apiBodyLimit, tracked)
    .get('/v1/models/:id?', tracked)
    .all('/v1/*', others)
    .notFound(({ req }) => apiError(404, `Loopstep has no ${req.method} ${req.path}.`))
    .onError((error) => apiError(500, error.message));
  const server = serve({ fetch: app.fetch, hostname: '127.0.0.1', port: 0 }) as Server;
  await once(server, 'listening');
  return {
    origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    async close() {
      server.close().closeAllConnections();
      await Promise.allSettled(underWay);
    },
  };
}
