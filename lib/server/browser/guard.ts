// Playwright's request interception misses redirects, WebSockets and service workers. A proxy sees them all.
import { once } from 'node:events';
import { createServer, request, type IncomingMessage, type ServerResponse } from 'node:http';
import { connect, type AddressInfo } from 'node:net';
import { pipeline, type Duplex } from 'node:stream';
import { getRequestListener } from '@hono/node-server';
import { PRACTICE_ORIGIN } from '@/lib/local-api/remote-tools';
import { portOf, refusalOf, type AllowedOrigins } from './origins';
import { practiceSite } from './practice-site';

export interface Guard {
  readonly address: string;
  close(): void;
}

/** Marks a response as the guard's own account of why the site gave none. */
export const GUARD_HEADER = 'x-loopstep-guard';

const ignore = (): void => {};

/** The proxy that all of one Chromium's traffic goes through. It serves the practice site itself. */
export async function startGuard(origins: AllowedOrigins): Promise<Guard> {
  const servePractice = getRequestListener(practiceSite().fetch);
  const sockets = new Set<Duplex>();
  const dropConnections = (): void => sockets.forEach((socket) => socket.destroy());

  const server = createServer((incoming, outgoing) => {
    const url = parsed(incoming.url);
    if (url?.origin === PRACTICE_ORIGIN) void servePractice(incoming, outgoing);
    else if (url?.protocol === 'http:' && origins.has(url.origin)) forward(url, incoming, outgoing);
    else answer(outgoing, 403, refusalOf(url?.origin ?? 'That'));
  });
  server.on('connection', (socket) => sockets.add(socket.on('close', () => sockets.delete(socket))));
  server.on('connect', ({ url: authority }, socket, head) => {
    socket.on('error', ignore);
    // A tunnel carries https and wss, or ws to an http origin.
    const url = [parsed(`https://${authority}`), parsed(`http://${authority}`)].find(
      (candidate) => candidate && origins.has(candidate.origin),
    );
    if (url) tunnel(url, socket, head);
    else socket.end('HTTP/1.1 403 Forbidden\r\n\r\n');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  origins.on('revoked', dropConnections);

  return {
    address: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close() {
      origins.off('revoked', dropConnections);
      server.close();
      dropConnections();
    },
  };
}

const parsed = (address = ''): URL | undefined => (URL.canParse(address) ? new URL(address) : undefined);

function answer(outgoing: ServerResponse, status: number, text: string): void {
  if (outgoing.headersSent) outgoing.destroy();
  else
    outgoing
      .writeHead(status, { 'content-type': 'text/plain; charset=utf-8', [GUARD_HEADER]: '1' })
      .end(text);
}

function forward(url: URL, incoming: IncomingMessage, outgoing: ServerResponse): void {
  const { 'proxy-connection': _forProxy, ...headers } = incoming.headers;
  const onward = request(url, { method: incoming.method, headers }, (response) => {
    // Node reads statuses that it then refuses to write.
    const status = Math.max(response.statusCode ?? 502, 200);
    pipeline(response, outgoing.writeHead(status, response.rawHeaders), ignore);
  });
  onward.on('error', ({ message }) =>
    answer(outgoing, 502, `${url.origin} could not be reached: ${message}`),
  );
  outgoing.on('close', () => onward.destroy());
  incoming.pipe(onward);
}

function tunnel(url: URL, socket: Duplex, head: Buffer): void {
  const onward = connect(portOf(url), url.hostname.replace(/^\[|\]$/g, ''), () => {
    socket.write('HTTP/1.1 200 Connection established\r\n\r\n');
    onward.write(head);
    socket.pipe(onward).pipe(socket);
  });
  onward.on('error', () => socket.destroy());
  socket.on('close', () => onward.destroy());
}
