import { KEY_LOOK } from '@/lib/protocol/credentials';
import { isErrorBody, messageOf } from '@/lib/protocol/failure';
import { asObject, asString, isList, isObject, type Json, type JsonObject } from '@/lib/protocol/json';
import { parseSse } from '@/lib/protocol/stream';
import { fromBase64, gunzip, isGzip, type Bytes } from './bytes';
import { addRecorded, dialectOf, type RecordedExchange } from './recorded';
import { readHeaders, readRequestHeaders } from './credentials';
import { DIALECTS } from './dialects/list';
import { holdsConversation } from './evidence';
import type { Found } from './importer';
import { OverLimit, parseWithinLimits } from './limits';
import { withReprsRead } from './reprs';

/** One side of an HTTP call. A body is JSON, its text, a list of events, or `{base64_string}`. */
export interface HttpMessage {
  readonly headers?: Json;
  readonly body?: Json;
}

/** An HTTP call as any recorder keeps it. */
interface HttpCall extends Pick<
  RecordedExchange,
  'scope' | 'extra' | 'startedAt' | 'durationMs' | 'failure'
> {
  readonly url?: Json;
  readonly method?: Json;
  readonly status?: Json;
  readonly request: HttpMessage;
  readonly response: HttpMessage;
}

const SSE_DATA = /^data:/m;
const BROKEN_REQUEST = /"messages"\s*:/;

/** Adds a call to a model's endpoint, and passes over all other traffic. */
export async function addHttpCall({ file, line }: Found, format: string, call: HttpCall): Promise<void> {
  const { url, method, status, request, response, ...details } = call;
  // The query may hold a key, and is never kept.
  const path = asString(url)
    .replace(/[?#].*/s, '')
    .replace(/\/$/, '');
  const skip = (): void => file.note('Left out the HTTP calls that do not ask a model for a response.');
  if (!/^(?:post)?$/i.test(asString(method)) || /count[-_]tokens|\/batches|\/embeddings/.test(path))
    return skip();

  const decode = async ({ body }: HttpMessage): Promise<Json | undefined> => {
    try {
      return await decodeBody(body);
    } catch (error) {
      if (error instanceof OverLimit) throw error;
      file.omit(`Left out a body that is neither text nor sound gzip (${messageOf(error)}).`);
      return undefined;
    }
  };
  const [sent, received] = [await decode(request), await decode(response)];
  // What needed no decoding was measured with its record.
  if (sent !== request.body) file.count(sent, line);
  if (received !== response.body) file.count(received, line);
  const recorded: RecordedExchange = {
    ...details,
    ...responseOf(received),
    path,
    line,
    request: isObject(sent) ? asObject(await withReprsRead(sent, file)) : undefined,
  };
  // Chat products have a `/messages` endpoint too, so the path alone proves nothing.
  const isModelCall =
    dialectOf({ ...recorded, path: '' }) ??
    (sent
      ? DIALECTS.find(({ endpoint }) => endpoint.test(path) && asObject(sent).messages)
      : !path && isErrorBody(asObject(received)));
  if (!isModelCall) {
    const isTalk =
      holdsConversation(sent) ||
      holdsConversation(received) ||
      (typeof sent === 'string' && BROKEN_REQUEST.test(sent));
    return isTalk
      ? file.omit('Left out requests to a model that are broken, or for an API that Loopstep does not know.')
      : skip();
  }
  if (sent != null && !isObject(sent)) file.omit('A request body is not valid JSON, and was left out.');
  if (received == null && !call.failure && !(Number(status) >= 400))
    file.note('The response to some requests is not in the capture.');

  const requestId = readHeaders(response.headers, file).get('request-id');
  const { headers, keys } = readRequestHeaders(request.headers, file);
  addRecorded(file, format, {
    ...recorded,
    headers,
    keys: [...keys, ...(asString(url).match(KEY_LOOK) ?? [])],
    status: Number(status) || undefined,
    ...(requestId && { requestId }),
  });
}

function responseOf(body: Json | undefined): Pick<RecordedExchange, 'response' | 'events' | 'sse'> {
  if (isList(body)) {
    return body.every((chunk) => typeof chunk === 'string')
      ? responseOf(body.join(''))
      : { events: body.map(asObject) };
  }
  return typeof body === 'string' && SSE_DATA.test(body)
    ? { events: parseSse(body), sse: body }
    : { response: body };
}

async function decodeBody(body: Json | undefined): Promise<Json | undefined> {
  const { base64_string: base64 } = asObject(body);
  if (typeof base64 !== 'string') return typeof body === 'string' ? parseText(body) : body;
  const packed = fromBase64(base64);
  const bytes = isGzip(packed) ? await gunzip(packed) : packed;
  // No text starts with a zero, and the length that opens a frame always does.
  return bytes[0] === 0
    ? readEventStream(bytes)
    : parseText(new TextDecoder('utf-8', { fatal: true }).decode(bytes));
}

const parseText = (text: string): Json | undefined => (text ? (parseWithinLimits(text) ?? text) : undefined);

const PRELUDE_BYTES = 12;
const CHECKSUM_BYTES = 4;

/** The frames of Bedrock's `application/vnd.amazon.eventstream`, as its SDKs give them or as Messages events. */
function readEventStream(bytes: Bytes): JsonObject[] {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const textAt = (start: number, end: number): string => new TextDecoder().decode(bytes.subarray(start, end));
  const events: JsonObject[] = [];
  for (let start = 0, end = 0; start + PRELUDE_BYTES < bytes.length; start = end) {
    end = start + Math.max(view.getUint32(start), PRELUDE_BYTES);
    const payloadStart = Math.min(start + PRELUDE_BYTES + view.getUint32(start + 4), end);
    const name =
      /:event-type...([a-zA-Z]+)/s.exec(textAt(start + PRELUDE_BYTES, payloadStart))?.[1] ?? 'error';
    const payload = asObject(parseWithinLimits(textAt(payloadStart, end - CHECKSUM_BYTES)));
    const inner =
      name === 'chunk' && parseWithinLimits(new TextDecoder().decode(fromBase64(asString(payload.bytes))));
    events.push(isObject(inner) ? inner : { [name]: payload });
  }
  return events;
}
