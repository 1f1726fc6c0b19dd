import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { getRequestListener } from '@hono/node-server';
import { serveStatic } from '@hono/node-server/serve-static';
import { Hono, type MiddlewareHandler } from 'hono';
import { FILES_PATH, RELAY_PATH, INFO_PATH, type ServerInfo } from '@/lib/local-api/server';
import { givenPrices } from '@/lib/protocol/prices';
import { hasKey, type ApiAccess } from './access';
import { apiError } from './api-error';
import { ownOriginOnly, requireToken } from './guards';
import { relayRoutes } from './relay';

/** Something that a page cannot do for itself. */
export interface Service {
  /** Adds routes by their full paths. Those under `/api/` are behind the launch token already. */
  mount(app: Hono): void;
  /** Ends the processes and connections that it opened. */
  close?(): Promise<void>;
}

export interface ServerOptions extends ApiAccess {
  /** 0 takes any free port. */
  readonly port: number;
  readonly files: readonly { readonly name: string; open(): Promise<Blob> }[];
  readonly unopened?: ServerInfo['unopened'];
  readonly services: readonly Service[];
}

export interface RunningServer {
  readonly origin: string;
  readonly token: string;
  close(): Promise<void>;
}

// Two levels up from this file, and from its bundle in bin/dist.
const PAGE_FOLDER = fileURLToPath(new URL('../../out', import.meta.url));

/** The rest of the content security policy is in each page, so that it holds on any host. */
const pageHeaders: MiddlewareHandler = (context, next) => {
  context.header('content-security-policy', "frame-ancestors 'none'");
  context.header('x-content-type-options', 'nosniff');
  context.header('referrer-policy', 'no-referrer');
  // The icon has its hash in the query. A browser asks for it again at each change of the fragment.
  const hashed = /\/_next\/static\/|\/icon\.svg\?/.test(context.req.url);
  context.header('cache-control', hashed ? 'max-age=31536000, immutable' : 'no-cache');
  return next();
};

function createApp({ files, unopened = [], services, ...access }: ServerOptions, token: string): Hono {
  const { upstream } = access;
  const info: ServerInfo = {
    upstream,
    hasKey: hasKey(access),
    prices: givenPrices(),
    files: files.map(({ name }) => name),
    unopened,
  };
  const app = new Hono();
  app.use(ownOriginOnly);
  app.use('/api/*', requireToken(token));
  app.get(INFO_PATH, (context) => context.json(info));
  app.get(`${FILES_PATH}/:index`, async (context) => {
    const blob = await files[Number(context.req.param('index'))]?.open();
    const headers = { 'content-type': 'application/octet-stream', 'cache-control': 'no-store' };
    const bytes = Number(context.req.query('bytes')) || undefined;
    return blob ? new Response(blob.slice(0, bytes).stream(), { headers }) : context.notFound();
  });
  app.route(RELAY_PATH, relayRoutes(access));
  for (const service of services) service.mount(app);
  app.get('*', pageHeaders, serveStatic({ root: PAGE_FOLDER }));
  app.notFound(async (context) => {
    const { method, path } = context.req;
    const wantsPage = context.req.header('accept')?.includes('text/html');
    if (wantsPage) return context.html(await readFile(join(PAGE_FOLDER, '404.html'), 'utf8'), 404);
    return apiError(404, `Loopstep has no ${method} ${path}.`);
  });
  app.onError((error) => apiError(500, error.message));
  return app;
}

/** Rejects with Node's own error where the port cannot be had. */
export async function startServer(options: ServerOptions): Promise<RunningServer> {
  const token = randomBytes(24).toString('base64url');
  const listener = getRequestListener(createApp(options, token).fetch);
  const server = createServer((incoming, outgoing) => void listener(incoming, outgoing));
  await once(server.listen(options.port, '127.0.0.1'), 'listening');
  return {
    origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    token,
    async close() {
      server.close().closeAllConnections();
      await Promise.allSettled(options.services.map(async (service) => service.close?.()));
    },
  };
}
