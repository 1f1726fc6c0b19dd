import type { IncomingHttpHeaders } from 'node:http';
import type { HttpBindings } from '@hono/node-server';
import type { Context } from 'hono';
import type { Outcome } from '@/lib/conversation/tree';
import { readRequestHeaders, requestWithoutSecrets } from '@/lib/formats/credentials';
import { checkValue } from '@/lib/formats/limits';
import type { Arrival } from '@/lib/local-api/attach';
import { withoutLongKeys, type Keys } from '@/lib/protocol/credentials';
import { messageOf, type Failure } from '@/lib/protocol/failure';
import { asObject, stringifyJson, tryParseJson, type Json, type JsonObject } from '@/lib/protocol/json';
import { decoded } from './pass-through';
import { Threads } from './threads';

export const MESSAGES = '/v1/messages';
/** Vercel's SDK takes `ANTHROPIC_BASE_URL` to end in `/v1` already. */
export const UNVERSIONED_MESSAGES = '/messages';

export interface Asked {
  readonly arrival: Arrival;
  /** The request as the simulator is to judge it, with nothing taken out. It never leaves the server. */
  body(): string;
}

export interface Received extends Asked {
  /** With its `/v1`, and without its query. */
  readonly path: string;
  /** Such as `GET /v1/models`. Absent for a request for a turn. */
  readonly endpoint?: string;
  readonly bytes: Buffer;
  readonly keys: Keys;
  /** Takes what came back, and gives as much of it as can be kept. */
  settle(outcome: Outcome): Outcome;
}

/** Reads a program's requests: numbered, without their keys, and with their threads' histories put back. */
export class Arrivals {
  readonly #threads: Threads;
  #lastId = 0;

  constructor(mostThreads?: number) {
    this.#threads = new Threads(mostThreads);
  }

  async read({ req, env }: Context): Promise<Received> {
    const { headers } = (env as HttpBindings).incoming;
    const bytes = Buffer.from(await req.arrayBuffer());
    const startedAt = Date.now();
    const text = decoded(bytes, headers);
    const sent = asObject(tryParseJson(text));
    const unkept = depthFailure(sent);
    const { request: whole, thread } = this.#threads.complete(unkept ? {} : sent);
    const { request, keys } = withoutCredentials(whole, headers);
    const version = req.header('anthropic-version');
    const betas = req.header('anthropic-beta')?.match(/[^\s,]+/g) ?? [];
    const retries = Number(req.header('x-stainless-retry-count')) || undefined;
    const arrival = { id: ++this.#lastId, request, version, betas, startedAt, thread, retries };
    const path = req.path === UNVERSIONED_MESSAGES ? MESSAGES : req.path;
    const isTurn = req.method === 'POST' && path === MESSAGES;
    return {
      arrival,
      body: () => (thread?.known ? stringifyJson(whole) : text),
      path,
      endpoint: isTurn ? undefined : withoutLongKeys(`${req.method} ${path}${new URL(req.url).search}`, keys),
      bytes,
      keys,
      settle: (recorded) => {
        const failure = unkept ?? depthFailure(recorded.response ?? recorded.failure?.body);
        const outcome = {
          ...(failure ? { failure } : recorded),
          startedAt,
          durationMs: Date.now() - startedAt,
        };
        if (isTurn) this.#threads.remember(arrival, outcome);
        return outcome;
      },
    };
  }
}

/** A body that no page could save would hold up every capture after it. The program is still answered as usual. */
function depthFailure(body: Json | undefined): Failure | undefined {
  try {
    checkValue(body);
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
