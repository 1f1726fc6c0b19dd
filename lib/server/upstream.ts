// Node's own client, since `fetch` adds headers, decompresses bodies and gives up on a response after 5 minutes.
import * as http from 'node:http';
import * as https from 'node:https';
import { Readable } from 'node:stream';
import type { ResponseHead } from '@/lib/conversation/recorder';
import type { Fetch } from '@/lib/model/source';
import { messageOf } from '@/lib/protocol/failure';
import { asString } from '@/lib/protocol/json';
import { apiError } from './api-error';
import { proxyFor } from './proxy';

interface UpstreamRequest {
  readonly method: string;
  readonly path: string;
  readonly headers: http.OutgoingHttpHeaders;
  readonly body: Uint8Array | Readable;
  readonly signal?: AbortSignal;
}

/** A request that is not streamed is silent until its end, and routers forget a connection that is silent. */
const KEEP_ALIVE_MS = 60_000;

/** Resolves once the response's headers are in, or rejects saying whose fault it is. A redirect is not followed. */
export async function askUpstream(
  upstream: string,
  { path, body, ...options }: UpstreamRequest,
): Promise<http.IncomingMessage> {
  const { request } = upstream.startsWith('https:') ? https : http;
  const proxy = proxyFor(upstream);
  const route = proxy ? `${upstream} (through the proxy ${proxy.origin})` : upstream;
  return new Promise((resolve, reject) => {
    const sending = request(upstream + path, { ...options, agent: proxy?.agent }, resolve);
    let wasSent = false;
    sending.setSocketKeepAlive(true, KEEP_ALIVE_MS);
    sending.on('finish', () => (wasSent = true));
    sending.on('error', (error: NodeJS.ErrnoException) => {
      // A name with several addresses fails with one error for each, and no message of its own.
      const cause = messageOf(error instanceof AggregateError ? error.errors[0] : error);
      const wasDropped = wasSent && error.code === 'ECONNRESET';
      reject(new Error(wasDropped ? dropped(route) : `Loopstep could not reach ${route}: ${cause}`));
    });
    if (body instanceof Readable) body.pipe(sending);
    else sending.end(body);
  });
}

export const dropped = (upstream: string): string =>
  `The upstream, ${upstream}, closed the connection before its response was complete.`;

export const badGateway = (error: unknown): Response => apiError(502, messageOf(error));

/** For a request that carries a key, which a redirect would take to a host that the user never named. */
export function refuseRedirect(upstream: string, response: http.IncomingMessage): void {
  const { statusCode: status = 502 } = response;
  if (status < 300 || status >= 400) return;
  response.destroy();
  throw new Error(`${upstream} answered with a redirect, which is never followed.`);
}

/** How the commands reach the API, with a body of text. A `Request` on the way would cost more than the request. */
export function upstreamFetch(upstream: string): Fetch {
  return async (url, { method = 'GET', headers, body, signal } = {}) => {
    const response = await askUpstream(upstream, {
      method,
      path: (url as string).slice(upstream.length),
      headers: Object.fromEntries(headers instanceof Headers ? headers : new Headers(headers)),
      body: Buffer.from(asString(body)),
      signal: signal ?? undefined,
    });
    refuseRedirect(upstream, response);
    const chunks = new ReadableStream<Uint8Array>({
      start(controller) {
        response.on('data', (chunk: Buffer) => controller.enqueue(chunk));
        response.on('end', () => controller.close());
        response.on('error', () => controller.error(new Error(dropped(upstream))));
      },
      cancel: () => void response.removeAllListeners('data').removeAllListeners('end').destroy(),
    });
    return new Response(chunks, headOf(response));
  };
}

export function headersWhere(
  headers: http.IncomingHttpHeaders,
  wanted: (name: string) => boolean,
): http.IncomingHttpHeaders {
  return Object.fromEntries(Object.entries(headers).filter(([name]) => wanted(name)));
}

export function headOf({ statusCode = 502, headers }: http.IncomingMessage): ResponseHead {
  return { status: statusCode, headers: new Headers(headers as Record<string, string>) };
}
