import type { MiddlewareHandler } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { MAX_REQUEST_BYTES } from '@/lib/contract/size';
import { errorBody } from '@/lib/protocol/failure';

/** An error in the API's shape, so that any SDK shows its message. */
export function apiError(status: number, message: string): Response {
  return Response.json(errorBody(status, message), { status });
}

const limit = bodyLimit({
  maxSize: MAX_REQUEST_BYTES,
  onError: () => apiError(413, 'The request body is over 32 MB, the most that the API takes.'),
});

/** A declared length is settled here, since Hono's check would first turn the body into a slow web stream. */
export const apiBodyLimit: MiddlewareHandler = (context, next) =>
  Number(context.req.header('content-length')) <= MAX_REQUEST_BYTES ? next() : limit(context, next);
