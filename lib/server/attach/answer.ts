import type { IncomingHttpHeaders } from 'node:http';
import type { Socket } from 'node:net';
import type { HttpBindings } from '@hono/node-server';
import { RESPONSE_ALREADY_SENT } from '@hono/node-server/utils/response';
import type { Handler, MiddlewareHandler } from 'hono';
import { record } from '@/lib/conversation/recorder';
import type { Outcome } from '@/lib/conversation/tree';
import { readRequestHeaders, requestWithoutSecrets } from '@/lib/formats/credentials';
import { checkDepth } from '@/lib/formats/limits';
import { withoutLongKeys, type Keys } from '@/lib/protocol/credentials';
import { messageOf, type Failure } from '@/lib/protocol/failure';
import { asObject, stringifyJson, tryParseJson, type Json, type JsonObject } from '@/lib/protocol/json';
import { apiError } from '../api-error';
import { badGateway } from '../upstream';
import type { Asked, Inbox } from './inbox';
import { decoded, passHead, passThrough, passThroughAndRead } from './pass-through';
import { Threads } from './threads';

export const MESSAGES = '/v1/messages';
/** Vercel's SDK takes `ANTHROPIC_BASE_URL` to end in `/v1` already. */
export const UNVERSIONED_MESSAGES = '/messages';

const PROGRAM_LEFT = { type: 'stopped', message: 'The program left before any answer came.' };

/** In `api` mode, all that is not a turn goes straight to the upstream: files, batches and the rest of the API. */
export function passOnUncaptured(inbox: Inbox, upstream: string): MiddlewareHandler {
  return async ({ req, env }, next) => {
    if (inbox.settings.mode !== 'api') return next();
    const { pathname, search } = new URL(req.url);
    const passed = { path: pathname + search, signal: req.raw.signal };
    // Hono writes the head of a response to HEAD itself.
    if (req.method === 'HEAD') return passHead(upstream, env as HttpBindings, passed).catch(badGateway);
    return passThrough(upstream, env as HttpBindings, passed).then(() => RESPONSE_ALREADY_SENT, badGateway);
  };
}

/** Answers an attached program. Only its turns are held and captured, not its token counts or model lists. */
export function answerProgram(inbox: Inbox, upstream: string): Handler {
  const threads = new Threads();
  const onTrial = new Map<number, Socket>();
  let lastId = 0;
  return async ({ req, env }) => {
    const { signal } = req.raw;
    const connection = env as HttpBindings;
    const bytes = Buffer.from(await req.arrayBuffer());
    const startedAt = Date.now();
    const text = decoded(bytes, connection.incoming.headers);
    const sent = asObject(tryParseJson(text));
    const unkept = depthFailure(sent);
    const { request: whole, thread } = threads.complete(unkept ? {} : sent);
    const { request, keys } = withoutCredentials(whole, connection.incoming.headers);
    const version = req.header('anthropic-version');
    const betas = req.header('anthropic-beta')?.match(/[^\s,]+/g) ?? [];
    const retries = Number(req.header('x-stainless-retry-count')) || undefined;
    for (const [id, socket] of onTrial) if (!socket.readable) onTrial.delete(id);
    const stillConnected = [...onTrial.keys()];
    const arrival = { id: ++lastId, request, version, betas, startedAt, thread, retries, stillConnected };
    const asked: Asked = { arrival, body: () => (thread?.known ? stringifyJson(whole) : text) };

    const path = req.path === UNVERSIONED_MESSAGES ? MESSAGES : req.path;
    const isTurn = req.method === 'POST' && path === MESSAGES;
    let invented = isTurn ? await inbox.hold(asked, signal) : undefined;
    if (invented) onTrial.set(arrival.id, connection.incoming.socket);
    const { mode, allowedTools } = inbox.settings;
    if (mode === 'off') {
      return apiError(404, 'Attach is off. Switch it on in the workbench, or start Loopstep with --attach.');
    }
    if (!invented && mode === 'simulator') {
      const { invent } = await import('./invent');
      invented = await invent({ method: req.method, url: new URL(path, req.url).href }, asked, allowedTools);
    }

    const capture = (recorded: Outcome): void => {
      if (!isTurn) return;
      const { source = 'api', scenario } = invented ?? {};
      const failure = unkept ?? depthFailure(recorded.response ?? recorded.failure?.body);
      const outcome = {
        ...(failure ? { failure } : recorded),
        startedAt,
        durationMs: Date.now() - startedAt,
      };
      const ended = { ...arrival, source, scenario, outcome };
      threads.remember(ended);
      inbox.add(ended);
    };
    const respond = async (response: Response): Promise<Response> => {
      const body = await response.text();
      capture(signal.aborted ? { failure: PROGRAM_LEFT } : record(response, body, keys));
      return new Response(body, response);
    };

    if (invented) {
      invented.response.headers.set('x-loopstep-source', invented.source);
      return respond(invented.response);
    }
    const passed = { path: path + new URL(req.url).search, body: bytes, signal };
    const answer = await inbox.countWhile(passThroughAndRead(upstream, connection, passed)).catch(badGateway);
    if (answer instanceof Response) return respond(answer);
    capture(record(answer.head, answer.body, keys));
    return RESPONSE_ALREADY_SENT;
  };
}

/** A body that no page could save would hold up every capture after it. The program is still answered as usual. */
function depthFailure(body: Json | undefined): Failure | undefined {
  try {
    checkDepth(body);
    return undefined;
  } catch (error) {
    return {
      type: 'api_error',
      message: `Loopstep did not keep a body of this exchange. ${messageOf(error)}`,
    };
  }
}

function withoutCredentials(
  sent: JsonObject,
  headers: IncomingHttpHeaders,
): { request: JsonObject; keys: Keys } {
  const listener = { note: () => {} };
  const keys = [...readRequestHeaders(headers, listener).keys];
  const request = requestWithoutSecrets(sent, { ...listener, onSecret: (secret) => keys.push(secret) });
  return { request: withoutLongKeys(request, keys), keys };
}
