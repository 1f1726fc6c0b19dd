import { once } from 'node:events';
import { createServer, request } from 'node:http';
import type { IncomingMessage, RequestListener, RequestOptions } from 'node:http';
import type { AddressInfo } from 'node:net';

export interface Stub {
  readonly origin: string;
  close(): void;
}

/** An upstream on a free loopback port, which does just what `listener` says. */
export async function startStub(listener: RequestListener): Promise<Stub> {
  const server = createServer(listener);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close: () => server.close().closeAllConnections(),
  };
}

/** Unlike `fetch`, this sends any header as given and decodes nothing. */
export function rawRequest(
  url: string,
  options: RequestOptions,
  body?: string | Uint8Array,
): Promise<IncomingMessage> {
  return new Promise((resolve, reject) => request(url, options, resolve).on('error', reject).end(body));
}
