import type { MiddlewareHandler } from 'hono';
import { timingSafeEqual } from 'hono/utils/buffer';
import { TOKEN_HEADER } from '@/lib/local-api/server';
import { apiError } from './api-error';

/** Any port, so that a forwarded one works. */
export const LOOPBACK_HOST = /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/i;

/** Keeps out other sites: those that send a request here, and those that point their own name here. */
export const ownOriginOnly: MiddlewareHandler = async ({ req }, next) => {
  const host = req.header('host') ?? '';
  if (!LOOPBACK_HOST.test(host)) return apiError(403, 'Loopstep answers only as 127.0.0.1 or localhost.');
  const origin = req.header('origin');
  if (origin !== undefined && origin !== `http://${host}`) {
    return apiError(403, 'Loopstep does not answer other web pages.');
  }
  return next();
};

/** Browsers put one of these headers on every request, and a page cannot take them off. */
export const programsOnly: MiddlewareHandler = async ({ req }, next) => {
  if (req.header('origin') === undefined && req.header('sec-fetch-site') === undefined) return next();
  return apiError(403, 'This address is for programs. Loopstep does not answer web pages here.');
};

export function requireToken(token: string): MiddlewareHandler {
  return async ({ req }, next) => {
    if (await timingSafeEqual(token, req.header(TOKEN_HEADER) ?? '')) return next();
    return apiError(403, 'The launch token is missing or out of date. Open the URL that `loopstep` printed.');
  };
}
