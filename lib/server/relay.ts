import type { IncomingHttpHeaders, IncomingMessage, ServerResponse } from 'node:http';
import { finished } from 'node:stream/promises';
import type { HttpBindings } from '@hono/node-server';
import { RESPONSE_ALREADY_SENT } from '@hono/node-server/utils/response';
import { Hono } from 'hono';
import { Recorder } from '@/lib/conversation/recorder';
import { RELAY_PATH } from '@/lib/local-api/server';
import { withoutKeys, type Keys } from '@/lib/protocol/credentials';
import { holdsKey, keysOf, type ApiAccess } from './access';
import { apiBodyLimit } from './api-error';
import { askUpstream, badGateway, dropped, headersWhere, headOf, refuseRedirect } from './upstream';

const PATHS = ['/v1/messages', '/v1/messages/count_tokens'];
const SENT_ON = /^(accept|content-type|authorization|x-api-key|anthropic-(version|beta|workspace-id))$/;
const SENT_BACK = /^(content-type|request-id|retry-after(-ms)?|anthropic-ratelimit-.*)$/;

/** Takes the page's requests to the one upstream. */
export function relayRoutes(access: ApiAccess): Hono<{ Bindings: HttpBindings }> {
  const { upstream } = access;
  const keys = keysOf(access);
  return new Hono<{ Bindings: HttpBindings }>().on('POST', PATHS, apiBodyLimit, async ({ req, env }) => {
    const fromPage = headersWhere(env.incoming.headers, (name) => SENT_ON.test(name));
    try {
      const response = await askUpstream(upstream, {
        method: 'POST',
        path: req.path.slice(RELAY_PATH.length),
        headers: withAccess(fromPage, access),
        body: new Uint8Array(await req.arrayBuffer()),
        signal: req.raw.signal,
      });
      refuseRedirect(upstream, response);
      if (!(await passOnWithoutKeys(response, env.outgoing, keys))) throw new Error(dropped(upstream));
      return RESPONSE_ALREADY_SENT;
    } catch (error) {
      return badGateway(error);
    }
  });
}

/** What the page sends wins over the server's own, except that both may ask for betas. */
function withAccess(
  page: IncomingHttpHeaders,
  { apiKey, authToken, headers }: ApiAccess,
): IncomingHttpHeaders {
  const key = apiKey ? { 'x-api-key': apiKey } : authToken && { authorization: `Bearer ${authToken}` };
  const betas = [headers?.['anthropic-beta'], page['anthropic-beta']].filter(Boolean).join(',');
  return { ...(!holdsKey(page) && key), ...headers, ...page, ...(betas && { 'anthropic-beta': betas }) };
}

/**
 * The page's own connection is never broken, so that it can tell the upstream's failure from this server's. A
 * stream that drops just ends early. Any other body is passed on only when whole, and false says that it was not.
 */
async function passOnWithoutKeys(
  response: IncomingMessage,
  page: ServerResponse,
  keys: Keys,
): Promise<boolean> {
  const head = headOf(response);
  const headers = headersWhere(response.headers, (name) => SENT_BACK.test(name));
  const begin = (): void => page.writeHead(head.status, withoutKeys(headers, keys)).flushHeaders();
  const recorder = new Recorder(head, keys, (text) => page.write(text));
  if (recorder.isStream) begin();
  response.setEncoding('utf8').on('data', (chunk: string) => recorder.write(chunk));
  await finished(response).catch(() => {});
  if (!recorder.isStream) {
    if (!response.complete) return false;
    begin();
  }
  recorder.end();
  page.end();
  return true;
}
