import Anthropic, { APIError } from '@anthropic-ai/sdk';
import { attachmentLength, MAX_REQUEST_BYTES, textLength } from '@/lib/contract/size';
import type { RequestHeaders } from '@/lib/conversation/setup';
import type { Outcome } from '@/lib/conversation/tree';
import { blocksOf } from '@/lib/protocol/blocks';
import { withMcpTokens, withoutKeys } from '@/lib/protocol/credentials';
import { failureFrom, messageOf, STOPPED, type Failure } from '@/lib/protocol/failure';
import {
  asList,
  asNumber,
  asObject,
  isList,
  parseJson,
  stringifyJson,
  tryParseJson,
} from '@/lib/protocol/json';
import type { Json, JsonObject } from '@/lib/protocol/json';
import { sseReader, StreamAssembler } from '@/lib/protocol/stream';
import { OFFICIAL_API } from '@/lib/local-api/server';
import type { ModelSource } from './source';

export interface ModelRequest extends RequestHeaders {
  readonly body: JsonObject;
  readonly signal?: AbortSignal;
}

const STREAM_CUT: Failure = { type: 'stream_cut', message: 'The stream ended before `message_stop`.' };

/** Sends one request, and never throws: a failure is an outcome too, with whatever came before it. */
export async function sendRequest(
  source: ModelSource,
  request: ModelRequest,
  onProgress?: (partial: Outcome) => void,
): Promise<Outcome> {
  const startedAt = Date.now();
  const failure = sizeFailure(request.body);
  if (failure) return { startedAt, failure };
  let outcome: Outcome = { startedAt };
  const report = (news: Outcome): void => {
    outcome = { ...outcome, ...news };
    onProgress?.(outcome);
  };
  try {
    const response = await post(source, '/v1/messages', request);
    report({ requestId: response.headers.get('request-id') ?? undefined });
    const streamed = response.headers.get('content-type')?.includes('text/event-stream');
    report(streamed ? await readStream(response, report, request.signal) : await readBody(response));
  } catch (error) {
    outcome = { ...outcome, failure: request.signal?.aborted ? STOPPED : failureOf(error) };
  }
  return {
    ...(outcome.failure ? withoutKeysOf(source, outcome) : outcome),
    durationMs: Date.now() - startedAt,
  };
}

/** Writing out a body only to have it refused would stall the page. The count is a lower bound. */
function sizeFailure({ messages }: JsonObject): Failure | undefined {
  const bytes = asList(messages)
    .flatMap(blocksOf)
    .reduce<number>((sum, block) => sum + textLength(block) + attachmentLength(block), 0);
  const message = `Not sent: the messages hold over ${Math.floor(bytes / 1e6)} MB.`;
  return bytes > MAX_REQUEST_BYTES ? { type: 'request_too_large', message } : undefined;
}

function withoutKeysOf({ apiKey, mcpTokens = {} }: ModelSource, outcome: Outcome): Outcome {
  return parseJson(withoutKeys(stringifyJson(outcome), [apiKey, ...Object.values(mcpTokens)])) as Outcome;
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

async function readStream(
  http: Response,
  report: (partial: Outcome) => void,
  signal?: AbortSignal,
): Promise<Outcome> {
  const assembler = new StreamAssembler();
  const events = sseReader((event) => assembler.push(event));
  // The SDK has handed the response over, so Stop must not depend on its still holding the signal.
  const chunks = http.body?.pipeThrough(new TextDecoderStream(), { signal }).getReader();
  let sse = '';
  for (let chunk = await chunks?.read(); chunk && !chunk.done; chunk = await chunks?.read()) {
    sse += chunk.value;
    events.feed(chunk.value);
    const { response, fragments } = assembler.snapshot();
    report({ response, fragments, sse });
  }
  events.end();
  const { response, fragments, error, complete } = assembler.snapshot();
  if (error) return { response, fragments, failure: failureFrom(error) };
  return { response, fragments, ...(!complete && { failure: STREAM_CUT }) };
}

async function readBody(http: Response): Promise<Outcome> {
  const text = await http.text();
  const response = asObject(tryParseJson(text));
  if (isList(response.content)) return { response };
  const message = 'The response is not a Messages API response. Check the address of the upstream.';
  return { failure: { type: 'api_error', message, status: http.status, body: text } };
}

function failureOf(error: unknown): Failure {
  if (!(error instanceof APIError) || typeof error.status !== 'number') {
    const cause = error instanceof Error && error.cause ? error.cause : error;
    return { type: 'connection_error', message: `The connection failed: ${messageOf(cause)}` };
  }
  const retryAfter = Number((error.headers as Headers | undefined)?.get('retry-after'));
  return {
    ...failureFrom((error.error as Json | undefined) ?? error.message, error.status),
    ...(retryAfter > 0 && { retryAfterSeconds: retryAfter }),
  };
}
