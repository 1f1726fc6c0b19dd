import type { Socket } from 'node:net';
import type { HttpBindings } from '@hono/node-server';
import { RESPONSE_ALREADY_SENT } from '@hono/node-server/utils/response';
import type { Context, MiddlewareHandler } from 'hono';
import { record, Recorder, type ResponseHead } from '@/lib/conversation/recorder';
import type { Outcome } from '@/lib/conversation/tree';
import type { Arrival, AttachSettings, Capture } from '@/lib/local-api/attach';
import type { Keys } from '@/lib/protocol/credentials';
import type { Failure } from '@/lib/protocol/failure';
import { apiError } from '../api-error';
import { badGateway } from '../upstream';
import { Arrivals, type Asked } from './arrivals';
import type { Invented } from './invent';
import { passHead, passThrough, passThroughAndRead, type Copy } from './pass-through';

export const PROGRAM_LEFT: Failure = { type: 'stopped', message: 'The program left before any answer came.' };

/** How a response travelled, which a capture does not say. */
export interface Delivery {
  readonly endpoint?: string;
  readonly head: ResponseHead;
  /** Who closed the connection before the response's end. */
  readonly brokenBy?: 'program' | 'upstream';
}

/** Whoever follows a program's requests: the page's inbox, or a recording. */
export interface Observer {
  readonly settings: Pick<AttachSettings, 'mode' | 'allowedTools'>;
  /** May keep a request for a turn waiting, and answer it. */
  hold?(asked: Asked, programLeft: AbortSignal): Promise<Invented | undefined>;
  /** A turn has been asked of the upstream, or more of it has come. `add` ends it. */
  progress?(arrival: Arrival, soFar: () => Outcome): void;
  add(capture: Capture, delivery: Delivery): void;
}

/** In `api` mode, a request goes straight to the upstream: files, batches and the rest of the API. */
export function passOnUncaptured(observer: Observer, upstream: string): MiddlewareHandler {
  return async ({ req, env }, next) => {
    if (observer.settings.mode !== 'api') return next();
    const { pathname, search } = new URL(req.url);
    const passed = { path: pathname + search, signal: req.raw.signal };
    // Hono writes the head of a response to HEAD itself.
    if (req.method === 'HEAD') return passHead(upstream, env as HttpBindings, passed).catch(badGateway);
    return passThrough(upstream, env as HttpBindings, passed).then(() => RESPONSE_ALREADY_SENT, badGateway);
  };
}

/** Answers a program from the simulator or the upstream. */
export function answerProgram(
  observer: Observer,
  upstream: string,
  arrivals = new Arrivals(),
): (context: Context) => Promise<Response> {
  const onTrial = new Map<number, Socket>();
  return async (context) => {
    const { req } = context;
    const { signal } = req.raw;
    const connection = context.env as HttpBindings;
    const received = await arrivals.read(context);
    const { path, endpoint, keys } = received;
    for (const [id, socket] of onTrial) if (!socket.readable) onTrial.delete(id);
    const arrival = { ...received.arrival, stillConnected: [...onTrial.keys()] };
    const asked: Asked = { ...received, arrival };

    let invented = endpoint ? undefined : await observer.hold?.(asked, signal);
    if (invented) onTrial.set(arrival.id, connection.incoming.socket);
    const { mode, allowedTools } = observer.settings;
    if (mode === 'off') {
      return apiError(404, 'Attach is off. Switch it on in the workbench, or start Loopstep with --attach.');
    }
    if (!invented && mode === 'simulator') {
      const { invent } = await import('./invent');
      invented = await invent({ method: req.method, url: new URL(path, req.url).href }, asked, allowedTools);
    }

    const capture = (outcome: Outcome, delivery: Delivery): void => {
      const { source = 'api', scenario } = invented ?? {};
      observer.add(
        { ...arrival, source, scenario, outcome: received.settle(outcome) },
        { ...delivery, endpoint },
      );
    };
    const respond = async (response: Response): Promise<Response> => {
      const body = await response.text();
      capture(signal.aborted ? { failure: PROGRAM_LEFT } : record(response, body, keys), { head: response });
      return new Response(body, response);
    };

    if (invented) {
      invented.response.headers.set('x-loopstep-source', invented.source);
      return respond(invented.response);
    }
    // An upstream that ends in `/v1` was named for a client that leaves that out.
    const upstreamPath = (upstream.endsWith('/v1') ? req.path : path) + new URL(req.url).search;
    const passed = { path: upstreamPath, body: received.bytes, signal };
    const read = incrementalReader(keys);
    const onProgress = (copy?: Copy): void => {
      if (!endpoint) observer.progress?.(arrival, () => (copy ? read(copy) : {}));
    };
    onProgress();
    const copy = await passThroughAndRead(upstream, connection, passed, onProgress).catch(badGateway);
    if (copy instanceof Response) return respond(copy);
    const brokenBy = copy.isWhole() ? undefined : signal.aborted ? 'program' : 'upstream';
    capture(record(copy.head, copy.text(), keys), { head: copy.head, brokenBy });
    return RESPONSE_ALREADY_SENT;
  };
}

/** Assembles only the lines that have come since it was last asked, and nothing where nobody asks. */
function incrementalReader(keys: Keys): (copy: Copy) => Outcome {
  let recorder: Recorder | undefined;
  let read = 0;
  return (copy) => {
    recorder ??= new Recorder(copy.head, keys);
    const text = copy.text();
    const end = Math.max(read, text.lastIndexOf('\n') + 1);
    recorder.write(text.slice(read, end));
    read = end;
    return recorder.soFar();
  };
}
