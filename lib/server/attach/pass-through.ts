import type { IncomingHttpHeaders } from 'node:http';
import { brotliDecompressSync, constants, unzipSync } from 'node:zlib';
import type { HttpBindings } from '@hono/node-server';
import type { ResponseHead } from '@/lib/conversation/recorder';
import { messageOf } from '@/lib/protocol/failure';
import { askUpstream, headersWhere, headOf } from '../upstream';

const PER_CONNECTION = /^(host|connection|keep-alive|transfer-encoding|te|upgrade|expect|proxy-.*)$/;
const endToEnd = (headers: IncomingHttpHeaders): IncomingHttpHeaders =>
  headersWhere(headers, (name) => !PER_CONNECTION.test(name));

/**
 * Sends a program's request on as it came, and the response back as it comes. Resolves when that has ended, with a
 * readable copy. Rejects where no response began.
 */
export async function passThrough(
  upstream: string,
  path: string,
  { incoming, outgoing }: HttpBindings,
  body: Uint8Array,
  signal: AbortSignal,
): Promise<{ head: ResponseHead; body: string }> {
  const { method = 'GET', headers } = incoming;
  const response = await askUpstream(upstream, { method, path, headers: endToEnd(headers), body, signal });
  const head = headOf(response);
  outgoing.writeHead(head.status, endToEnd(response.headers)).flushHeaders();
  // Where the upstream drops, so does this, after the last byte that came.
  response.on('error', () => outgoing.socket?.destroySoon()).pipe(outgoing);

  const chunks: Buffer[] = [];
  await new Promise((ended) => response.on('data', (chunk: Buffer) => chunks.push(chunk)).on('close', ended));
  return { head, body: decoded(Buffer.concat(chunks), response.headers) };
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
