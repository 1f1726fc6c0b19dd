// Node's own client, since `fetch` adds headers, decompresses bodies and gives up on a response after 5 minutes.
import * as http from 'node:http';
import * as https from 'node:https';
import type { ResponseHead } from '@/lib/conversation/recorder';
import { messageOf } from '@/lib/protocol/failure';
import { apiError } from './api-error';

const API_RESPONSE_HEADERS = /^(content-type|request-id|retry-after(-ms)?|anthropic-ratelimit-.*)$/;

interface UpstreamRequest {
  readonly method: string;
  readonly path: string;
  readonly headers: http.OutgoingHttpHeaders;
  readonly body: Uint8Array;
  readonly signal: AbortSignal;
}

/** Resolves once the response's headers are in. A redirect is not followed. */
export function askUpstream(
  upstream: string,
  { path, body, ...options }: UpstreamRequest,
): Promise<http.IncomingMessage> {
  const { request } = upstream.startsWith('https:') ? https : http;
  return new Promise((resolve, reject) => {
    request(upstream + path, options, resolve)
      .on('error', reject)
      .end(body);
  });
}

export function unreachable(upstream: string, error: unknown): Response {
  // A name with several addresses fails with one error for each, and no message of its own.
  const cause: unknown = error instanceof AggregateError ? error.errors[0] : error;
  return apiError(502, `Loopstep could not reach ${upstream}: ${messageOf(cause)}`);
}

/** Passes each chunk on as it comes. Where the upstream drops, so does this, after the last byte that came. */
export function streamBack(
  answer: http.IncomingMessage,
  outgoing: http.ServerResponse,
  headers: http.OutgoingHttpHeaders,
): void {
  outgoing.writeHead(answer.statusCode ?? 502, headers).flushHeaders();
  answer.on('error', () => outgoing.socket?.destroySoon()).pipe(outgoing);
}

export function headersWhere(
  headers: http.IncomingHttpHeaders,
  wanted: (name: string) => boolean,
): http.IncomingHttpHeaders {
  return Object.fromEntries(Object.entries(headers).filter(([name]) => wanted(name)));
}

/** The headers that the page may see. */
export function apiHeadersOf({ headers }: http.IncomingMessage): Record<string, string> {
  return headersWhere(headers, (name) => API_RESPONSE_HEADERS.test(name)) as Record<string, string>;
}

export function headOf({ statusCode = 502, headers }: http.IncomingMessage): ResponseHead {
  return { status: statusCode, headers: new Headers(headers as Record<string, string>) };
}
