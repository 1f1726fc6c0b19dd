import { bodyLimit } from 'hono/body-limit';
import { errorBody } from '@/lib/protocol/failure';

/** An error in the API's shape, so that any SDK shows its message. */
export function apiError(status: number, message: string): Response {
  return Response.json(errorBody(status, message), { status });
}

export const apiBodyLimit = bodyLimit({
  maxSize: 32_000_000,
  onError: () => apiError(413, 'The request body is over 32 MB, the most that the API takes.'),
});
