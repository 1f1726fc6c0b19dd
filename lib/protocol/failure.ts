import { asObject, asString, isObject, textOrJson, type Json, type JsonObject } from './json';

/** Why a request brought no whole response. */
export interface Failure {
  /** The API's error type, or one of Loopstep's own: `connection_error`, `stream_cut`, `stopped`. */
  readonly type: string;
  readonly message: string;
  /** Absent where no error status came: an `error` event follows HTTP 200. */
  readonly status?: number;
  readonly retryAfterSeconds?: number;
  /** What `x-should-retry` said, which outranks the status. */
  readonly shouldRetry?: boolean;
  readonly body?: Json;
}

export const STOPPED: Failure = { type: 'stopped', message: 'You stopped the request.' };

/** A request that the user stopped is no fault. */
export const failureOf = (outcome?: { readonly failure?: Failure }): Failure | undefined =>
  outcome?.failure?.type === STOPPED.type ? undefined : outcome?.failure;

/** No connection was made, so nothing was billed. These are Node's words, as the commands and the relay pass them on. */
export const wasNeverSent = ({ message }: Failure): boolean =>
  /Loopstep could not reach .*: (?:connect|getaddrinfo) E/.test(message);

export const nameOfFailure = ({ status, type }: Failure): string => (status ? `${status} ${type}` : type);

export const STREAM_CUT: Failure = { type: 'stream_cut', message: 'The stream broke off before its end.' };

const ERROR_TYPES: Readonly<Record<number, string>> = {
  400: 'invalid_request_error',
  401: 'authentication_error',
  402: 'billing_error',
  403: 'permission_error',
  404: 'not_found_error',
  409: 'conflict_error',
  413: 'request_too_large',
  429: 'rate_limit_error',
  504: 'timeout_error',
  529: 'overloaded_error',
};

const errorTypeOf = (status = 500): string => ERROR_TYPES[status] ?? 'api_error';

export const isErrorBody = (body: JsonObject): boolean =>
  isObject(body.error) && (body.type === 'error' || typeof body.error.message === 'string');

/** Reads an error response or an `error` event. A proxy's body may be anything. */
export function failureFrom(body: Json | undefined, status?: number): Failure {
  const error = asObject(asObject(body).error);
  return {
    type: asString(error.type) || errorTypeOf(status),
    message:
      asString(error.message) ||
      (body == null || body === '' ? 'The response had no body.' : textOrJson(body)),
    status,
    body,
  };
}

/** An error body in the API's shape. */
export function errorBody(status: number, message: string): Json {
  return { type: 'error', error: { type: errorTypeOf(status), message } };
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
