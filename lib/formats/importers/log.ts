import {
  asList,
  asNumber,
  asObject,
  asString,
  isObject,
  textOrJson,
  type Json,
  type JsonObject,
} from '@/lib/protocol/json';
import { dialectOf } from '../recorded';
import { withoutSecrets } from '../credentials';
import { present } from '../dialects/dialect';
import { addHttpCall, type HttpMessage } from '../http';
import type { Found, Importer, Reader } from '../importer';
import { timeOf } from '../time';

// There is no standard for a log of request and response pairs, so each part has its usual names.
const NAMES = {
  request: ['request', 'request_body', 'requestBody', 'req'],
  response: ['response', 'response_body', 'responseBody', 'res', 'resp', 'sse', 'events', 'chunks'],
  body: ['parsed_body', 'body', 'body_raw', 'json', 'data', 'sse', 'events'],
  status: ['status', 'status_code', 'statusCode'],
  headers: ['headers', 'request_headers', 'requestHeaders'],
  url: ['url', 'uri', 'path'],
  time: ['timestamp', 'time', 'ts', 'started_at', 'startedAt'],
  duration: ['duration_ms', 'durationMs', 'latency_ms', 'latencyMs', 'elapsed_ms'],
  scope: ['conversation', 'conversation_id', 'conversationId', 'session_id', 'sessionId'],
} as const;

const READ = new Set<string>([...Object.values(NAMES).flat(), 'betas', 'method', 'error']);

const pick = (record: JsonObject, part: keyof typeof NAMES): Json | undefined =>
  NAMES[part].map((name) => record[name]).find((value) => value != null);

/** A side is its body, or an HTTP message around one. */
function sideOf(side: Json | undefined): HttpMessage & { readonly envelope: JsonObject } {
  const envelope = asObject(side);
  const isBody = ['messages', 'content', 'model', 'error'].some((key) => key in envelope);
  const body = pick(envelope, 'body');
  if (isBody || (body ?? envelope.headers ?? pick(envelope, 'status')) === undefined)
    return { body: side, envelope: {} };
  return { body, headers: envelope.headers, envelope };
}

function read(found: Found): Promise<void> {
  const { value: record, file } = found;
  const request = sideOf(pick(record, 'request'));
  const response = sideOf(pick(record, 'response'));
  const { error } = record;
  const errorBody = error
    ? { error: asObject(error).error ?? (isObject(error) ? error : { message: error }) }
    : undefined;
  const betas = { 'anthropic-beta': asList(record.betas) };
  const others = Object.entries(record).filter(([name]) => !READ.has(name));
  const startedAt = timeOf(pick(request.envelope, 'time') ?? pick(record, 'time'));
  const endedAt = timeOf(pick(response.envelope, 'time'));
  const durationMs = startedAt && endedAt ? endedAt - startedAt : asNumber(pick(record, 'duration'));
  const scope = pick(record, 'scope');
  return addHttpCall(found, 'Request log', {
    url: pick(request.envelope, 'url') ?? pick(record, 'url'),
    method: request.envelope.method ?? record.method,
    status: pick(response.envelope, 'status') ?? pick(record, 'status') ?? pick(asObject(error), 'status'),
    request: { body: request.body, headers: request.headers ?? pick(record, 'headers') ?? betas },
    response: { body: response.body ?? errorBody, headers: response.headers },
    scope: scope === undefined ? undefined : textOrJson(scope),
    ...(startedAt && { startedAt }),
    ...(durationMs !== undefined && durationMs >= 0 && { durationMs }),
    ...(others.length > 0 && { extra: withoutSecrets(Object.fromEntries(others), file) }),
  });
}

/** Some logs spread the request's fields over the record, with the response beside them. */
const isSpread = (record: JsonObject): boolean =>
  'messages' in record && dialectOf({ response: record.response }) !== undefined;

function gathered(record: JsonObject): JsonObject {
  const fields = Object.entries(record);
  const isOwn = ([name]: [string, unknown]): boolean => READ.has(name);
  return {
    ...Object.fromEntries(fields.filter(isOwn)),
    request: Object.fromEntries(fields.filter((field) => !isOwn(field))),
  };
}

/** Requests overlap, but one that this many have overtaken will get no response. */
const MOST_WAITING = 100;

const idOf = (record: JsonObject): Json | undefined => record.request_id ?? record.requestId ?? record.id;

const isAnswered = ({ value }: Found): boolean => (pick(value, 'response') ?? value.error) != null;

/** Some logs give a response a line of its own: the next one, or a later one with its request's id. */
function reader(): Reader {
  const queue: Found[] = [];
  const isDue = (oldest: Found): boolean =>
    isAnswered(oldest) || queue.length > (idOf(oldest.value) === undefined ? 1 : MOST_WAITING);
  return {
    async read(found) {
      const value = isSpread(found.value) ? gathered(found.value) : found.value;
      const waiting = pick(value, 'request') === undefined ? queue.filter((one) => !isAnswered(one)) : [];
      const asking = waiting.find((one) => idOf(one.value) === idOf(value)) ?? waiting.at(-1);
      if (asking) queue[queue.indexOf(asking)] = { ...found, value: { ...value, ...present(asking.value) } };
      else queue.push({ ...found, value });
      for (; queue[0] && isDue(queue[0]); queue.shift()) await read(queue[0]);
    },
    async end() {
      for (const found of queue) await read(found);
    },
  };
}

export const log: Importer = {
  recognises: (value) =>
    'messages' in value
      ? isSpread(value)
      : !asString(value.type).startsWith('response.') &&
        (pick(value, 'request') ?? value.response ?? value.response_body ?? value.sse) != null,
  reader,
};
