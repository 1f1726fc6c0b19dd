import type { IncomingHttpHeaders } from 'node:http';
import { brotliDecompressSync, constants, unzipSync } from 'node:zlib';
import type { HttpBindings } from '@hono/node-server';
import type { Capture } from '@/lib/local-api/attach';
import { takeMcpTokens, withoutKeys } from '@/lib/protocol/credentials';
import { messageOf } from '@/lib/protocol/failure';
import { asObject, tryParseJson } from '@/lib/protocol/json';
import { apiHeadersOf, askUpstream, headersWhere, streamBack } from '../upstream';

const PER_CONNECTION = /^(host|connection|keep-alive|transfer-encoding|te|upgrade|expect|proxy-.*)$/;
const endToEnd = (headers: IncomingHttpHeaders): IncomingHttpHeaders =>
  headersWhere(headers, (name) => !PER_CONNECTION.test(name));

/**
 * Sends a program's request on as it came, and the answer back as it comes. Resolves when that has ended, with a
 * readable copy. Rejects where no answer began.
 */
export async function passThrough(
  upstream: string,
  path: string,
  { incoming, outgoing }: HttpBindings,
  body: Uint8Array,
  signal: AbortSignal,
): Promise<Capture['answer']> {
  const { method = 'GET', headers } = incoming;
  const answer = await askUpstream(upstream, { method, path, headers: endToEnd(headers), body, signal });
  streamBack(answer, outgoing, endToEnd(answer.headers));

  const chunks: Buffer[] = [];
  await new Promise((ended) => answer.on('data', (chunk: Buffer) => chunks.push(chunk)).on('close', ended));
  const status = answer.statusCode ?? 502;
  const text = decoded(Buffer.concat(chunks), answer.headers);
  return {
    status,
    headers: apiHeadersOf(answer),
    body: status < 300 ? text : withoutKeys(text, keysIn(headers, body)),
  };
}

function keysIn(headers: IncomingHttpHeaders, body: Uint8Array): (string | undefined)[] {
  const { tokens } = takeMcpTokens(asObject(tryParseJson(decoded(Buffer.from(body), headers))));
  return [
    headers['x-api-key']?.toString(),
    headers.authorization?.replace(/^\w+ /, ''),
    ...Object.values(tokens),
  ];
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
