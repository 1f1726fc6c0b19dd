import Anthropic, { APIError } from '@anthropic-ai/sdk';
import { oversize, sizeOfBlocks } from '@/lib/contract/size';
import { record, Recorder, scrubbed } from '@/lib/conversation/recorder';
import type { RequestHeaders } from '@/lib/conversation/setup';
import type { Outcome } from '@/lib/conversation/tree';
import { blocksOf } from '@/lib/protocol/blocks';
import { withMcpTokens } from '@/lib/protocol/credentials';
import { messageOf, STOPPED, type Failure } from '@/lib/protocol/failure';
import {
  asList,
  asNumber,
  asObject,
  stringifyJson,
  textOrJson,
  type Json,
  type JsonObject,
} from '@/lib/protocol/json';
import { OFFICIAL_API } from '@/lib/local-api/server';
import type { ModelSource } from './source';

export interface ModelRequest extends RequestHeaders {
  readonly body: JsonObject;
  readonly signal?: AbortSignal;
}

/** Sends one request, and never throws: a failure is an outcome too, with whatever came before it. */
export async function sendRequest(
  source: ModelSource,
  request: ModelRequest,
  onProgress?: (partial: Outcome) => void,
): Promise<Outcome> {
  const startedAt = Date.now();
  // Writing out a body only to have it refused would stall the page.
  const excess = oversize(sizeOfBlocks(asList(request.body.messages).flatMap(blocksOf)).bytes);
  if (excess) return { startedAt, failure: { type: 'request_too_large', message: `Not sent. ${excess}` } };
  const outcome = await receive(source, request, (partial) => onProgress?.({ startedAt, ...partial }));
  return { startedAt, ...outcome, durationMs: Date.now() - startedAt };
}

async function receive(
  source: ModelSource,
  request: ModelRequest,
  onProgress: (partial: Outcome) => void,
): Promise<Outcome> {
  const { signal } = request;
  const keys = [source.apiKey, ...Object.values(source.mcpTokens ?? {})];
  let recorder: Recorder | undefined;
  try {
    const response = await post(source, '/v1/messages', request);
    recorder = new Recorder(response, keys);
    onProgress(recorder.soFar());
    // The SDK has handed the response over, so Stop must not depend on its still holding the signal.
    const chunks = response.body?.pipeThrough(new TextDecoderStream(), { signal }).getReader();
    for (let chunk = await chunks?.read(); chunk && !chunk.done; chunk = await chunks?.read()) {
      recorder.write(chunk.value);
      onProgress(recorder.soFar());
    }
    return recorder.end();
  } catch (error) {
    if (error instanceof APIError && typeof error.status === 'number') {
      const head = { status: error.status, headers: error.headers as Headers };
      return record(head, textOrJson((error.error as Json | undefined) ?? error.message), keys);
    }
    const failure = signal?.aborted ? STOPPED : connectionFailure(error);
    return recorder?.end(failure) ?? scrubbed({ failure }, keys);
  }
}

function connectionFailure(error: unknown): Failure {
  const cause = error instanceof Error && error.cause ? error.cause : error;
  return { type: 'connection_error', message: `The connection failed: ${messageOf(cause)}` };
}

/** Asks the API how many input tokens a request has. Throws where it will not say. */
export async function countTokens(source: ModelSource, request: ModelRequest): Promise<number> {
  const response = await post(source, '/v1/messages/count_tokens', request);
  return asNumber(asObject(await response.json()).input_tokens);
}

/** The body goes as text, since the SDK would refuse large integers and rewrite some fields. */
function post(
  source: ModelSource,
  path: string,
  { body, betas, version, signal }: ModelRequest,
): Promise<Response> {
  const client = new Anthropic({
    fetch: source.fetch,
    baseURL: source.baseUrl ?? OFFICIAL_API,
    // Always given, so that the SDK never looks for credentials of its own.
    apiKey: source.apiKey ?? 'none',
    authToken: null,
    maxRetries: 0,
    dangerouslyAllowBrowser: true,
  });
  const headers = {
    'content-type': 'application/json',
    ...(version && { 'anthropic-version': version }),
    ...(betas?.length && { 'anthropic-beta': betas.join(',') }),
    ...(source.apiKey === undefined && { authorization: null, 'x-api-key': null }),
  };
  const text = stringifyJson(withMcpTokens(body, source.mcpTokens ?? {}));
  // The SDK leaves a listener on the signal that it is given, and a Run uses one signal for all its requests.
  return client.post(path, { body: text, headers, signal: signal && AbortSignal.any([signal]) }).asResponse();
}
