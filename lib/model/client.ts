import Anthropic, { APIConnectionTimeoutError, APIError } from '@anthropic-ai/sdk';
import { oversize, sizeOfBlocks } from '@/lib/contract/size';
import { pair } from '@/lib/conversation/history';
import { record, Recorder, scrubbed } from '@/lib/conversation/recorder';
import type { RequestHeaders } from '@/lib/conversation/setup';
import type { Outcome } from '@/lib/conversation/tree';
import { blocksOf } from '@/lib/protocol/blocks';
import { withMcpTokens, withoutKeys, type Keys } from '@/lib/protocol/credentials';
import { messageOf, STOPPED, STREAM_CUT, type Failure } from '@/lib/protocol/failure';
import { asList, asObject, stringifyJson, textOrJson, type Json, type JsonObject } from '@/lib/protocol/json';
import { memoByPrefix } from '@/lib/protocol/prefix';
import { OFFICIAL_API } from '@/lib/local-api/server';
import { countable } from './countable';
import type { ModelSource } from './source';

export interface ModelRequest extends RequestHeaders {
  readonly body: JsonObject;
  readonly signal?: AbortSignal;
}

/** The API pings a stream while the model works, but says nothing to any other request until it is done. */
const PATIENCE_MINUTES = { streamed: 5, whole: 60 };

const patienceFor = (body: JsonObject): number =>
  PATIENCE_MINUTES[body.stream === true ? 'streamed' : 'whole'];

const keysOf = ({ apiKey, mcpTokens = {}, otherKeys = [] }: ModelSource): Keys => [
  apiKey,
  ...Object.values(mcpTokens),
  ...otherKeys,
];

const bytesIn = memoByPrefix(0, (bytes, { message }) => bytes + sizeOfBlocks(blocksOf(message)).bytes);

/** Sends one request, and never throws: a failure is an outcome too, with whatever came before it. */
export async function sendRequest(
  source: ModelSource,
  request: ModelRequest,
  onProgress?: (partial: Outcome) => void,
): Promise<Outcome> {
  const startedAt = Date.now();
  // Writing out a body only to have it refused would stall the page.
  const excess = oversize(bytesIn(pair(asList(request.body.messages))));
  if (excess) return { startedAt, failure: { type: 'request_too_large', message: `Not sent. ${excess}` } };
  const outcome = await receive(source, request, (partial) => onProgress?.({ startedAt, ...partial }));
  return { startedAt, ...outcome, durationMs: Date.now() - startedAt };
}

async function receive(
  source: ModelSource,
  request: ModelRequest,
  onProgress: (partial: Outcome) => void,
): Promise<Outcome> {
  const keys = keysOf(source);
  const minutes = patienceFor(request.body);
  let reader: ReadableStreamDefaultReader<Uint8Array> | undefined;
  let wasSilent = false;
  const cancel = (): void => void reader?.cancel().catch(() => {});
  let timer: ReturnType<typeof setTimeout> | undefined;
  let recorder: Recorder | undefined;
  const heard = (partial: Outcome): void => {
    clearTimeout(timer);
    timer = setTimeout(() => {
      wasSilent = true;
      cancel();
    }, minutes * 60_000);
    onProgress(partial);
  };
  try {
    const response = await post(source, '/v1/messages', request);
    recorder = new Recorder(response, keys);
    heard(recorder.soFar());
    // The SDK has handed the response over, so Stop must not depend on its still holding the signal.
    reader = response.body?.getReader();
    request.signal?.throwIfAborted();
    request.signal?.addEventListener('abort', cancel);
    const decoder = new TextDecoder();
    for (let chunk = await reader?.read(); chunk && !chunk.done; chunk = await reader?.read()) {
      recorder.write(decoder.decode(chunk.value, { stream: true }));
      heard(recorder.soFar());
    }
    request.signal?.throwIfAborted();
    if (wasSilent) return recorder.end(silenceOf(minutes));
    const outcome = recorder.end();
    const wasCut = source.kind === 'api' && outcome.failure?.type === STREAM_CUT.type;
    return wasCut ? { ...outcome, failure: CUT_UPSTREAM } : outcome;
  } catch (error) {
    if (error instanceof APIError && typeof error.status === 'number') {
      const head = { status: error.status, headers: error.headers as Headers };
      return record(head, textOrJson((error.error as Json | undefined) ?? error.message), keys);
    }
    const hung = error instanceof APIConnectionTimeoutError;
    const failure = request.signal?.aborted ? STOPPED : hung ? silenceOf(minutes) : connectionFailure(error);
    return recorder?.end(failure) ?? scrubbed({ failure }, keys);
  } finally {
    clearTimeout(timer);
    request.signal?.removeEventListener('abort', cancel);
  }
}

