import { text } from 'node:stream/consumers';
import type { HttpBindings } from '@hono/node-server';
import { Hono } from 'hono';
import { RELAY_PATH } from '@/lib/model/local-server';
import { apiBodyLimit, apiError } from './api-error';
import { askUpstream, headersWhere, streamBack, unreachable } from './upstream';

const SENT_ON = /^(accept|content-type|authorization|x-api-key|anthropic-(version|beta))$/;
const SENT_BACK = /^(content-type|request-id|retry-after(-ms)?|anthropic-ratelimit-.*)$/;

/** Takes the page's requests to the one upstream, adding `apiKey` where the page has no key of its own. */
export function relayRoutes(upstream: string, apiKey: string | undefined): Hono<{ Bindings: HttpBindings }> {
  const routes = new Hono<{ Bindings: HttpBindings }>();
  return routes.on(
    'POST',
    ['/v1/messages', '/v1/messages/count_tokens'],
    apiBodyLimit,
    async ({ req, env }) => {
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
        const answerHeaders = headersWhere(answer.headers, (name) => SENT_BACK.test(name));
        if (status < 300) return streamBack(answer, env.outgoing, answerHeaders);

        const body = await text(answer);
        if (status < 400)
          return apiError(502, `${upstream} answered with a redirect, which is never followed.`);
        // Some gateways quote the key that they refuse.
        const safeBody = apiKey ? body.replaceAll(apiKey, '[ANTHROPIC_API_KEY]') : body;
        return new Response(safeBody, { status, headers: answerHeaders as Record<string, string> });
      } catch (error) {
        return unreachable(upstream, error);
      }
    },
  );
}
