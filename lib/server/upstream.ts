// Node's own client, since `fetch` adds headers, decompresses bodies and gives up on a response after 5 minutes.
import * as http from 'node:http';
import * as https from 'node:https';
import type { ResponseHead } from '@/lib/conversation/recorder';
import { messageOf } from '@/lib/protocol/failure';
import { apiError } from './api-error';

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

export function headersWhere(
  headers: http.IncomingHttpHeaders,
  wanted: (name: string) => boolean,
): http.IncomingHttpHeaders {
  return Object.fromEntries(Object.entries(headers).filter(([name]) => wanted(name)));
}

export function headOf({ statusCode = 502, headers }: http.IncomingMessage): ResponseHead {
  return { status: statusCode, headers: new Headers(headers as Record<string, string>) };
}