/** The connection to the relay, or to the API itself, ended in good order. So the fault lies beyond it. */
const CUT_UPSTREAM: Failure = {
  ...STREAM_CUT,
  message:
    'The upstream broke off the stream before its end. The fault is with the API or a gateway before it.',
};

const silenceOf = (minutes: number): Failure => ({
  type: 'timeout_error',
  message: `The upstream did not answer in time. Loopstep waits through ${minutes} minutes of silence at most.`,
});

function connectionFailure(error: unknown): Failure {
  const cause = error instanceof Error && error.cause ? error.cause : error;
  return { type: 'connection_error', message: `The connection failed: ${messageOf(cause)}` };
}

/**
 * Asks the API how many input tokens a request has, less its server tools, which the API will not count. Throws
 * where it gives no count.
 */
export async function countTokens(source: ModelSource, request: ModelRequest): Promise<number> {
  try {
    const response = await post(source, '/v1/messages/count_tokens', {
      ...request,
      body: countable(request.body),
    });
    const tokens = asObject(await response.json()).input_tokens;
    if (typeof tokens !== 'number') throw new Error('The answer to `count_tokens` holds no `input_tokens`.');
    return tokens;
  } catch (error) {
    // The error keeps its class and status, for a caller that waits out a 429.
    if (error instanceof Error) error.message = withoutKeys(error.message, keysOf(source));
    throw error;
  }
}

const clients = new WeakMap<ModelSource, Anthropic>();

function clientOf(source: ModelSource): Anthropic {
  const client =
    clients.get(source) ??
    new Anthropic({
      fetch: source.fetch,
      baseURL: source.baseUrl ?? OFFICIAL_API,
      // Always given, so that the SDK never looks for credentials of its own.
      apiKey: source.apiKey ?? 'none',
      authToken: null,
      maxRetries: 0,
      dangerouslyAllowBrowser: true,
    });
  clients.set(source, client);
  return client;
}

/** A body that leaves the process goes as text, since the SDK would refuse large integers and rewrite some fields. */
function post(
  source: ModelSource,
  path: string,
  { body, betas, version, signal }: ModelRequest,
): Promise<Response> {
  const allBetas = [source.headers?.['anthropic-beta'], ...(betas ?? [])].filter(Boolean).join(',');
  const headers = {
    ...(source.apiKey === undefined && { authorization: null, 'x-api-key': null }),
    ...source.headers,
    'content-type': 'application/json',
    ...(version && { 'anthropic-version': version }),
    ...(allBetas && { 'anthropic-beta': allBetas }),
  };
  const json = withMcpTokens(body, source.mcpTokens ?? {});
  // The SDK leaves a listener on the signal that it is given, and a Run uses one signal for all its requests.
  return clientOf(source)
    .post(path, {
      ...(source.fetch.takesJson ? { fetchOptions: { json } as object } : { body: stringifyJson(json) }),
      headers,
      timeout: patienceFor(body) * 60_000,
      signal: signal && AbortSignal.any([signal]),
    })
    .asResponse();
}
