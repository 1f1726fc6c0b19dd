import type { IncomingHttpHeaders, IncomingMessage } from 'node:http';
import { brotliDecompressSync, constants, unzipSync } from 'node:zlib';
import type { HttpBindings } from '@hono/node-server';
import type { ResponseHead } from '@/lib/conversation/recorder';
import { messageOf } from '@/lib/protocol/failure';
import { askUpstream, headersWhere, headOf } from '../upstream';

const PER_CONNECTION = /^(host|connection|keep-alive|transfer-encoding|te|upgrade|expect|proxy-.*)$/;
const endToEnd = (headers: IncomingHttpHeaders): IncomingHttpHeaders =>
  headersWhere(headers, (name) => !PER_CONNECTION.test(name));

/** What `decoded` can read. */
const READABLE = /^\s*(gzip|deflate|br|identity)\s*(;|$)/i;

/**
 * Sends a program's request on as it came, and the response back as it comes. Rejects where no response began.
 * Without a `body`, the request's own is streamed, so that a large upload is never held in memory.
 */
export async function passThrough(
  upstream: string,
  { incoming, outgoing }: HttpBindings,
  { path, signal, body, headers }: Passed,
): Promise<IncomingMessage> {
  const response = await askUpstream(upstream, {
    method: incoming.method ?? 'GET',
    path,
    headers: { ...endToEnd(incoming.headers), ...headers },
    body: body ?? incoming,
    signal,
  });
  outgoing.writeHead(headOf(response).status, endToEnd(response.headers)).flushHeaders();
  // Where the upstream drops, so does this, after the last byte that came.
  response.on('error', () => outgoing.socket?.destroySoon()).pipe(outgoing);
  return response;
}

export async function passHead(
  upstream: string,
  { incoming }: HttpBindings,
  { path, signal }: Passed,
): Promise<Response> {
  const headers = endToEnd(incoming.headers);
  const response = await askUpstream(upstream, { method: 'HEAD', path, headers, body: incoming, signal });
  return new Response(null, headOf(response.resume()));
}

interface Passed {
  readonly path: string;
  readonly signal: AbortSignal;
  readonly body?: Uint8Array;
  /** In place of the program's own. */
  readonly headers?: IncomingHttpHeaders;
}

/** A response as far as it has come. */
export interface Copy {
  readonly head: ResponseHead;
  text(): string;
  isWhole(): boolean;
}

/** Passes through, and resolves when the response has ended, with a readable copy of it. */
export async function passThroughAndRead(
  upstream: string,
  connection: HttpBindings,
  passed: Passed,
  onProgress: (copy: Copy) => void,
): Promise<Copy> {
  const accepted = connection.incoming.headers['accept-encoding']?.toString().split(',') ?? [];
  const readable = accepted.filter((encoding) => READABLE.test(encoding));
  const headers =
    readable.length < accepted.length ? { 'accept-encoding': readable.join(',').trim() || 'identity' } : {};
  const response = await passThrough(upstream, connection, { ...passed, headers });
  const chunks: Buffer[] = [];
  const copy: Copy = {
    head: headOf(response),
    text: () => decoded(Buffer.concat(chunks), response.headers),
    isWhole: () => response.complete,
  };
  response.on('data', (chunk: Buffer) => {
    chunks.push(chunk);
    onProgress(copy);
  });
  await new Promise((ended) => response.on('close', ended));
  return copy;
}

/** The flush settings let a body that was cut off give what it has. */
export function decoded(bytes: Buffer, { 'content-encoding': encoding }: IncomingHttpHeaders): string {
  const { BROTLI_OPERATION_FLUSH, Z_SYNC_FLUSH } = constants;
  try {
    if (encoding === 'br')
      return brotliDecompressSync(bytes, { finishFlush: BROTLI_OPERATION_FLUSH }).toString();
    return (
      encoding && encoding !== 'identity' ? unzipSync(bytes, { finishFlush: Z_SYNC_FLUSH }) : bytes
    ).toString();
  } catch (error) {
    return `Loopstep passed on this ${encoding} body, but cannot read it: ${messageOf(error)}`;
  }
}
