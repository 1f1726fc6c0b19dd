import type { IncomingMessage, ServerResponse } from 'node:http';
import { finished } from 'node:stream';
import type { HttpBindings } from '@hono/node-server';
import { RESPONSE_ALREADY_SENT } from '@hono/node-server/utils/response';
import { Hono } from 'hono';
import { Recorder } from '@/lib/conversation/recorder';
import { RELAY_PATH } from '@/lib/local-api/server';
import { withoutKeys } from '@/lib/protocol/credentials';
import { apiBodyLimit, apiError } from './api-error';
import { askUpstream, headersWhere, headOf, unreachable } from './upstream';

const PATHS = ['/v1/messages', '/v1/messages/count_tokens'];
const SENT_ON = /^(accept|content-type|authorization|x-api-key|anthropic-(version|beta))$/;
const SENT_BACK = /^(content-type|request-id|retry-after(-ms)?|anthropic-ratelimit-.*)$/;

/** Takes the page's requests to the one upstream, adding `apiKey` where the page has no key of its own. */
export function relayRoutes(upstream: string, apiKey: string | undefined): Hono<{ Bindings: HttpBindings }> {
  return new Hono<{ Bindings: HttpBindings }>().on('POST', PATHS, apiBodyLimit, async ({ req, env }) => {
    const headers = headersWhere(env.incoming.headers, (name) => SENT_ON.test(name));
    if (apiKey && !headers.authorization && !headers['x-api-key']) headers['x-api-key'] = apiKey;
    try {
      const response = await askUpstream(upstream, {
        method: 'POST',
        path: req.path.slice(RELAY_PATH.length),
        headers,
        body: new Uint8Array(await req.arrayBuffer()),
        signal: req.raw.signal,
      });
      const { status } = headOf(response);
      if (status < 300 || status >= 400) {
        passOnWithoutKey(response, env.outgoing, apiKey);
        return RESPONSE_ALREADY_SENT;
      }
      response.destroy();
      return apiError(502, `${upstream} answered with a redirect, which is never followed.`);
    } catch (error) {
      return unreachable(upstream, error);
    }
  });
}

/** Where the upstream drops, so does this, after the last byte that came. */
function passOnWithoutKey(response: IncomingMessage, page: ServerResponse, apiKey: string | undefined): void {
  const head = headOf(response);
  const headers = headersWhere(response.headers, (name) => SENT_BACK.test(name));
  page.writeHead(head.status, withoutKeys(headers, [apiKey])).flushHeaders();
  const recorder = new Recorder(head, [apiKey], (text) => page.write(text));
  response.setEncoding('utf8').on('data', (chunk: string) => recorder.write(chunk));
  finished(response, (dropped) => {
    recorder.end();
    if (dropped) page.write('', () => page.socket?.destroySoon());
    else page.end();
  });
}
