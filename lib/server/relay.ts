import { text } from 'node:stream/consumers';
import type { HttpBindings } from '@hono/node-server';
import { RESPONSE_ALREADY_SENT } from '@hono/node-server/utils/response';
import { Hono } from 'hono';
import { RELAY_PATH } from '@/lib/local-api/server';
import { withoutKeys } from '@/lib/protocol/credentials';
import { apiBodyLimit, apiError } from './api-error';
import { apiHeadersOf, askUpstream, headersWhere, streamBack, unreachable } from './upstream';

const PATHS = ['/v1/messages', '/v1/messages/count_tokens'];
const SENT_ON = /^(accept|content-type|authorization|x-api-key|anthropic-(version|beta))$/;

/** Takes the page's requests to the one upstream, adding `apiKey` where the page has no key of its own. */
export function relayRoutes(upstream: string, apiKey: string | undefined): Hono<{ Bindings: HttpBindings }> {
  return new Hono<{ Bindings: HttpBindings }>().on('POST', PATHS, apiBodyLimit, async ({ req, env }) => {
    const headers = headersWhere(env.incoming.headers, (name) => SENT_ON.test(name));
    if (apiKey && !headers.authorization && !headers['x-api-key']) headers['x-api-key'] = apiKey;
    try {
      const answer = await askUpstream(upstream, {
        method: 'POST',
        path: req.path.slice(RELAY_PATH.length),
        headers,
        body: new Uint8Array(await req.arrayBuffer()),
        signal: req.raw.signal,
      });
      const status = answer.statusCode ?? 502;
      if (status < 300) {
        streamBack(answer, env.outgoing, apiHeadersOf(answer));
        return RESPONSE_ALREADY_SENT;
      }
      const body = withoutKeys(await text(answer), [apiKey]);
      if (status >= 400) return new Response(body, { status, headers: apiHeadersOf(answer) });
      return apiError(502, `${upstream} answered with a redirect, which is never followed.`);
    } catch (error) {
      return unreachable(upstream, error);
    }
  });
}
